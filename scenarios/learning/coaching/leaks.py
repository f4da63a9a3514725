"""Finds an agent's leaks: the kinds of spot in which another action would have gained most."""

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
from pokerlab.scenarios.learning.coaching.habits import mean_per_match
from pokerlab.scenarios.learning.coaching.study import GAIN, Study
from pokerlab.scenarios.measures.statistics import Estimate

_GROUPED_BY = ("verb", "wider_cards", "cards", "spot", "reach")
_FEWEST_TIMES = 20
# Hundreds of kinds of spot are looked at, so a gain must stand this many standard errors above 0.
_SURE = 3.5
# A kind of spot is weighted by its frequency to this power, so that very narrow kinds lose out.
_WIDTH = 0.1


@dataclass(frozen=True)
class Leak:
    """A kind of spot in which the agent loses chips, with the action that would do better.

    Costs are in chips, and assume that the rest of the hand is played as before. They are measured
    in fresh matches, since the worst of many kinds of spot looks worse than it is in the hands that
    picked it.
    """

    text: str
    better: str  # the action that gains, as `text` names it
    times: int  # how often it happened in the fresh matches
    cost: Estimate  # each time
    cost_per_match: Estimate
    match: int  # the match of the duel, from 1, that `hand` is from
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


class _Candidate(NamedTuple):
    """A kind of spot that may be a leak, with the action that gains in it."""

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
    """Returns up to five leaks, which share no decision.

    The first two lose most each time, and the others lose most in all.
    """
    left, found = _categorised(study, categories, lineup), []
    for by_each_time in (True, True, False, False, False):
        if not (candidates := list(_candidates(left))):
            break
        candidate = _worst_each_time(candidates) if by_each_time else max(candidates, key=_total)
        own, left = _split(left, candidate)
        found.append((candidate, own))
    if not found:
        return ()
    others, leaks = _categorised(study_again(), categories, lineup), []
    for candidate, own in found:
        fresh, others = _split(others, candidate)
        if candidate.better in fresh and fresh[candidate.better].sum() > 0:
            fresh = fresh.dropna(subset=candidate.better)
            leaks.append(_leak(candidate, own, fresh, study.matches, lineup, pairing))
    return tuple(leaks)


def _categorised(study: Study, categories: Categories, lineup: Lineup) -> pd.DataFrame:
    """Returns the study's decisions, with all the columns that define a kind of spot."""
    unit = f"{lineup.game.level_name}s deep"
    depths = [f"under 10 {unit}", f"at least 10 {unit}"]
    is_short = study.decisions["depth"].isin(categories.depths[:2])
    decisions = study.decisions.assign(reach=np.where(is_short, *depths))
    return decisions.astype(dict.fromkeys(_GROUPED_BY, "category"))  # These are quicker to group.


def _split(decisions: pd.DataFrame, candidate: _Candidate) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Returns the decisions that are of the candidate's kind of spot, and the others."""
    belongs = np.all([decisions[name] == word for name, word in candidate.words.items()], axis=0)
    return decisions[belongs], decisions[~belongs]


def _worst_each_time(candidates: list[_Candidate]) -> _Candidate:
    """Returns the candidate that loses most each time, measured in big blinds or antes.

    A wider kind of spot is taken instead if the decisions that it adds lose at least half as much.
    """
    worst = max(candidates, key=lambda each: each.gain / each.level * each.times**_WIDTH)
    wider = [
        each
        for each in candidates
        if each.words.items() <= worst.words.items()
        and _total(each) - _total(worst) >= (each.times - worst.times) * worst.gain / 2
    ]
    return max(wider, key=_total)


def _total(candidate: _Candidate) -> float:
    return candidate.gain * candidate.times


def _candidates(decisions: pd.DataFrame) -> Iterator[_Candidate]:
    """Yields each kind of spot with each action that would clearly have gained in it."""
    if not (choices := [name for name in decisions.columns if name.startswith(GAIN)]):
        return
    # Wide kinds come first, so that of two with the same decisions the simpler is named.
    for cards, spot, reach in product(("wider_cards", "cards"), ([], ["spot"]), ([], ["reach"])):
        columns = ["verb", cards, *spot, *reach]
        kinds = decisions.groupby(columns, observed=True)
        groups, levels, times = kinds[choices], kinds["level"].mean(), kinds.size().to_numpy()
        counts, totals, spread = (groups.agg(how).to_numpy() for how in ("count", "sum", "var"))
        # A rare disaster may not have happened yet, so each kind is charged with the worst of any.
        wider = groups.min().groupby(level=["verb", *spot, *reach], observed=True)
        worst = wider.transform("min").to_numpy().clip(max=0)
        mean = (totals + worst) / (counts + 1)
        error = ((spread * counts + worst**2) ** 0.5) / (counts + 1)
        is_fit = (counts == times[:, None]) & (counts >= _FEWEST_TIMES) & (mean > _SURE * error)
        for row, column in np.argwhere(is_fit):
            words = dict(zip(columns, levels.index[row], strict=True))
            if words.get("wider_cards") != "":
                size = mean[row, column] - error[row, column], times[row], levels.iloc[row]
                yield _Candidate(*size, words, choices[column])


def _text(candidate: _Candidate, decisions: pd.DataFrame) -> str:
    """Describes a leak as narrowly as its decisions allow, naming the hands if they are few."""
    words, better = candidate.words, candidate.better.removeprefix(GAIN)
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
        f"it {words['verb']}",
    ]
    return f"{_sentence(', '.join(filter(None, parts)))}. {_sentence(better)} gains more."


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]


def _leak(
    candidate: _Candidate,
    decisions: pd.DataFrame,
    fresh: pd.DataFrame,
    matches: int,
    lineup: Lineup,
    pairing: Pairing,
) -> Leak:
    """Makes a leak with words and an example from `decisions`, and costs from the `fresh` ones."""
    gains = decisions[candidate.better]
    # Of the first few, the one whose gain is most like the mean.
    example = decisions.loc[(gains[gains > 0].iloc[:20] - gains.mean()).abs().idxmin()]
    match, number = int(example["match"]), int(example["hand"])
    hand = next(islice(hands_in_series(lineup, pairing, match), number - 1, None))
    costs = fresh[candidate.better]
    errors = mean_per_match(costs - costs.mean(), fresh["match"], matches)
    return Leak(
        text=_text(candidate, decisions),
        better=candidate.better.removeprefix(GAIN),
        times=len(costs),
        cost=Estimate(*(float(costs.mean()) + each * matches / len(costs) for each in errors)),
        cost_per_match=mean_per_match(costs, fresh["match"], matches),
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
