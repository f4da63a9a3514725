"""A season's columns, and its tables: by player, by entry, by match and by transition."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from pokerlab.abm.compiling.inspection import members_of
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.models.season.state import SeasonState
from pokerlab.abm.rules.player import Player
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.values.arrays import Floats
from pokerlab.abm.values.errors import InputError

COLUMNS = (
    *("step", "seed", "alive", "broke", "tilted", "gini", "house", "money_in", "money_out"),
    *("hands", "transitions", "champion_kind"),
)
_OF_ACCOUNTS = ("bankroll", "winnings", "tournaments", "titles", "place", "joined", "left")


def gini(bankrolls: Floats) -> float:
    """Half the mean difference between two bankrolls, as a share of the mean bankroll."""
    count, total = len(bankrolls), bankrolls.sum()
    weights = 2 * np.arange(count) + 1 - count
    return float(np.sum(weights * np.sort(bankrolls)) / (count * total)) if total else 0.0


def check_names(lineup: Lineup) -> None:
    """Refuses what would hide a column of the players' table, or a player's money."""
    for kind in (lineup.rule, *lineup.kinds):
        own = {"bankroll"} & set(members_of(kind.agent)) if isinstance(kind.agent, type) else set()
        if taken := own | (set(kind.traits) & set(_OF_ACCOUNTS)):
            raise InputError(
                f"{kind.label} has a {min(taken)} of its own, but in a season each player has one "
                "already. Give yours another name."
            )


def _players(state: SeasonState, players: Mapping[int, Player]) -> pd.DataFrame:
    """With those who have left."""
    numbers = np.array(list(players))
    accounts = state.accounts[numbers]
    return pd.DataFrame(
        {
            "player": numbers + 1,
            "starting_kind": [player.starting_kind for player in players.values()],
            "kind": np.array(state.roster.labels)[state.kinds[numbers]],
            "alive": [player.alive for player in players.values()],
            **{name: accounts[name] for name in _OF_ACCOUNTS},
            "left": pd.arrays.IntegerArray(accounts["left"].copy(), accounts["left"] == NOBODY),
            **state.states.trait_columns(state.roster, numbers, state.own_kinds[numbers]),
        }
    )


TABLES: dict[str, Callable[[SeasonState, Mapping[int, Player]], pd.DataFrame]] = {
    "players": _players,
    "entries": lambda state, _: state.history.entry_table(state.roster),
    "matches": lambda state, _: state.history.match_table(state.roster),
    "transitions": lambda state, _: state.history.transition_table(state.roster),
}
