"""Makes the network that says whom a player may copy. Its nodes are the season's places."""

import re
from collections.abc import Callable
from typing import NamedTuple

import networkx as nx  # type: ignore[import-untyped]
import numpy as np
from networkx import Graph

from pokerlab.abm.values.arrays import Bools, Ints
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import key, real, whole

MAX_LINKS = 2_000_000

_MAKERS: dict[str, Callable[["NetworkSpec", int, int], Graph]] = {
    "ring": lambda spec, size, seed: nx.watts_strogatz_graph(size, spec.links, 0, seed),
    "small_world": lambda spec, size, seed: nx.watts_strogatz_graph(size, *spec[1:], seed),
    "scale_free": lambda spec, size, seed: nx.barabasi_albert_graph(size, spec.links // 2, seed),
    "random": lambda spec, size, seed: nx.gnm_random_graph(size, size * spec.links // 2, seed),
}
_FORMS = (
    "should be none, ring(4), small_world(4, 0.1), scale_free(4), random(4), a list of each "
    "player's neighbours, or a networkx graph (for batch_run, inside a list)"
)


class NetworkSpec(NamedTuple):
    """A network that is drawn from the season's seed."""

    family: str
    links: int  # a player's mean number of neighbours
    rewiring: float = 0.0

    def __str__(self) -> str:
        rewiring = f", {self.rewiring}" * (self.family == "small_world")
        return f"{self.family}({self.links}{rewiring})"


def read_network(value: object) -> str | Graph | None:
    """Returns text such as "ring(4)" in its standard spelling, or a frozen copy of a graph."""
    if isinstance(value, Graph):
        return nx.freeze(value.copy())
    if isinstance(value, list | tuple):
        return read_network(_from_lists(value))
    return None if key(value) == "none" else str(_read_spec(value))


def check_network(network: str | Graph | None, players: int) -> None:
    if isinstance(network, str):
        links = _read_spec(network).links
        if links >= players or links * players > 2 * MAX_LINKS:
            raise InputError(
                f"network = {network}: each of {players:,} players cannot have {links:,} "
                f"neighbours. Give fewer than there are players, and {MAX_LINKS:,} links at most."
            )
    elif network is not None and len(network) != players:
        raise InputError(
            f"The network has {len(network):,} nodes, but players = {players:,}. It needs one node "
            "for each player."
        )


def graph_of(network: str | Graph, players: int, seed: int) -> Graph:
    if not isinstance(network, str):
        return network
    spec = _read_spec(network)
    return nx.freeze(_MAKERS[spec.family](spec, players, seed))


def as_lists(graph: Graph) -> list[list[int]]:
    """Returns each place's neighbours, leaving out the place itself."""
    places = {node: place for place, node in enumerate(graph)}
    return [sorted(places[other] for other in graph[node] if other != node) for node in graph]


class Links:
    """A network's edges as arrays, from which neighbours are drawn quickly."""

    def __init__(self, graph: Graph) -> None:
        lists = as_lists(graph)
        self._from = np.repeat(np.arange(len(lists)), list(map(len, lists)))
        self._to = np.array([other for others in lists for other in others], np.int64)

    def one_of_each(self, places: Ints, present: Bools, rng: np.random.Generator) -> Ints:
        """Draws a neighbour who is `present` for each place. A place without one gets itself."""
        usable = present[self._to]
        starts, ends = self._from[usable], self._to[usable]
        first, last = np.searchsorted(starts, places), np.searchsorted(starts, places, "right")
        has_one, others = last > first, places.copy()
        others[has_one] = ends[rng.integers(first[has_one], last[has_one])]
        return others


def _read_spec(value: object) -> NetworkSpec:
    found = re.fullmatch(r"\s*([a-z_ -]+?)\s*\((.*)\)\s*", str(value), re.I)
    family, numbers = (key(found[1]), found[2].split(",")) if found else ("", [])
    if family not in _MAKERS or len(numbers) != 1 + (family == "small_world"):
        raise ValueError(_FORMS)
    spec = NetworkSpec(family, whole(numbers[0]), *map(real, numbers[1:]))
    if spec.links < 2 or spec.links % 2:
        raise ValueError("should have an even number of neighbours, from 2")
    if not 0 <= spec.rewiring <= 1:
        raise ValueError("should rewire a share of the links from 0 to 1")
    return spec


def _from_lists(lists: list[object] | tuple[object, ...]) -> Graph:
    graph: Graph = nx.DiGraph()
    graph.add_nodes_from(range(len(lists)))
    for place, others in enumerate(lists):
        if not isinstance(others, list | tuple):
            raise ValueError(_FORMS)
        graph.add_edges_from((place, whole(other)) for other in others)
    if len(graph) > len(lists):
        raise ValueError(f"should name neighbours by their places, from 0 to {len(lists) - 1}")
    return graph
