"""What pokerlab's Mesa models share: one whole-number seed, and no leak."""

import numbers
from collections.abc import Callable, Mapping
from typing import Any

import mesa
import numpy as np
import pandas as pd

from pokerlab.abm.compiling.stream import new_seed
from pokerlab.abm.values.errors import InputError, unknown
from pokerlab.abm.values.reading import Seed, checked


class SeededModel(mesa.Model):
    """`model.seed`, given as `rng`, makes the same run again.

    `seed` is another word for `rng`. Mesa 3.5's `batch_run` overwrites an `rng` among its
    parameters, and 3.3's has no argument for seeds, but a parameter `seed` works on both. That
    holds only while subclasses take it through `**kwargs`, and not by name. (SolaraViz insists
    on that very name.)
    """

    datacollector: mesa.DataCollector

    def __init__(self, rng: object, settings: dict[str, Any]) -> None:
        if type(settings.get("scenario")).__module__.startswith("mesa."):
            del settings["scenario"]  # Mesa 3.5's SolaraViz adds an empty one at each reset.
        seed = settings.pop("seed", None)
        if seed is not None and rng is not None:
            raise InputError("Give the seed once: as rng or as seed, not as both.")
        self.seed: int = _whole_seed(rng if seed is None else seed)
        super().__init__(rng=self.seed)

    def _agents_are_made(self) -> None:
        """Mesa 3.3 would keep every model alive for ever, in its table of agents' ids."""
        getattr(mesa.Agent, "_ids", {}).pop(self, None)


class Collector(mesa.DataCollector):
    """A data collector whose tables are made from the model's arrays when they are asked for."""

    def __init__(
        self, reporters: Mapping[str, Any], tables: Mapping[str, Callable[[], pd.DataFrame]]
    ) -> None:
        super().__init__(model_reporters=dict(reporters))  # type: ignore[no-untyped-call]
        self._makers = tables
        self._validated = True  # Mesa would call each reporter twice, and wrap its errors.

    def get_model_vars_dataframe(self) -> pd.DataFrame:
        """Keeps None in a column of text, which pandas 3 would turn into NaN."""
        table = pd.DataFrame(self.model_vars)
        for name, values in self.model_vars.items():
            if set(map(type, values)) == {str, type(None)}:
                table[name] = pd.Series(values, dtype=object)
        return table

    def get_table_dataframe(self, table_name: str) -> pd.DataFrame:
        if table_name not in self._makers:
            raise unknown("table", table_name, self._makers)
        return self._makers[table_name]()


def _whole_seed(rng: object) -> int:
    if rng is None:
        return new_seed()
    if isinstance(rng, np.random.Generator | np.random.BitGenerator | np.random.SeedSequence):
        return int(np.random.default_rng(rng).integers(2**48))
    seed: int = checked("seed", int(rng) if isinstance(rng, numbers.Integral) else rng, Seed)
    return seed
