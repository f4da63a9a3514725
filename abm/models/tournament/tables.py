"""A tournament as pandas tables: by player, by match and by transition."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from pokerlab.abm.models.base.matches import joined, levels_at, match_table, places_in
from pokerlab.abm.models.base.transitions import Cause, transition_table
from pokerlab.abm.models.tournament.scheduler import Scheduler
from pokerlab.abm.rules.record import MATCH, NOBODY

# A player is named by its Mesa `unique_id`, which is its number plus one.


def players(scheduler: Scheduler) -> pd.DataFrame:
    numbers = np.array(list(scheduler.numbered))
    reached = [player.round_reached for player in scheduler.players]
    columns = {"round_reached": reached, "alive": scheduler.alive[numbers]}
    return scheduler.field.player_table(numbers, columns)


def matches(scheduler: Scheduler) -> pd.DataFrame:
    records, rounds = joined(scheduler.rounds, MATCH)
    where = {"round": rounds, "place": places_in(rounds)}
    return match_table(scheduler.field.roster, records, where)


def transitions(scheduler: Scheduler) -> pd.DataFrame:
    """Returns the transitions in order. One between matches comes last in its round."""
    roster, rows = scheduler.field.roster, scheduler.field.transitions.rows
    by_user, is_between = rows["cause"] == Cause.INTERVENTION, rows["hand"] == NOBODY
    seats = np.where(by_user, 0, 2 * rows["place"] + rows["seat"])
    rows = rows[np.lexsort((seats, by_user, rows["hand"], is_between, rows["round"]))]
    table = transition_table(roster, rows).drop(columns="step")
    levels = pd.arrays.IntegerArray(levels_at(roster, rows["hand"]), rows["hand"] == NOBODY)
    table.insert(3, "level", pd.Series(levels))
    whole = ["round"] if by_user.any() else table.select_dtypes("Int64").columns
    return table.astype(dict.fromkeys(whole, "int64"))


TABLES: dict[str, Callable[[Scheduler], pd.DataFrame]] = {
    "players": players,
    "matches": matches,
    "transitions": transitions,
}
