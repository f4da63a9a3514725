"""The kinds of spot in which another action would have gained most."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from pokerlab.abm.engine import Lineup, Pairing, hands_in_series
from pokerlab.abm.rules.game import Game
from pokerlab.abm.rules.hand import Hand
from pokerlab.scenarios.learning.coaching.categories import BANDS, Categories, place_of_word
from pokerlab.scenarios.learning.coaching.habits import a_match
from pokerlab.scenarios.learning.coaching.study import GAIN, Study
from pokerlab.scenarios.measures.statistics import Estimate

_SORTED_BY = ("deed", "wider_cards", "cards", "spot", "reach")
_FEWEST_TIMES = 20
# Hundreds of kinds of spot are looked at, so a gain must stand this many standard errors above 0.
_SURE = 3.5
# A kind counts as graver by this power of how often it comes up, so that it is not cut too fine.
_WIDTH = 0.1


@dataclass(frozen=True)
class Leak:
    """Costs are in chips, and assume that all the rest of the hand is played as before.

    They are measured on as many matches again, since the worst of many kinds of spot looks worse
    than it is in the hands that picked it.
    """

    text: str
    better: str  # the action that gains, as `text` names it
    times: int  # that it happened in those matches
    cost: Estimate  # each time
    cost_per_match: Estimate
    match: int  # of the duel, from 1, that has `hand`
    story: str  # `hand` in words
    hand: Hand = field(repr=False)

    @property
    def digits(self) -> str:
        """A format that suits both costs."""
        return ",.0f" if min(self.cost.value, self.cost_per_match.value) >= 10 else ",.2f"

    @property
    def price(self) -> str:
        """The costs in words."""
        each, match = (format(cost, self.digits) for cost in (self.cost, self.cost_per_match))
        return f"It costs {each} chips each time, and {match} a match."


class _Suspect(NamedTuple):
    gain: float  # each time, less one standard error
    times: int
    level: float  # on average
    words: dict[str, str]  # by column
    better: str


def find_leaks(
    study: Study,
    study_again: Callable[[], Study],
    categories: Categories,
    lineup: Lineup,
    pairing: Pairing,
) -> tuple[Leak, ...]:
    """First the gravest mistakes, and then what else costs most. No decision belongs to two."""
    left, found = _sorted(study, categories, lineup), []
    for is_grave in (True, True, False, False, False):
        if not (suspects := list(_suspects(left))):
            break
        suspect = _gravest(suspects) if is_grave else max(suspects, key=_total)
        own, left = _split(left, suspect)
        found.append((suspect, own))
    if not found:
        return ()
    others, leaks = _sorted(study_again(), categories, lineup), []
    for suspect, own in found:
        fresh, others = _split(others, suspect)
        if suspect.better in fresh and fresh[suspect.better].sum() > 0:
            fresh = fresh.dropna(subset=suspect.better)
            leaks.append(_leak(suspect, own, fresh, study.matches, lineup, pairing))
    return tuple(leaks)


def _sorted(study: Study, categories: Categories, lineup: Lineup) -> pd.DataFrame:
    """Its decisions, with all the columns that make a kind of spot."""
    unit = f"{lineup.game.level_name}s deep"
    depths = [f"under 10 {unit}", f"at least 10 {unit}"]
    is_short = study.decisions["depth"].isin(categories.depths[:2])
    decisions = study.decisions.assign(reach=np.where(is_short, *depths))
    return decisions.astype(dict.fromkeys(_SORTED_BY, "category"))  # These are quicker to group.


def _split(decisions: pd.DataFrame, suspect: _Suspect) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Those of its kind, and the others."""
    belongs = np.all([decisions[name] == word for name, word in suspect.words.items()], axis=0)
    return decisions[belongs], decisions[~belongs]


def _gravest(suspects: list[_Suspect]) -> _Suspect:
    """The one that loses most levels each time, or a wider kind whose others are half as bad."""
    worst = max(suspects, key=lambda each: each.gain / each.level * each.times**_WIDTH)
    wider = [
        each
        for each in suspects
        if each.words.items() <= worst.words.items()
        and _total(each) - _total(worst) >= (each.times - worst.times) * worst.gain / 2
    ]
    return max(wider, key=_total)


def _total(suspect: _Suspect) -> float:
    return suspect.gain * suspect.times


