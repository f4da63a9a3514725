"""What pokerlab's Mesa models share: one seed, a collector, copies, and no ignored write."""

import numbers
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from typing import Any, ClassVar, Self

import mesa
import numpy as np

from pokerlab.abm.compiling.stream import new_seed
from pokerlab.abm.models.arguments import one_seed, take_mesa_arguments
from pokerlab.abm.models.collector import COLLECTOR_KEYS, Collector, Makers, is_finished
from pokerlab.abm.models.copying import reduced
from pokerlab.abm.models.interrupts import holding_interrupts
from pokerlab.abm.models.reporters import FINISHED, read_reporters
from pokerlab.abm.rules.game import Game
from pokerlab.abm.rules.player import Player
from pokerlab.abm.values.display import facts_html
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Seed, Settings, checked

_ANOTHER_NAME = "If you meant an attribute of your own, give it another name."


class SeededModel(mesa.Model):
    """The base of every pokerlab model. `model.seed`, given as `rng` or `seed`, repeats the run.

    A subclass checks its `setup`, calls `_admit` before it makes players, and ends its `__init__`
    with `_start_collecting`. Ctrl-C waits for the end of a step. A step that has not collected its
    row is collected afterwards. There is no row for the start, because Mesa 3.3's `batch_run` would
    then miss the last one.
    """

    setup: Settings
    game: Game
    kinds: list[str]
    datacollector: mesa.DataCollector

    _player_types: ClassVar[tuple[type, ...]] = (Player,)  # Only the model makes these.
    _no_newcomers: ClassVar[str]  # the error's text if a user makes a player
    _fixed: ClassVar[tuple[str, ...]] = ()  # what cannot be written, besides the keys

    _given_keys: set[str]  # the arguments that reached pokerlab's own classes
    _inits_under_way = _steps_begun = 0
    _has_begun_init = False
    _stopped_by = ""  # what ended a step halfway
    _has_lost_players = False  # It was stopped, and then a player that it needs was removed.
    _unwritable: frozenset[str] = frozenset()

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        take_mesa_arguments(cls)

    def __init__(self, rng: object, settings: dict[str, Any]) -> None:
        """Takes the seed and the collector's arguments out of `settings`.

        The argument is called `rng` because SolaraViz requires that name.
        """
        self._has_begun_init = True
        self.seed: int = _whole_seed(one_seed(rng, settings.pop("seed", None)))
        self._collecting = {key: settings.pop(key) for key in COLLECTOR_KEYS if key in settings}
        self._last_id = self._head_count = 0
        self._admitted: Iterator[int] = iter(())
        own = vars(self)
        own["step"] = self._collected_step  # Mesa wraps this one, to count the steps.
        super().__init__(rng=self.seed)
        self._counted_step, own["step"] = own["step"], self._whole_step

    def _start_collecting(
        self, columns: Mapping[str, object], reporters: object, tables: Makers
    ) -> None:
        """Starts the collector, and fixes the settings."""
        columns = {**columns, FINISHED: is_finished, **read_reporters(reporters, taken=columns)}
        self.datacollector = self._collector = Collector.of(
            self, columns, tables, **self._collecting
        )
        keys = [*type(self.setup).model_fields, *type(self.game).model_fields, *COLLECTOR_KEYS]
        others = ["setup", "game", "kinds", "seed", "steps", "reporters", "scenario"]
        self._unwritable = frozenset([*keys, *others, *self._fixed, "datacollector"])

    def _add_share(
        self, kind: str, share: Callable[..., float], earlier: Callable[[int], float]
    ) -> None:
        """Gives a new kind its column. `share` takes the model and the `kind`."""
        self._collector.add_column(f"{kind}_share", partial(share, kind=kind), earlier)
        vars(self)["kinds"] = [*self.kinds, kind]

    # Steps

    def run_model(self) -> None:
        """Steps to the end. After Ctrl-C, call it again to go on as if nothing had happened."""
        with holding_interrupts("this step") as hold:
            while self.running and not hold.is_asked:
                self.step()

    def _whole_step(self, *args: object, **kwargs: object) -> None:
        """Replaces `step`, so that each step is either finished or marked as broken off."""
        with self._finishing():
            self._counted_step(*args, **kwargs)

    def _advance_time(self, until: float) -> None:
        """Protects each step of Mesa 3.5's `run_for` and `run_until`, which bypass `step`."""
        while True:
            with self._finishing():
                now: float = getattr(self, "time", until)
                super()._advance_time(min(until, now + 1))  # type: ignore[misc]
            if until <= now + 1:
                return

    @contextmanager
    def _finishing(self) -> Iterator[None]:
        """Makes Ctrl-C wait for the step in the block. If the step raises, no more can follow."""
        if self._stopped_by:
            raise InputError(
                f"Step {self._steps_begun} was stopped halfway by {self._stopped_by}, so the run "
                f"cannot go on. Make the model again: rng={self.seed} gives the same run."
            )
        if self.running:
            self._notice_removals()
        with holding_interrupts("this step"):
            try:
                yield
            except BaseException as error:
                self._stopped_by = type(error).__name__
                raise

    def _collected_step(self, *args: object, **kwargs: object) -> None:
        if not self.running:
            return
        self._steps_begun += 1
        self._before_step()
        type(self).step(self, *args, **kwargs)
        if isinstance(self.datacollector, Collector):
            self.datacollector.end_step(self)

    def _before_step(self) -> None:
        """Runs before each `step`, also before that of a user's subclass."""

    # Agents

    def _admit(self, count: int) -> None:
        """Allows `count` players to be made, and reserves the next `unique_id`s for them."""
        self._admitted = iter(range(self._last_id + 1, self._last_id + 1 + count))
        self._last_id += count

    def register_agent(self, agent: mesa.Agent) -> None:
        # Mesa 3.3 counts in a table that would keep every model alive, and that no copy is in.
        getattr(mesa.Agent, "_ids", {}).pop(self, None)
        own = vars(self)  # Quicker than `__setattr__`, for thousands of players.
        if not isinstance(agent, self._player_types):
            number = own["_last_id"] = self._last_id + 1
        elif not (number := next(self._admitted, 0)):
            raise InputError(f"A new {type(agent).__name__} cannot join. {self._no_newcomers}")
        super().register_agent(agent)  # type: ignore[no-untyped-call]
        vars(agent)["unique_id"] = number
        own["_head_count"] += 1

    def deregister_agent(self, agent: mesa.Agent) -> None:
        if isinstance(agent, self._player_types):
            agent = self._remove_player(agent)
        super().deregister_agent(agent)  # type: ignore[no-untyped-call]
        self._head_count -= 1

    def remove_all_agents(self) -> None:
        if self.running:
            raise InputError("A running model needs its players. Set running to False first.")
        super().remove_all_agents()  # type: ignore[no-untyped-call]

    def _remove_player(self, player: Any) -> mesa.Agent:
        """Takes a player out of the run, or refuses. Returns the agent to take out of Mesa."""
        raise NotImplementedError

    def _assign(self, player: Any, agent: object) -> None:
        """Gives a player another agent. It is called when its kind or strategy is written."""
        raise NotImplementedError

    @property
    def _is_over(self) -> bool:
        raise NotImplementedError

    def _refuse_if_over(self) -> None:
        if self._is_over:
            raise InputError(
                "The run is over, so no hand is left to play otherwise. To ask what if, change a "
                "copy.deepcopy(model) that you took earlier."
            )

    def _notice_removals(self) -> None:
        """Completes each `model.agents.remove(player)`, of which Mesa tells the model nothing."""
        if self._has_lost_players:
            raise InputError("This model's players were removed, so it cannot run again.")
        if len(self.agents) != self._head_count:
            known = [agent for agents in self.agents_by_type.values() for agent in agents]
            missing = [agent for agent in known if agent not in self.agents]
            for agent in missing:
                self.agents.add(agent)
            for agent in missing:
                agent.remove()

    # Writes

    def __setattr__(self, name: str, value: object) -> None:
        if name in self._unwritable:
            value = self._checked_write(name, value)
        elif isinstance(own := getattr(type(self), name, None), property) and not own.fset:
            raise AttributeError(
                f"A model's {name} cannot be written: the model works it out. {_ANOTHER_NAME}"
            )
        super().__setattr__(name, value)

    def _checked_write(self, name: str, value: object) -> object:
        """Returns the value to store in an attribute that the model owns, or refuses the write."""
        if name == "datacollector":
            makers = self._collector._makers
            return Collector.around(value, makers) if type(value) is mesa.DataCollector else value
        if name == "steps" and value == self.steps + 1:  # This is Mesa counting a step.
            return value
        if self._inits_under_way:
            if name == "seed" and value in (None, self.seed):
                return self.seed
            if name == "scenario" or self._is_harmless(name, value):
                return value
        raise AttributeError(
            f"A model's {name} cannot be written: it is fixed when the model is made. Make a new "
            f"{type(self).__name__}, and give it what you want as arguments. {_ANOTHER_NAME}"
        )

    def _is_harmless(self, name: str, value: object) -> bool:
        """Whether a subclass is only keeping its argument, or has its own use for the name."""
        if name in vars(self):
            return bool(vars(self)[name] is value or vars(self)[name] == value)
        try:
            same = {key: each for key, each in self.setup if key != "game"} | dict(self.game)
            if "game" in type(self.setup).model_fields:
                same["game"] = type(self.game)
            return type(self.setup)(**same | {name: value}) == self.setup
        except InputError:
            self._unwritable -= {name}
            return True

    def reset_randomizer(self, seed: int | None = None) -> None:
        raise InputError(
            "The run does not draw from model.random. For other luck, make a new model with "
            "another rng. To seed your own draws, call model.random.seed()."
        )

    # Copies

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        """Returns a copy that shares users' functions and classes, and so compiles nothing."""
        twin = memo[id(self)] = type(self).__new__(type(self))
        vars(twin).update(deepcopy(vars(self), memo))
        return twin

    def __copy__(self) -> Self:
        """Returns a deep copy, since stepping a shallow one would step the original."""
        return deepcopy(self)

    def __reduce_ex__(self, protocol: object) -> tuple[object, ...]:
        return reduced(self)

    # Displays

    def _progress(self) -> str:
        """Says in a few words where the run stands."""
        raise NotImplementedError

    def _facts(self) -> dict[str, object]:
        raise NotImplementedError

    def __repr__(self) -> str:
        if not self._unwritable:  # Mesa's log asks before the model is made.
            return super().__repr__()
        return f"<{type(self).__name__} with rng={self.seed}: {self._progress()}>"

    def _repr_html_(self) -> str:
        facts = self._facts() | {"seed": self.seed}
        return facts_html(f"{type(self).__name__}: {self._progress()}", facts)


def _whole_seed(rng: object) -> int:
    if rng is None:
        return new_seed()
    if isinstance(rng, np.random.Generator | np.random.BitGenerator | np.random.SeedSequence):
        return int(np.random.default_rng(rng).integers(2**48))
    seed: int = checked("seed", int(rng) if isinstance(rng, numbers.Integral) else rng, Seed)
    return seed
