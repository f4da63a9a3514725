"""The settings of a command that plays agents against each other, as a form."""

import json
import shlex
from typing import ClassVar, Generic

from pokerlab.abm.engine import Lineup, MatchSetup
from pokerlab.abm.values.reading import Seed, checked
from pokerlab.dashboards.state.drafts import T, Values
from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.library import Library
from pokerlab.dashboards.state.match_form import MatchDraft
from pokerlab.scenarios.experiment.keys import flattened, typed


class CommandDraft(MatchDraft[Lineup], Generic[T]):
    """Holds the form of a command, such as `pokerlab league`. `T` is that command's result."""

    name: ClassVar[str]
    argument: ClassVar[str]  # the key whose value follows the name
    options: ClassVar[tuple[str, ...]]  # the keys that have one. All others are the match's.

    def __init__(self, library: Library) -> None:
        self.library = library
        super().__init__(self.completed({}))

    @staticmethod
    def play(values: Values, job: Job[T]) -> T:
        raise NotImplementedError

    def lineup_of(self, values: Values, entrants: list[str]) -> Lineup:
        checked("seed", values["seed"], Seed)
        return Lineup(MatchSetup(**self._settings(values)), entrants)

    def command(self) -> str:
        """Returns the command line that gives the same result as the page."""
        values, given = self.values, self.values[self.argument]
        words = ["pokerlab", self.name, *(given if isinstance(given, list) else [given])]
        words += [f"--{name}={values[name]}" for name in self.options]
        for name, value in flattened(self._settings(values)).items():
            is_plain = isinstance(value, str) and typed(value) == value
            words += ["--set", f"{name}={value if is_plain else json.dumps(value)}"]
        return shlex.join(words) + "\n"

    def _settings(self, values: Values) -> Values:
        return {k: v for k, v in values.items() if k not in (self.argument, *self.options)}
