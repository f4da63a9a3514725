"""Reads and writes the `strategy` attribute of a player's Mesa agent."""

from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType

from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.rules.hand import GameSpot
from pokerlab.abm.rules.marks import mark_of
from pokerlab.abm.rules.player import Player


def strategy_of(states: PlayerStates, number: int, kind: Kind) -> Callable[[GameSpot, Stream], int]:
    """Returns the function that decides for the player with this number while it is `kind`."""
    if kind.remembers:
        return states.of(number, kind).act
    return _OwnStrategy(states, number, kind) if kind.traits else kind.strategy


def agent_named(lineup: Lineup, written: object) -> object:
    """Turns what was written as a kind or a strategy into what a line-up can look up."""
    mind = getattr(written, "__self__", None)
    if isinstance(mind, Player) and written == mind.act:  # another player's strategy
        return mind.starting_kind
    if isinstance(written, _OwnStrategy):
        return written.kind.label
    for kind in lineup.kinds:
        if not (kind.remembers or kind.traits) and written is kind.strategy:
            return kind.label
    if isinstance(written, FunctionType) and mark_of(written) is None:
        return lineup.game.strategy(written)
    return written


@dataclass(frozen=True)
class _OwnStrategy:
    """A strategy with one player's traits, which are looked up only if somebody calls it."""

    states: PlayerStates
    number: int
    kind: Kind

    def __call__(self, spot: GameSpot, rng: Stream) -> int:
        return self.states.kind_of(self.number, self.kind).strategy(spot, rng)
