"""Stores what each player has of its own: its traits, and its memory.

A memory is a `Player` object, or, while nobody asks for that, a packed record. Where the object
exists it is the truth: compiled play reads it before, and writes to it afterwards.
"""

import zlib
from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pokerlab.abm.compiling.draws import draw_each
from pokerlab.abm.compiling.memory import Layout
from pokerlab.abm.compiling.stream import derive
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.player_objects import memory_of, new_player, replace_memory
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.kinds.parameters import parameters_of
from pokerlab.abm.values.arrays import Bools, Floats, Ints, Records

if TYPE_CHECKING:
    import mesa

    from pokerlab.abm.rules.player import Player

# The parts of a seed that players are made from. Rounds and matches take 0 and up.
_NEW_PLAYERS, _FIRST_TRAIT = -1, -(2**40)

Traits = dict[str, Floats | Ints]  # by the parameter's name, a value for each of some players


class _Packed(NamedTuple):
    layout: Layout
    players: Ints  # in order
    records: Records

    def find(self, players: Ints) -> tuple[Bools, Ints]:
        """Returns which of these players have a record here, and the places of those records."""
        places = np.searchsorted(self.players, players).clip(max=len(self.players) - 1)
        is_here = self.players[places] == players
        return is_here, places[is_here]


class PlayerStates:
    """Stores each player's traits and memory, for one tournament or for many.

    For many, give a seed for each and the number of `players` in one. The players of each
    tournament are then numbered after those of the one before.
    """

    def __init__(
        self, seed: int | Sequence[int], model: "mesa.Model | None" = None, players: int = 0
    ) -> None:
        self._seeds, self._size = np.array(seed, np.int64, ndmin=1), players or 2**62
        self._model = model
        self._players: dict[str, dict[int, Player]] = {}  # by the kind's label
        self._packed: dict[str, _Packed] = {}
        self._given: dict[str, dict[int, Mapping[str, float]]] = {}
        self._inherited: PlayerStates | None = None

    def afresh(self) -> "PlayerStates":
        """Returns the same players and traits, with only the memory that they began with."""
        fresh = PlayerStates(self._seeds.tolist(), self._model, self._size)
        fresh._given = {label: dict(given) for label, given in self._given.items()}
        fresh._inherited = self._inherited
        return fresh

    def inheriting(self) -> "PlayerStates":
        """Returns a copy that inherits these memories. Do not use the original afterwards."""
        inheriting = self.afresh()
        inheriting._inherited = self
        return inheriting

    def players_in(self, matches: Records, chosen: Ints) -> Ints:
        """Returns each chosen match's two players. All tournaments have equally many matches."""
        tournaments = chosen // max(len(matches) // len(self._seeds), 1)
        return np.asarray(matches["players"][chosen] + (tournaments * self._size)[:, None])

    def traits(self, kind: Kind, players: Ints) -> Traits:
        """Returns these players' traits. Each has a random stream, and so is always the same."""
        tournaments, places = np.divmod(np.asarray(players, np.int64), self._size)
        seeds, found = self._seeds[tournaments], {}
        for name, trait in kind.traits.items():
            part = _FIRST_TRAIT + 2 * zlib.crc32(name.encode()) + (kind.game is None)
            values = found[name] = draw_each(trait, seeds, part, places)
            if not trait.is_checked and len(values):
                title, annotation = (
                    f"{kind.label.partition(':')[0]}: {name}" if kind.game else name,
                    parameters_of(kind.agent)[name].annotation,
                )
                for end in (values.min(), values.max()):
                    trait.checked_draw(title, end.item(), annotation)
        if given := self._given.get(kind.label):
            for index, player in enumerate(players.tolist()):
                for name, value in given.get(player, {}).items():
                    found[name][index] = value
        return found

    def give(self, player: int, kind: Kind, traits: Mapping[str, float]) -> None:
        """Replaces a player's drawn traits. A class is made anew with them, and so forgets."""
        self._given.setdefault(kind.label, {})[player] = dict(traits)
        self._drop_packed(player, kind.label)
        if made := self._players.get(kind.label, {}).get(player):
            replace_memory(made, memory_of(self._make(player, kind, in_model=False)))

    def check_traits(self, lineup: Lineup, own: int, players: Ints) -> None:
        """Refuses a draw that its parameter cannot take, before any of these players plays."""
        for kind in lineup.traits_of(own):
            if not all(trait.is_checked for trait in kind.traits.values()):
                self.traits(kind, players)

    def kind_of(self, player: int, kind: Kind) -> Kind:
        """Returns the kind with this player's traits as its parameters."""
        if not kind.traits:
            return kind
        traits = self.traits(kind, np.array([player]))
        return kind.having({name: values.item() for name, values in traits.items()})

    def trait_columns(self, lineup: Lineup, players: Ints, own_kinds: Ints) -> dict[str, Floats]:
        """Returns a column for each trait of these players, with NaN for those who lack it."""
        columns: dict[str, Floats] = {}
        for own in range(len(lineup.kinds)):
            for kind in lineup.traits_of(own):
                rows = np.flatnonzero(own_kinds == own)
                for name, values in self.traits(kind, players[rows]).items():
                    columns.setdefault(name, np.full(len(own_kinds), np.nan))[rows] = values
        return columns

    def of(self, player: int, kind: Kind, in_model: bool = False) -> "Player":
        """Returns a player's object, making it on first use. With `in_model` it joins the model."""
        made = self._players.setdefault(kind.label, {})
        if player not in made:
            made[player] = self._make(player, kind, in_model)
            if self._inherited:
                ancestor = self._inherited.of(player, kind)
                same = {id(self.model): self.model, id(ancestor): made[player]}
                replace_memory(made[player], deepcopy(memory_of(ancestor), same))
            if packed := self._packed.get(kind.label):
                places = packed.find(np.array([player]))[1]
                packed.layout.unpack(packed.records[places], [made[player]] * len(places))
        return made[player]

    def forget(self, player: int) -> None:
        """Drops a player's memories. It is made anew if it is asked for again."""
        for made in self._players.values():
            made.pop(player, None)
        for label in list(self._packed):
            self._drop_packed(player, label)

    def packed_memories(self, kind: Kind, layout: Layout, players: Ints) -> tuple[Records, Bools]:
        """Returns each player's memory as a record, and whether it has one. Raises `Misfit`."""
        for player in players.tolist() if self._inherited else ():
            self.of(player, kind)
        records, is_known = np.zeros(len(players), layout.dtype), np.zeros(len(players), bool)
        if packed := self._packed.get(kind.label):
            is_known, places = packed.find(players)
            records[is_known] = packed.records[places]
        is_made, objects = self._objects(kind, players)
        if objects:
            records[is_made] = layout.pack(objects)
        return records, is_known | is_made

    def store_packed(self, kind: Kind, layout: Layout, players: Ints, records: Records) -> None:
        """Stores the memories that compiled play has left in these records."""
        is_made, objects = self._objects(kind, players)
        layout.unpack(records[is_made], objects)
        players, records = players[~is_made], records[~is_made]
        if packed := self._packed.get(kind.label):
            is_known, places = packed.find(players)
            packed.records[places] = records[is_known]
            if is_known.all():
                return
            players = np.concatenate([packed.players, players[~is_known]])
            records = np.concatenate([packed.records, records[~is_known]], dtype=layout.dtype)
        if len(players):
            order = np.argsort(players, kind="stable")
            self._packed[kind.label] = _Packed(layout, players[order], records[order])

    @property
    def model(self) -> "mesa.Model":
        """The players' model. Those of a duel get an empty one."""
        if self._model is None:
            import mesa

            self._model = mesa.Model(rng=int(self._seeds[0]) % 2**63)
        return self._model

    def _make(self, player: int, kind: Kind, in_model: bool) -> "Player":
        tournament, place = divmod(player, self._size)
        seed = derive(derive(int(self._seeds[tournament]), _NEW_PLAYERS), place)
        own, stands_in_for = self.kind_of(player, kind), None if in_model else place + 1
        return new_player(kind.agent, self.model, own, seed, None, stands_in_for)

    def _drop_packed(self, player: int, label: str) -> None:
        if packed := self._packed.pop(label, None):
            stays = packed.players != player
            if stays.any():
                self._packed[label] = _Packed(
                    packed.layout, packed.players[stays], packed.records[stays]
                )

    def _objects(self, kind: Kind, players: Ints) -> "tuple[Bools, list[Player]]":
        if not (made := self._players.get(kind.label)):
            return np.zeros(len(players), bool), []
        found = list(map(made.get, players.tolist()))
        is_made = np.array([each is not None for each in found], bool)
        return is_made, [each for each in found if each is not None]