def _suspects(decisions: pd.DataFrame) -> Iterator[_Suspect]:
    """Each kind of decision, with each choice that would clearly have gained."""
    if not (choices := [name for name in decisions.columns if name.startswith(GAIN)]):
        return
    # Wide kinds come first, so that of two with the same decisions the simpler is named.
    for cards, spot, reach in product(("wider_cards", "cards"), ([], ["spot"]), ([], ["reach"])):
        columns = ["deed", cards, *spot, *reach]
        kinds = decisions.groupby(columns, observed=True)
        groups, levels, times = kinds[choices], kinds["level"].mean(), kinds.size().to_numpy()
        counts, totals, spread = (groups.agg(how).to_numpy() for how in ("count", "sum", "var"))
        # A rare disaster may not have happened yet, so each kind is charged with the worst of any.
        wider = groups.min().groupby(level=["deed", *spot, *reach], observed=True)
        worst = wider.transform("min").to_numpy().clip(max=0)
        mean = (totals + worst) / (counts + 1)
        error = ((spread * counts + worst**2) ** 0.5) / (counts + 1)
        is_fit = (counts == times[:, None]) & (counts >= _FEWEST_TIMES) & (mean > _SURE * error)
        for row, column in np.argwhere(is_fit):
            words = dict(zip(columns, levels.index[row], strict=True))
            if words.get("wider_cards") != "":
                size = mean[row, column] - error[row, column], times[row], levels.iloc[row]
                yield _Suspect(*size, words, choices[column])


def _text(suspect: _Suspect, decisions: pd.DataFrame) -> str:
    """It is as narrow as the decisions allow, and names the hands if they are few."""
    words, better = suspect.words, suspect.better.removeprefix(GAIN)
    hands, classes = (
        sorted(set(decisions[c]), key=place_of_word) for c in ("starting_hand", "cards")
    )
    cards = classes[0] if len(classes) == 1 else words["wider_cards"]
    if len(classes) > 1 or cards in BANDS.values():
        cards = ", ".join(hands) if all(hands) and len(hands) <= 8 else cards
    spot, *elsewhere = set(decisions["spot"])
    parts = [
        "" if elsewhere else spot,
        words.get("reach"),
        cards and f"with {cards}",
        f"it {words['deed']}",
    ]
    return f"{_sentence(', '.join(filter(None, parts)))}. {_sentence(better)} gains more."


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]


def _leak(
    suspect: _Suspect,
    decisions: pd.DataFrame,
    fresh: pd.DataFrame,
    matches: int,
    lineup: Lineup,
    pairing: Pairing,
) -> Leak:
    """Its words and its example are from the `decisions`, and its costs from the `fresh` ones."""
    gains = decisions[suspect.better]
    # Of the first few, the one whose gain is most like the mean.
    example = decisions.loc[(gains[gains > 0].iloc[:20] - gains.mean()).abs().idxmin()]
    match, number = int(example["match"]), int(example["hand"])
    hand = next(islice(hands_in_series(lineup, pairing, match), number - 1, None))
    costs = fresh[suspect.better]
    errors = a_match(costs - costs.mean(), fresh["match"], matches)
    return Leak(
        text=_text(suspect, decisions),
        better=suspect.better.removeprefix(GAIN),
        times=len(costs),
        cost=Estimate(*(float(costs.mean()) + each * matches / len(costs) for each in errors)),
        cost_per_match=a_match(costs, fresh["match"], matches),
        match=match + 1,
        story=_story(hand, lineup.game, match + 1),
        hand=hand,
    )


def _story(hand: Hand, game: Game, match: int) -> str:
    own, theirs, board = (" ".join(map(game.describe_card, c)) for c in (*hand.cards, hand.board))
    moves = "; ".join(
        f"{'the opponent' if move.seat else 'it'} {move.words}" for move in game.told(hand.moves)
    )
    won = hand.won[0]
    parts = [
        f"Match {match:,}, hand {hand.number:,}: {game.level_name} {hand.level:,}, and "
        f"{hand.stacks[0]:,} chips against {hand.stacks[1]:,}",
        own and f"It holds {own} against {theirs}",
        _sentence(moves),
        board and f"The board is {board}",
        f"It {'wins' if won > 0 else 'loses'} {abs(won):,}" if won else "The pot is split",
    ]
    return ". ".join(filter(None, parts)) + "."
