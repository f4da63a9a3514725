"""The Mesa agent of a player, which is also the base class of agents with a memory."""

import dis
import reprlib
from collections.abc import Callable
from functools import cache
from random import Random
from types import FunctionType
from typing import Any, NoReturn

import mesa
import numpy as np

from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.rules.attributes import Assigned, Bankroll, ModelOwned, set_owned
from pokerlab.abm.rules.game import Game
from pokerlab.abm.rules.hand import GameSpot, SeenHand, SeenMatch
from pokerlab.abm.values.display import facts_html

_IN_STEP = "In a match only a tilt rule changes it. In a model, write it between steps."


class _Strategy(Assigned[Callable[[GameSpot, Stream], int]]):
    """A player's `strategy`. A subclass that plays by it may swap it in the middle of a match."""

    def _rewrite(self, agent: Any, value: object) -> None:
        may_change = getattr(getattr(agent, "model", None), "_may_change", None)
        cls: type = type(agent)
        if not (may_change and may_change(agent)) and _uses(cls, "LOAD", "strategy", "act"):
            set_owned(agent, strategy=value)
        else:
            super()._rewrite(agent, value)


@cache
def _uses(cls: type, how: str, *names: str) -> bool:
    """Says whether a subclass's own methods LOAD or STORE one of these names."""
    return any(
        each.argval in names and each.opname.startswith(how)
        for own in cls.__mro__[: cls.__mro__.index(Player)]
        for method in vars(own).values()
        if isinstance(method, FunctionType)
        for each in dis.get_instructions(method)
    )


class _ReadOnlyTraits(dict[str, float]):
    """A player's traits, as a dictionary that refuses every change."""

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError(
            "A player's traits cannot be written. Give it a kind with the value that you want, as "
            'in player.kind = "rational:call_groups=4".'
        )

    __setitem__ = __delitem__ = __ior__ = update = pop = popitem = clear = setdefault = _refuse

    def __reduce__(self) -> tuple[type, tuple[dict[str, float]]]:
        return dict, (dict(self),)


class Player(mesa.Agent):
    """The Mesa agent that holds a strategy. Writing its `kind` or `strategy` changes its play.

    To give a player a memory, subclass this and write `act`, and perhaps `after_hand` and
    `after_match`. The keyword defaults of `__init__(self, model, ...)` are then its parameters. The
    memory lasts as long as the model. If it is numbers, bools and numpy arrays, it is compiled.

    Args:
        model: The model that it plays in. A model makes its players itself.

    Example:
        >>> from pokerlab.abm import Tournament
        >>> player = Tournament(population="random=1", players=2, rng=1).agents[0]
        >>> player.kind = "rational"
        >>> player.starting_kind, player.kind
        ('random', 'rational')
    """

    game = ModelOwned[Game]("Make a new model with the other game.")
    kind = Assigned[str](_IN_STEP)  # now
    starting_kind = ModelOwned[str]("To change how it plays, write its kind.")
    strategy = _Strategy(_IN_STEP)
    alive = ModelOwned("To take it out, call its remove(). Nobody comes back.", default=True)
    round_reached = ModelOwned("It follows from the player's matches.", default=1)
    unique_id = ModelOwned[int]("The tables know it by that number.")
    bankroll = Bankroll()

    learning = True  # False in a trained agent that is frozen

    _seed = 0
    _in_model = True
    _random: Random | None = None
    _rng: np.random.Generator | None = None

    def __init__(self, model: mesa.Model) -> None:
        if self._in_model:
            super().__init__(model)
        self.model = model

    def act(self, spot: GameSpot, rng: Stream) -> int:
        """Chooses an action. By default the player's strategy does.

        Args:
            spot: What the player sees.
            rng: The random stream of the match.

        Returns:
            An action that is legal in this spot.
        """
        return self.strategy(spot, rng)

    def after_hand(self, hand: SeenHand) -> None:
        """A subclass writes this to learn from each `hand` that it has played."""

    def after_match(self, match: SeenMatch) -> None:
        """A subclass writes this to learn from each `match` that it has played."""

    def step(self) -> None:
        """The model calls this at the start of each of its steps, while the player is in."""

    def __repr__(self) -> str:
        values = vars(self)  # A player that was made by hand may have neither.
        state = "" if self.alive else f", out in round {self.round_reached}"
        return f"<{type(self).__name__} {values.get('unique_id')}: {values.get('kind')}{state}>"

    def _repr_html_(self) -> str:
        names = ("kind", "starting_kind", "alive", "round_reached")
        facts = {name: getattr(self, name, None) for name in names}
        if hasattr(self, "bankroll"):
            facts["bankroll"] = self.bankroll
        for name, value in vars(self).items():
            if name[0] != "_" and name not in ("model", "pos") and name not in vars(Player):
                facts[name] = reprlib.repr(value)
        return facts_html(f"{type(self).__name__} {vars(self).get('unique_id')}", facts)

    @property
    def traits(self) -> dict[str, float]:
        """The parameters that were drawn for this player, by their names."""
        look_up: Any = getattr(self.model, "_traits_of", lambda player: {})
        return vars(self)["traits"] if "traits" in vars(self) else _ReadOnlyTraits(look_up(self))

    @traits.setter
    def traits(self, value: dict[str, float]) -> None:
        cls: type = type(self)
        if not _uses(cls, "STORE_ATTR", "traits"):  # A subclass may have its own of that name.
            _ReadOnlyTraits()._refuse()
        set_owned(self, traits=value)

    @property
    def random(self) -> Random:
        """A `random.Random` that is seeded from the match, so that no other match changes it."""
        if self._random is None:
            self._random = Random(self._seed)
        return self._random

    @property
    def rng(self) -> np.random.Generator:
        """A numpy `Generator` that is seeded from the match, as `random` is."""
        if self._rng is None:
            self._rng = np.random.default_rng(self._seed)
        return self._rng

    def _reseed(self, seed: int) -> None:
        self._seed, self._random, self._rng = seed % 2**64, None, None
