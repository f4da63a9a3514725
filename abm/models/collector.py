"""Mesa's data collector, with the model's own tables and one row for each step."""

from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from typing import Any, Self

import mesa
import pandas as pd

from pokerlab.abm.models.reporters import FINISHED, Reporter, refuse_taken
from pokerlab.abm.values.errors import InputError, unknown
from pokerlab.abm.values.reading import items

# The arguments of a model that go to its collector as they would to Mesa's.
COLLECTOR_KEYS = ("agent_reporters", "agenttype_reporters", "tables")

Makers = Mapping[str, Callable[[], pd.DataFrame]]


class Collector(mesa.DataCollector):
    """A `DataCollector` that makes the tables in `makers` only when they are asked for."""

    _makers: Makers
    _agent_records: dict[float, object]
    _steps: list[int]  # the model's step at each row

    @classmethod
    def of(
        cls, model: mesa.Model, columns: Mapping[str, object], makers: Makers, **given: Any
    ) -> Self:
        """Makes a model's collector. `given` has the user's values for any of `COLLECTOR_KEYS`."""
        if isinstance(given.get("agent_reporters"), str | list | tuple):
            given["agent_reporters"] = _attributes(given["agent_reporters"], model.agents)
        for name, value in given.items():
            if not isinstance(value, Mapping | None):
                raise InputError(
                    f"{name} = {value!r}: it should be a dictionary, as for Mesa's DataCollector. "
                    "For batch_run, which sweeps a dictionary, put it in a list."
                )
        if taken := set(given.get("tables") or ()) & set(makers):
            raise InputError(f"There is already a table {min(taken)!r}. Give yours another name.")
        collector = cls.around(mesa.DataCollector(dict(columns), **given), makers)
        collector._validated = True  # Mesa would call each reporter twice, and wrap its errors.
        return collector

    @classmethod
    def around(cls, plain: mesa.DataCollector, makers: Makers) -> Self:
        """Wraps a plain Mesa collector. The two share their data, so either can be read."""
        collector = cls.__new__(cls)
        collector.__dict__ = vars(plain)
        collector._makers, collector._steps = makers, []
        return collector

    def collect(self, model: mesa.Model) -> None:
        """Adds the step's row, or replaces it, since `batch_run` expects one row for a step."""
        times = getattr(self, "_collection_steps", None)
        if self._steps[-1:] == [model.steps]:
            for values in (self._steps, times or [], *self.model_vars.values()):
                del values[-1:]
        by_row, self._agent_records = self._agent_records, {}
        try:
            super().collect(model)  # type: ignore[no-untyped-call]
        finally:
            new, self._agent_records = self._agent_records, by_row
        # Mesa 3.3 has no `times`, and its batch_run looks agents up by the number of the row.
        for time, records in new.items():
            by_row[len(self._steps) if times is None else time] = records
        self._steps.append(model.steps)

    def end_step(self, model: mesa.Model) -> None:
        """Collects if the step has no row yet, and otherwise updates the row's `finished`."""
        if self._steps[-1:] != [model.steps]:
            self.collect(model)
        elif self.model_reporters.get(FINISHED) is is_finished:
            self.model_vars[FINISHED][-1] = is_finished(model)

    def _record_agents(self, model: mesa.Model) -> list[tuple[object, ...]]:
        """Returns a row for each agent, with None for an attribute that only other agents have."""
        now, reporters = getattr(model, "time", model.steps), self.agent_reporters.values()
        agents = list(model.agents)
        columns = [_reported(reporter, agents) for reporter in reporters]
        return [(now, each.unique_id, *row) for each, *row in zip(agents, *columns, strict=True)]

    def _record_agenttype(self, model: mesa.Model, agent_type: type) -> list[tuple[object, ...]]:
        rows = super()._record_agenttype(model, agent_type)  # type: ignore[no-untyped-call]
        return [tuple(map(_copied, row)) for row in rows]

    def add_column(self, name: str, reporter: Reporter, earlier: Callable[[int], object]) -> None:
        """Adds a column in the middle of a run. `earlier` gives its value at each past step."""
        refuse_taken(name, self.model_vars)
        self.model_reporters[name] = reporter
        self.model_vars[name] = list(map(earlier, self._steps))

    def get_model_vars_dataframe(self) -> pd.DataFrame:
        """Keeps None in a column of text, which pandas 3 would turn into NaN."""
        table = pd.DataFrame(self.model_vars)
        for name, values in self.model_vars.items():
            if set(map(type, values)) == {str, type(None)}:
                table[name] = pd.Series(values, dtype=object)
        return table

    def get_table_dataframe(self, table_name: str) -> pd.DataFrame:
        if table_name in self.tables:
            return pd.DataFrame(self.tables[table_name])
        if table_name not in self._makers:
            raise unknown("table", table_name, [*self._makers, *self.tables])
        return self._makers[table_name]()


def is_finished(model: mesa.Model) -> bool:
    return not model.running


def _reported(reporter: Callable[[mesa.Agent], object], agents: list[mesa.Agent]) -> list[object]:
    """Returns the reporter's value for each agent, or None for an agent that lacks it.

    If every agent lacks it, the reporter has a mistake, and its error is raised.
    """
    values: list[object] = []
    lacking: list[AttributeError] = []
    for agent in agents:
        try:
            values.append(_copied(reporter(agent)))
        except AttributeError as error:
            cause = error.__cause__ or error  # Mesa 3.5 wraps the error of an attribute's name.
            if getattr(cause, "obj", None) is not agent:
                raise
            values.append(None)
            lacking.append(error)
    if lacking and len(lacking) == len(agents):
        raise lacking[0]
    return values


def _copied(value: object) -> object:
    """Copies a value that may change later, since Mesa 3.3 does not. Agents are not copied."""
    if type(value) in (list, tuple, set):
        return type(value)(map(_copied, value))  # type: ignore[call-arg, call-overload]
    if type(value) is dict:
        return {name: _copied(each) for name, each in value.items()}
    is_lasting = isinstance(value, str | int | float | mesa.Agent | mesa.Model | None)
    return value if is_lasting else deepcopy(value)


def _attributes(names: object, agents: Iterable[mesa.Agent]) -> dict[str, str]:
    """Reads agent reporters from text such as "kind, round=round_reached".

    Text is allowed because `batch_run` would sweep over a dictionary.
    """
    reporters = {}
    for entry in items(names):
        name, _, attribute = (part.strip() for part in str(entry).rpartition("="))
        if not any(hasattr(agent, attribute) for agent in agents):
            raise InputError(
                f"agent_reporters: no agent has an attribute {attribute!r}. For batch_run, which "
                "sweeps a dictionary, put it in a list."
            )
        reporters[name or attribute] = attribute
    return reporters
