"""A season's columns, and its tables: by player, by entry, by match and by transition."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from pokerlab.abm.compiling.inspection import members_of
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.models.base.transitions import transition_table
from pokerlab.abm.models.season.state import SeasonState
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.values.arrays import Floats, Records
from pokerlab.abm.values.errors import InputError

COLUMNS = (
    *("step", "seed", "alive", "broke", "tilted", "gini", "house", "money_in", "money_out"),
    *("hands", "transitions", "champion_kind"),
)
_OF_ACCOUNTS = ("bankroll", "winnings", "tournaments", "titles", "place", "joined", "left")


def gini(bankrolls: Floats) -> float:
    """Returns half the mean difference between two bankrolls, as a share of the mean bankroll."""
    count, total = len(bankrolls), bankrolls.sum()
    weights = 2 * np.arange(count) + 1 - count
    return float(np.sum(weights * np.sort(bankrolls)) / (count * total)) if total else 0.0


def check_names(lineup: Lineup) -> None:
    """Raises if an agent's trait or attribute has a name that the season uses for its accounts."""
    for kind in (lineup.rule, *lineup.kinds):
        own = {"bankroll"} & set(members_of(kind.agent)) if isinstance(kind.agent, type) else set()
        if taken := own | (set(kind.traits) & set(_OF_ACCOUNTS)):
            raise InputError(
                f"{kind.label} has a {min(taken)} of its own, but in a season each player has one "
                "already. Give yours another name."
            )


def transitions(lineup: Lineup, rows: Records) -> pd.DataFrame:
    """Returns the transitions. One between two tournaments has the earlier one's step."""
    unused = ["place", "chips", "opponent_kind"]
    return transition_table(lineup, rows).drop(columns=unused).rename(columns={"opponent": "other"})


def _players(state: SeasonState) -> pd.DataFrame:
    """Returns a row for each player, including those who have left."""
    numbers = np.arange(state.numbers.max() + 1)
    accounts = state.accounts[numbers]
    columns = {
        "alive": state.field.alive[numbers],
        **{name: accounts[name] for name in _OF_ACCOUNTS},
        "left": pd.arrays.IntegerArray(accounts["left"].copy(), accounts["left"] == NOBODY),
    }
    return state.field.player_table(numbers, columns)


TABLES: dict[str, Callable[[SeasonState], pd.DataFrame]] = {
    "players": _players,
    "entries": lambda state: state.history.entry_table(state.field.roster),
    "matches": lambda state: state.history.match_table(state.field.roster),
    "transitions": lambda state: transitions(state.field.roster, state.field.transitions.rows),
}
