"""A tournament as pandas tables: by player, by match and by transition."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike

from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.referee import TRANSITION
from pokerlab.abm.models.tournament.scheduler import Scheduler
from pokerlab.abm.rules.match import level_of
from pokerlab.abm.rules.record import MATCH, NOBODY, Ending
from pokerlab.abm.values.arrays import Ints, Records

# A player is named by its Mesa `unique_id`, which is its number plus one.


def players(scheduler: Scheduler) -> pd.DataFrame:
    bracket, labels = scheduler.bracket, np.array(scheduler.bracket.roster.labels)
    numbers = np.array(list(scheduler.numbered))
    return pd.DataFrame(
        {
            "player": numbers + 1,
            "starting_kind": labels[scheduler.starting_kinds[numbers]],
            "kind": labels[bracket.kinds[0, numbers]],
            "round_reached": [player.round_reached for player in scheduler.players],
            "alive": scheduler.alive[numbers],
            **scheduler.states.trait_columns(
                bracket.roster, numbers, bracket.own_kinds[0, numbers]
            ),
        }
    )


def matches(scheduler: Scheduler) -> pd.DataFrame:
    records, rounds = _joined(scheduler.rounds, MATCH)
    places = np.arange(len(records)) - np.searchsorted(rounds, rounds)
    return match_table(scheduler.bracket.roster, records, {"round": rounds, "place": places})


def match_table(lineup: Lineup, records: Records, where: Mapping[str, Ints]) -> pd.DataFrame:
    """Without the byes. A match that is still running, or void, has no winner."""
    labels = np.array(lineup.labels)
    rows, winners = np.arange(len(records)), records["winner"]
    table = pd.DataFrame(
        {
            **where,
            "player_a": records["players"][:, 0] + 1,
            "player_b": records["players"][:, 1] + 1,
            "kind_a": labels[records["opening_kinds"][:, 0]],
            "kind_b": labels[records["opening_kinds"][:, 1]],
            "winner": pd.array(records["players"][rows, winners] + 1, "Int64"),
            "winner_kind": labels[records["kinds"][rows, winners]],
            "hands": records["hands"],
            "last_level": pd.array(_levels(lineup, records["hands"]), "Int64"),
            "ending": np.array([ending.name.lower() for ending in Ending])[records["ending"]],
        }
    )
    table.loc[
        (winners == NOBODY) | (records["ending"] == Ending.VOID), ["winner", "winner_kind"]
    ] = None
    table.loc[records["hands"] == 0, "last_level"] = None
    played: pd.DataFrame = table[records["ending"] != Ending.BYE]
    return played.reset_index(drop=True)


def transitions(scheduler: Scheduler) -> pd.DataFrame:
    """A change between two matches comes after its round's others, and names no match."""
    table, others = _by_the_rule(scheduler), _by_the_user(scheduler)
    if others.empty:
        return table
    both = pd.concat([table, others]) if len(table) else others
    return both.sort_values(["round", "hand"], kind="stable", ignore_index=True)


def _by_the_user(scheduler: Scheduler) -> pd.DataFrame:
    roster, rows = scheduler.bracket.roster, []
    for each in scheduler.interventions:
        row = {"round": each.round, "player": each.player + 1, "cause": "intervention"}
        row["old_kind"] = roster.kinds[each.old_kind].label
        row["new_kind"] = roster.kinds[each.new_kind].label
        if at := each.moment:
            row |= {"place": at.place, "hand": at.hand, "chips": at.chips}
            row["level"] = level_of(roster.terms, max(at.hand - 1, 0))
            row["opponent"] = at.opponent + 1
            row["opponent_kind"] = roster.kinds[at.opponent_kind].label
        if each.old_kind != each.new_kind:
            rows.append(row)
    return pd.DataFrame(rows, columns=list(_TRANSITION_TYPES)).astype(_TRANSITION_TYPES)


_TRANSITION_TYPES = {
    "round": "int64",
    **dict.fromkeys(("place", "hand", "level"), "Int64"),
    "player": "int64",
    "chips": "Int64",
    **dict.fromkeys(("old_kind", "new_kind"), "object"),
    "opponent": "Int64",
    **dict.fromkeys(("opponent_kind", "cause"), "object"),
}


def _by_the_rule(scheduler: Scheduler) -> pd.DataFrame:
    found, rounds = _joined(scheduler.transitions, TRANSITION)
    labels = np.array(scheduler.bracket.roster.labels)
    tilt_into = scheduler.bracket.roster.terms.tilt_into
    by_round = zip(scheduler.rounds, scheduler.transitions, strict=False)
    pairs = [records["players"][each["match"]] + 1 for records, each in by_round]
    ids, rows = np.concatenate([np.empty((0, 2), int), *pairs]), np.arange(len(found))
    return pd.DataFrame(
        {
            "round": rounds,
            "place": found["match"],
            "hand": found["hand"],
            "level": _levels(scheduler.bracket.roster, found["hand"]),
            "player": ids[rows, found["seat"]],
            "chips": found["chips"],
            "old_kind": labels[found["old_kind"]],
            "new_kind": labels[found["new_kind"]],
            "opponent": ids[rows, 1 - found["seat"]],
            "opponent_kind": labels[found["opponent_kind"]],
            "cause": np.where(found["new_kind"] == tilt_into, "tilt", "recovery"),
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


def _levels(lineup: Lineup, hands: Ints) -> Ints:
    """The level at which each of these hands was played."""
    numbers, places = np.unique(hands, return_inverse=True)
    terms = lineup.terms
    return np.array([level_of(terms, max(n - 1, 0)) for n in numbers.tolist()], np.int64)[places]
