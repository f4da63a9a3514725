"""Goes through a duel's first matches hand by hand, and writes down each hand and decision."""

import math
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from pokerlab.abm.engine import Lineup, Pairing, Referee, review_match
from pokerlab.scenarios.contests.duels import Duel
from pokerlab.scenarios.learning.coaching.categories import Categories, DecisionWords
from pokerlab.scenarios.parallel.progress import Progress
from pokerlab.scenarios.parallel.workers import run_tasks

GAIN = "gain by "  # begins the name of a column for each choice
_FEWEST_MATCHES = 10
_HANDS_A_TASK, _WORTH_PROCESSES = 2000, 20_000
_HAND = ("match", "seat", "depth", "cards", "street", "ending", "won")
_DECISION = ("match", "hand", "level", "card", "seat", "depth", *DecisionWords._fields)

Rows = list[tuple[object, ...]]


class Study(NamedTuple):
    """The hands and decisions of a duel's first kind. Matches are numbered from 0."""

    matches: int
    until: int | None  # the hand after which some of them were broken off
    hands: pd.DataFrame
    decisions: pd.DataFrame


def study(
    lineup: Lineup,
    pairing: Pairing,
    categories: Categories,
    duel: Duel,
    hands: int,
    workers: int | None,
    progress: Progress,
) -> Study:
    """Goes through about `hands` hands of the duel, or through all of it if it has fewer."""
    length = duel.hands_per_match.value
    matches = min(max(math.ceil(hands / length), _FEWEST_MATCHES), duel.matches)
    until, size = max(hands // _FEWEST_MATCHES, 1000), math.ceil(_HANDS_A_TASK / length)
    tasks = [range(start, min(start + size, matches)) for start in range(0, matches, size)]
    is_alone = Referee(lineup).is_interactive or matches * length < _WORTH_PROCESSES
    workers = 1 if is_alone else workers
    parts: dict[int, _Part] = {}
    job = _Job(lineup, pairing, categories, until)
    with closing(run_tasks(job, tasks, workers, compiled=False)) as results:
        for part in results:
            parts[part.first] = part
            progress(len(parts), len(tasks))
    ordered = [parts[task.start] for task in tasks]
    played = pd.DataFrame([row for part in ordered for row in part.hands], columns=_HAND)
    decisions = pd.DataFrame([row for part in ordered for row in part.decisions], columns=_DECISION)
    gains = pd.DataFrame([row for part in ordered for row in part.gains], dtype=float)
    is_cut = played["match"].value_counts().max() == until
    return Study(matches, until if is_cut else None, played, decisions.join(gains.add_prefix(GAIN)))


class _Part(NamedTuple):
    first: int
    hands: Rows
    decisions: Rows
    gains: list[dict[str, float]]  # for each decision, by choice


@dataclass
class _Job:
    lineup: Lineup
    pairing: Pairing
    categories: Categories
    until: int

    def __call__(self, numbers: range) -> _Part:
        categories, part = self.categories, _Part(numbers.start, [], [], [])
        for match in numbers:
            for hand, instead in review_match(
                self.lineup, self.pairing, match, categories.others, self.until
            ):
                both = categories.seat(hand), categories.depth(hand)
                end = categories.last_street(hand), categories.ending(hand), hand.won[0]
                part.hands.append((match, *both, categories.holding(hand), *end))
                for place, others in instead.items():
                    move, card = hand.moves[place], max(hand.cards[0], default=0)
                    part.decisions.append(
                        (
                            match,
                            hand.number,
                            hand.level,
                            card,
                            *both,
                            *categories.words_for(hand, move),
                        )
                    )
                    gains, choices = (
                        categories.gains(hand, move, others),
                        categories.choices(move.spot).items(),
                    )
                    part.gains.append({name: gains.get(action, 0.0) for name, action in choices})
        return part
