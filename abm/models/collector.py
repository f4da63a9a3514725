"""Mesa's data collector, with the model's own tables and one row for each step."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

import mesa
import pandas as pd

from pokerlab.abm.models.reporters import Reporter, refuse_taken
from pokerlab.abm.values.errors import InputError, unknown
from pokerlab.abm.values.reading import items

# The arguments of a model that go to its collector as they would to Mesa's.
COLLECTOR_KEYS = ("agent_reporters", "agenttype_reporters", "tables")

Makers = Mapping[str, Callable[[], pd.DataFrame]]


class Collector(mesa.DataCollector):
    """The tables in `makers` are made from the model's arrays when they are asked for."""

    _makers: Makers
    _agent_records: dict[float, object]
    _steps: list[int]  # of the model, for each row

    @classmethod
    def of(
        cls, model: mesa.Model, columns: Mapping[str, object], makers: Makers, **given: Any
    ) -> Self:
        """`given` has any of `COLLECTOR_KEYS`."""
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
        """It shares its data with `plain`, so that whoever holds that one sees it too."""
        collector = cls.__new__(cls)
        collector.__dict__ = vars(plain)
        collector._makers, collector._steps = makers, []
        return collector

    def collect(self, model: mesa.Model) -> None:
        """To collect again in one step replaces its row, or `batch_run` would miscount them."""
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

    def add_column(self, name: str, reporter: Reporter, earlier: Callable[[int], object]) -> None:
        """In the middle of a run. `earlier` gives its value at each step that is past."""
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


def _attributes(names: object, agents: Iterable[mesa.Agent]) -> dict[str, str]:
    """Reads "kind, round=round_reached", which `batch_run` takes for one value."""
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
