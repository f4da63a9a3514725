"""What has happened in a run, and the pandas tables of it. Step 0 is the start."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from pokerlab.abm.values.arrays import Bools, Floats, Ints, Objects


class Switches(NamedTuple):
    """The changes of strategy in one step. Each array has an item for each."""

    players: Ints  # by their Mesa `unique_id`
    old_kinds: Objects
    new_kinds: Objects
    mutated: Bools


@dataclass
class History:
    """The record of a run. `counts`, `means` and `switches` have an item for each step."""

    rule: str
    counts: list[Counter[str]] = field(default_factory=list)
    means: list[Floats] = field(default_factory=list)
    switches: list[Switches] = field(default_factory=list)
    # Strategies that a user gave: the step, the player, and its old and new kind.
    interventions: list[tuple[int, int, str, str]] = field(default_factory=list)

    def amend(self, player: int, old_kind: str, new_kind: str, means: Floats) -> None:
        """Adds an intervention to the last step."""
        counts = self.counts[-1]
        counts[old_kind] -= 1
        counts[new_kind] += 1
        if not counts[old_kind]:
            del counts[old_kind]
        self.means[-1] = means
        self.interventions.append((len(self.counts) - 1, player, old_kind, new_kind))

    def share_table(self) -> pd.DataFrame:
        """Returns a row for each step and each strategy that somebody holds in it."""
        rows = [(step, *each) for step, held in enumerate(self.counts) for each in held.items()]
        table = pd.DataFrame(rows, columns=["step", "kind", "players"])
        return table.assign(share=table["players"] / self.counts[0].total())

    def betting_table(self) -> pd.DataFrame:
        means = np.array(self.means)
        steps, places = np.indices(means.shape).reshape(2, -1)
        return pd.DataFrame({"step": steps, "card": places + 1, "probability": means.ravel()})

    def switch_table(self) -> pd.DataFrame:
        by_step = list(self.switches)
        players, old_kinds, new_kinds, mutated = map(np.concatenate, zip(*by_step, strict=True))
        table = pd.DataFrame(
            {
                "step": np.repeat(range(len(by_step)), [len(each.players) for each in by_step]),
                "player": players,
                "old_kind": old_kinds,
                "new_kind": new_kinds,
                "cause": np.where(mutated, "mutation", self.rule),
            }
        )
        if not self.interventions:
            return table
        rows = [(*each, "intervention") for each in self.interventions]
        both = pd.concat([table, pd.DataFrame(rows, columns=table.columns)])
        return both.sort_values("step", kind="stable", ignore_index=True)
