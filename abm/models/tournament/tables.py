"""A tournament as pandas tables: by player, by match and by transition."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike

from pokerlab.abm.engine.referee import TRANSITION
from pokerlab.abm.models.tournament.scheduler import Scheduler
from pokerlab.abm.rules.match import level_of
from pokerlab.abm.rules.record import MATCH, NOBODY, Ending
from pokerlab.abm.values.arrays import Ints, Records

# A player is named by its Mesa `unique_id`, which is its seat plus one.


def players(scheduler: Scheduler) -> pd.DataFrame:
    bracket, labels = scheduler.bracket, np.array(scheduler.bracket.roster.labels)
    return pd.DataFrame(
        {
            "player": np.arange(1, len(scheduler.players) + 1),
            "starting_kind": labels[bracket.own_kinds[0]],
            "kind": labels[bracket.kinds[0]],
            "round_reached": [player.round_reached for player in scheduler.players],
            "alive": scheduler.alive.copy(),
        }
    )


def matches(scheduler: Scheduler) -> pd.DataFrame:
    """Without the byes. A match that is still running has no winner."""
    records, rounds = _joined(scheduler.rounds, MATCH)
    labels = np.array(scheduler.bracket.roster.labels)
    rows, winners = np.arange(len(records)), records["winner"]
    table = pd.DataFrame(
        {
            "round": rounds,
            "place": rows - np.searchsorted(rounds, rounds),
            "player_a": records["players"][:, 0] + 1,
            "player_b": records["players"][:, 1] + 1,
            "kind_a": labels[records["opening_kinds"][:, 0]],
            "kind_b": labels[records["opening_kinds"][:, 1]],
            "winner": pd.array(records["players"][rows, winners] + 1, "Int64"),
            "winner_kind": labels[records["kinds"][rows, winners]],
            "hands": records["hands"],
            "last_level": pd.array(_levels(scheduler, records["hands"]), "Int64"),
            "ending": np.array([ending.name.lower() for ending in Ending])[records["ending"]],
        }
    )
    table.loc[winners == NOBODY, ["winner", "winner_kind"]] = None
    table.loc[records["hands"] == 0, "last_level"] = None
    played: pd.DataFrame = table[records["ending"] != Ending.BYE]
    return played.reset_index(drop=True)


def transitions(scheduler: Scheduler) -> pd.DataFrame:
    found, rounds = _joined(scheduler.transitions, TRANSITION)
    labels = np.array(scheduler.bracket.roster.labels)
    by_round = zip(scheduler.rounds, scheduler.transitions, strict=False)
    pairs = [records["players"][each["match"]] + 1 for records, each in by_round]
    ids, rows = np.concatenate([np.empty((0, 2), int), *pairs]), np.arange(len(found))
    return pd.DataFrame(
        {
            "round": rounds,
            "place": found["match"],
            "hand": found["hand"],
            "level": _levels(scheduler, found["hand"]),
            "player": ids[rows, found["seat"]],
            "chips": found["chips"],
            "old_kind": labels[found["old_kind"]],
            "new_kind": labels[found["new_kind"]],
            "opponent": ids[rows, 1 - found["seat"]],
            "opponent_kind": labels[found["opponent_kind"]],
        }
    )


TABLES: dict[str, Callable[[Scheduler], pd.DataFrame]] = {
    "players": players,
    "matches": matches,
    "transitions": transitions,
}


def _joined(by_round: list[Records], dtype: DTypeLike) -> tuple[Records, Ints]:
    """All the rounds' records, and the round of each."""
    rounds = np.repeat(np.arange(1, len(by_round) + 1), [len(records) for records in by_round])
    return np.concatenate([np.empty(0, dtype), *by_round]), rounds


def _levels(scheduler: Scheduler, hands: Ints) -> Ints:
    """The level at which each of these hands was played."""
    numbers, places = np.unique(hands, return_inverse=True)
    terms = scheduler.bracket.roster.terms
    return np.array([level_of(terms, max(n - 1, 0)) for n in numbers.tolist()], np.int64)[places]
