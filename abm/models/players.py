"""A Mesa model whose agents are `Player`s: making them, stepping them and changing them.

It knows no bracket. A player's number is its `unique_id` less one, as in the records.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from types import FunctionType
from typing import Any, ClassVar, NoReturn

import numpy as np

from pokerlab.abm.compiling.garbage import no_collecting
from pokerlab.abm.compiling.stream import Stream, derive
from pokerlab.abm.engine.entrants.player_objects import new_player
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.models.reporters import call_in
from pokerlab.abm.models.seeded import SeededModel
from pokerlab.abm.models.tournament.setup import Roster
from pokerlab.abm.rules.attributes import keep
from pokerlab.abm.rules.hand import GameSpot
from pokerlab.abm.rules.marks import mark_of
from pokerlab.abm.rules.player import Player
from pokerlab.abm.values.errors import InputError

_OWN_STREAMS = -100  # The part of a seed that players without a memory draw from.


class PlayerModel(SeededModel):
    """A subclass gives `_lineup`, `_is_over`, `share`, `_own_kind`, `_change_kind` and `_let_go`.

    It plays its hands inside `with self._playing()`.
    """

    _fixed: ClassVar[tuple[str, ...]] = ("rng",)

    def __init__(self, rng: object, settings: dict[str, Any]) -> None:
        super().__init__(rng, settings)
        self._players: dict[int, Player] = {}  # by number, with those who were removed
        self._states = PlayerStates(self.seed, self)
        self._is_playing = False

    @property
    def _lineup(self) -> Roster:
        raise NotImplementedError

    def share(self, kind: str) -> float:
        raise NotImplementedError

    def _change_kind(self, number: int, lineup: Roster, kind: int) -> None:
        """Makes `kind` the player's own from the next hand. `lineup` may have gained it."""
        raise NotImplementedError

    def _own_kind(self, number: int) -> int:
        """The player's kind when it is not tilted."""
        raise NotImplementedError

    def mind_of(self, player: Player) -> Player:
        """The object that plays for it now: itself, unless it was turned into a `Player` class."""
        mind = getattr(player.strategy, "__self__", None)
        return mind if isinstance(mind, Player) else player

    def reset_rng(self, rng: object = None) -> NoReturn:
        raise InputError(
            "Every match draws from the seed that the model was made with. For other luck, make a "
            "new model with another rng."
        )

    def _make_players(self, kinds: list[Kind]) -> None:
        self._admit(len(kinds))
        streams = derive(self.seed, _OWN_STREAMS)
        # That halves the time. A large field needs the room that earlier models have left.
        with self._playing(), no_collecting() if len(kinds) <= 2**13 else nullcontext():
            self._players |= {
                number: self._states.of(number, kind, in_model=True)
                if kind.remembers
                else new_player(
                    Player,
                    self,
                    kind,
                    derive(streams, number),
                    strategy_of(self._states, number, kind),
                )
                for number, kind in enumerate(kinds, self._last_id - len(kinds))
            }

    def _traits_of(self, player: Player) -> Mapping[str, float]:
        """Those of its own kind, and of what it can tilt by and into."""
        number = player.unique_id - 1
        kinds = self._lineup.traits_of(self._own_kind(number))
        return {n: self._states.kind_of(number, k).parameters[n] for k in kinds for n in k.traits}

    @contextmanager
    def _playing(self) -> Iterator[None]:
        """The arrays are in use, so nobody may be changed or removed."""
        was_playing, self._is_playing = self._is_playing, True
        try:
            yield
        finally:
            self._is_playing = was_playing

    def _step_players(self, numbers: Iterable[int]) -> None:
        players = [self._players[number] for number in numbers]
        if not any(kind.remembers for kind in self._lineup.kinds):  # Spares thousands of calls.
            players = [player for player in players if "step" in player.__dict__]
        for player in players:
            if player.alive:  # An earlier one's step may have removed it.
                mind = self.mind_of(player)
                call_in(self, player.starting_kind, player.step)
                if mind is not player and type(mind).step is not Player.step and player.alive:
                    keep(mind, round_reached=player.round_reached)
                    call_in(self, mind.starting_kind, mind.step)

    def _may_change(self, agent: Player) -> bool:
        """Not in the middle of a hand, and not for the stand-in of a replay."""
        if self._is_playing or "unique_id" not in vars(agent):
            return False
        player = self._players[agent.unique_id - 1]
        return agent is player or agent is self.mind_of(player)

    def _player_behind(self, agent: Player) -> Player:
        if not self._may_change(agent):
            raise InputError(
                "A player can be changed or removed between the model's steps, or in a step(). "
                "To change it in the middle of a match, write a tilt rule."
            )
        return self._players[agent.unique_id - 1]

    def _assign(self, player: Player, agent: object) -> None:
        number = self._player_behind(player).unique_id - 1
        self._refuse_if_over()
        lineup, kind = self._lineup.including(self._named(agent))
        self._states.check_traits(lineup, kind, np.array([number]))
        if lineup.kinds[kind].remembers:
            with self._playing():
                self._states.of(
                    number, lineup.kinds[kind]
                )  # If it cannot be made, nothing changes.
        if lineup is not self._lineup:
            self._make_room(lineup)
        self._change_kind(number, lineup, kind)

    def _make_room(self, lineup: Roster) -> None:
        """For the last kind of `lineup`, which is new to the model."""
        self._add_share(lineup.labels[-1], type(self).share, lambda step: 0.0)

    def _named(self, agent: object) -> object:
        """What was written, as something that a line-up can look up."""
        mind = getattr(agent, "__self__", None)
        if isinstance(mind, Player) and agent == mind.act:  # another player's strategy
            return mind.starting_kind
        if isinstance(agent, _OwnStrategy):
            return agent.kind.label
        for kind in self._lineup.kinds:
            if not (kind.remembers or kind.traits) and agent is kind.strategy:
                return kind.label
        if isinstance(agent, FunctionType) and mark_of(agent) is None:
            return self.game.strategy(agent)
        return agent


def show_kind(player: Player, kind: Kind, states: PlayerStates) -> None:
    """Brings a player's attributes up to date after a transition."""
    keep(player, kind=kind.label, strategy=strategy_of(states, player.unique_id - 1, kind))


def strategy_of(states: PlayerStates, number: int, kind: Kind) -> Callable[[GameSpot, Stream], int]:
    if kind.remembers:
        return states.of(number, kind).act
    return _OwnStrategy(states, number, kind) if kind.traits else kind.strategy


@dataclass(frozen=True)
class _OwnStrategy:
    """With one player's traits, which are looked up only if somebody calls it."""

    states: PlayerStates
    number: int
    kind: Kind

    def __call__(self, spot: GameSpot, rng: Stream) -> int:
        return self.states.kind_of(self.number, self.kind).strategy(spot, rng)
