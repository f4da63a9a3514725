"""A season that is played on orders, and snapshots of it that stay as they were taken."""

from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import networkx as nx  # type: ignore[import-untyped]
import numpy as np
import pandas as pd

from pokerlab.abm import Season
from pokerlab.abm.models.reporters import read_reporters
from pokerlab.abm.models.season.history import SeasonHistory
from pokerlab.abm.models.season.networks import as_lists
from pokerlab.abm.models.tournament.setup import Roster
from pokerlab.abm.values.arrays import Floats, Ints, Records
from pokerlab.abm.values.errors import InputError
from pokerlab.dashboards.state.drafts import Values
from pokerlab.dashboards.state.jobs import FINISH, PLAY
from pokerlab.dashboards.state.tournament import Snapshot

STEP = "step"
MOST_PLACES = 1024  # that are drawn

_FRAMES = {FINISH: 10, PLAY: 200}  # in a whole run, at most
_MOST_SPRINGS = 400  # nodes. Beyond that, springs take seconds to settle.
_MOST_LINKS = 6000
_HOLDER = np.dtype(
    [("player", "i4"), ("kind", "i2"), ("is_tilted", "?"), ("can_pay", "?"), ("bankroll", "f8")]
)


class Web(NamedTuple):
    """Where the places are drawn."""

    points: Floats  # an x and a y from 0 to 1 for each
    links: Ints  # pairs of places


class Life(NamedTuple):
    """One player's rows of the collector's tables."""

    player: int
    starting_kind: str
    traits: dict[str, float]
    entries: pd.DataFrame
    transitions: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Standings:
    """Each list has an item for the start, and one for each step so far."""

    model: Season  # to be read only while it stands still, but for what never changes
    roster: Roster
    history: SeasonHistory
    web: Web
    holders: list[Records]  # of the places that are drawn
    columns: dict[str, list[Any]]  # the data collector's, and the user's reporters
    reporters: list[str]
    is_over: bool

    @property
    def step(self) -> int:
        return len(self.holders) - 1

    def table(self, name: str) -> pd.DataFrame:
        """One of the data collector's tables, or its row for each step as `steps`."""
        collector = self.model.datacollector
        return pd.DataFrame(
            self.columns if name == "steps" else collector.get_table_dataframe(name)
        )

    def life_of(self, player: int) -> Life:
        agent = self.model._players.get(player - 1)
        if agent is None:
            raise InputError(f"This season has had no player {player:,}.")
        own = self.history.of(player - 1)
        tables = own.entry_table(self.roster), own.transition_table(self.roster)
        return Life(player, agent.starting_kind, dict(agent.traits), *tables)

    def tournament(self, step: int) -> Snapshot:
        return Snapshot(self.model.reopen(step), [])


class LiveSeason:
    def __init__(self, arguments: Values, step: int = 0) -> None:
        self._model = model = Season(**arguments | {"reporters": None})
        model.datacollector.collect(model)  # The start is drawn, so it is in the table too.
        # A user's reporter may count on a step having been played, so it has no value at the start.
        self._reporters = read_reporters(arguments["reporters"], model.datacollector.model_vars)
        self._reported: dict[str, list[Any]] = {name: [None] for name in self._reporters}
        places = min(model.setup.players, MOST_PLACES)
        lists = as_lists(model.network)[:places] if model.network else []
        links = {(min(a, b), max(a, b)) for a, some in enumerate(lists) for b in some if b < places}
        self._web = _web(places, tuple(sorted(links)))
        self._holders = [self._present_holders()]
        self._play(step)

    @property
    def is_over(self) -> bool:
        return not self._model.running

    def advance(self, order: str) -> bool:
        self._play(max(1, self._model.setup.steps // _FRAMES[order]) if order in _FRAMES else 1)
        return order == STEP

    def snapshot(self) -> Standings:
        model, club = self._model, self._model._club
        history = copy(club.history)
        history.tournaments = list(history.tournaments)
        columns = {k: list(v) for k, v in (model.datacollector.model_vars | self._reported).items()}
        return Standings(
            *(model, club.roster, history, self._web, list(self._holders)),
            *(columns, list(self._reporters), self.is_over),
        )

    def _play(self, steps: int) -> None:
        for _ in range(steps):
            if self.is_over:
                return
            self._model.step()
            self._holders.append(self._present_holders())
            for name, reporter in self._reporters.items():
                self._reported[name].append(reporter(self._model))

    def _present_holders(self) -> Records:
        club = self._model._club
        numbers = club.numbers[:MOST_PLACES]
        holders = np.empty(len(numbers), _HOLDER)
        holders["player"], holders["kind"] = numbers + 1, club.kinds[numbers]
        holders["is_tilted"] = club.kinds[numbers] != club.own_kinds[numbers]
        holders["can_pay"] = club.can_pay[:MOST_PLACES]
        holders["bankroll"] = club.accounts["bankroll"][numbers]
        return holders


@lru_cache(maxsize=8)
def _web(places: int, links: tuple[tuple[int, int], ...]) -> Web:
    """Without links the places stand in rows, and so do very many, whose links are left out."""
    if links and places <= _MOST_SPRINGS and len(links) <= _MOST_LINKS:
        graph = nx.empty_graph(places)
        graph.add_edges_from(links)
        found = nx.spring_layout(graph, pos=nx.circular_layout(graph), iterations=120, seed=0)
        points = np.array([found[place] for place in range(places)])
        spans = np.maximum(np.ptp(points, axis=0), 1e-9)
        return Web((points - points.min(axis=0)) / spans, np.array(links))
    across = int(np.ceil(np.sqrt(1.6 * places)))
    rows, columns = np.divmod(np.arange(places), across)
    points = np.column_stack([(columns + 0.5) / across, (rows + 0.5) / (rows[-1] + 1)])
    return Web(points, np.empty((0, 2), np.int64))
