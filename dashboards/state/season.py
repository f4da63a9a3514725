"""A season that is played on orders, and snapshots of it that stay as they were taken."""

from copy import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import networkx as nx  # type: ignore[import-untyped]
import numpy as np
import pandas as pd

from pokerlab.abm import Season
from pokerlab.abm.engine import PlayerStates
from pokerlab.abm.models.roster import Roster
from pokerlab.abm.models.season.history import SeasonHistory
from pokerlab.abm.models.season.networks import as_lists
from pokerlab.abm.models.season.tables import transitions
from pokerlab.abm.values.arrays import Floats, Ints, Records
from pokerlab.abm.values.errors import InputError
from pokerlab.dashboards.state.drafts import Values
from pokerlab.dashboards.state.stepping import Stepper, Steps
from pokerlab.dashboards.state.tournament import Snapshot

MOST_PLACES = 1024  # that the network is drawn with
MOST_LEADERS = 8

_MOST_SPRINGS = 400  # nodes. Beyond that, springs take seconds to settle.
_MOST_LINKS = 6000
_HOLDER = np.dtype(
    [("player", "i4"), ("kind", "i2"), ("is_tilted", "?"), ("can_pay", "?"), ("bankroll", "f8")]
)


class NetworkLayout(NamedTuple):
    """Says where the places of a season's network are drawn."""

    points: Floats  # an x and a y from 0 to 1 for each
    links: Ints  # pairs of places


class Career(NamedTuple):
    """Holds what one player began as, and its rows of the collector's tables."""

    player: int
    starting_kind: str
    starting_traits: dict[str, float]
    entries: pd.DataFrame
    transitions: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Standings(Steps[Season]):
    roster: Roster
    history: SeasonHistory
    transitions: Records
    layout: NetworkLayout
    holders: list[Records]  # at each step, of each place
    is_over: bool

    @cached_property
    def leaders(self) -> Ints:
        """Returns the places of the richest players in order, and none before the first step."""
        order = np.argsort(-self.holders[-1]["bankroll"], kind="stable")
        return order[: MOST_LEADERS if self.step else 0]

    def career_of(self, player: int) -> Career:
        agent = self.model._players.get(player - 1)
        if agent is None:
            raise InputError(f"This season has had no player {player:,}.")
        own = self.transitions[self.transitions["player"] == player - 1]
        tables = self.history.of(player - 1).entry_table(self.roster), transitions(self.roster, own)
        # Its own `traits` are today's, which it may have copied from another player.
        drawn, number = PlayerStates(self.model.seed, self.model), np.array([player - 1])
        kinds = self.roster.traits_of(self.roster.labels.index(agent.starting_kind))
        traits = {n: x.item() for kind in kinds for n, x in drawn.traits(kind, number).items()}
        return Career(player, agent.starting_kind, traits, *tables)

    def tournament(self, step: int) -> Snapshot:
        return Snapshot(self.model.reopen(step), [])


class LiveSeason(Stepper[Season]):
    frames = 200

    def __init__(self, arguments: Values, step: int = 0) -> None:
        self._holders: list[Records] = []
        super().__init__(Season, arguments, step)
        network, places = self._model.network, min(len(self._holders[0]), MOST_PLACES)
        lists = as_lists(network)[:places] if network else []
        links = {(min(a, b), max(a, b)) for a, some in enumerate(lists) for b in some if b < places}
        self._layout = _layout(places, tuple(sorted(links)))

    def snapshot(self) -> Standings:
        state, holders = self._model._state, list(self._holders)
        history = copy(state.history)
        history.tournaments = list(history.tournaments)
        past = state.field.roster, history, state.field.transitions.rows
        return Standings(*self._steps(), *past, self._layout, holders, self.is_over)

    def _record(self) -> None:
        state = self._model._state
        numbers = state.numbers
        holders = np.empty(len(numbers), _HOLDER)
        holders["player"], holders["kind"] = numbers + 1, state.field.kinds[numbers]
        holders["is_tilted"] = state.field.kinds[numbers] != state.field.own_kinds[numbers]
        holders["can_pay"] = state.can_pay
        holders["bankroll"] = state.accounts["bankroll"][numbers]
        self._holders.append(holders)


@lru_cache(maxsize=8)
def _layout(places: int, links: tuple[tuple[int, int], ...]) -> NetworkLayout:
    """Lays a network out by springs, or in rows if it has no links or too many places."""
    if links and places <= _MOST_SPRINGS and len(links) <= _MOST_LINKS:
        graph = nx.empty_graph(places)
        graph.add_edges_from(links)
        found = nx.spring_layout(graph, pos=nx.circular_layout(graph), iterations=120, seed=0)
        points = np.array([found[place] for place in range(places)])
        spans = np.maximum(np.ptp(points, axis=0), 1e-9)
        return NetworkLayout((points - points.min(axis=0)) / spans, np.array(links))
    across = int(np.ceil(np.sqrt(1.6 * places)))
    rows, columns = np.divmod(np.arange(places), across)
    points = np.column_stack([(columns + 0.5) / across, (rows + 0.5) / (rows[-1] + 1)])
    return NetworkLayout(points, np.empty((0, 2), np.int64))
