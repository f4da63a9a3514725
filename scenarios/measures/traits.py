"""How far players got, by the value of one of their traits."""

import numpy as np
import pandas as pd

from pokerlab.abm.values.errors import InputError, unknown
from pokerlab.scenarios.measures.statistics import clipped, mean_of

_GROUPS = 8


def by_trait(players: pd.DataFrame, trait: str, outcome: str = "round_reached") -> pd.DataFrame:
    """Groups each kind's players by a trait, and returns each group's mean trait and `outcome`.

    A trait with few values has a group for each, and another has groups of equal size. The interval
    takes the players as independent. One's gain is another's loss, so it errs on the wide side.
    """
    numbers = [str(name) for name in players.select_dtypes(["number", "bool"])]
    for what, name in (("trait", trait), ("column", outcome)):
        if name not in numbers:
            raise unknown(what, name, [each for each in numbers if each != "player"])
    if (players := players.dropna(subset=[trait, outcome])).empty:
        raise InputError(f"No player has the trait {trait}.")
    rows = []
    for kind, own in players.groupby("starting_kind", sort=False):
        values = own[trait].astype(float)
        has_few = values.nunique() <= 2 * _GROUPS
        for _, group in own.groupby(
            values if has_few else pd.qcut(values, _GROUPS, False, duplicates="drop")
        ):
            mean = mean_of(group[outcome].to_numpy(np.float64))
            if players[outcome].dtype.kind == "b":
                mean = clipped(mean, 0, 1)
            elif outcome == "round_reached":
                mean = clipped(mean, 0)
            rows.append((kind, group[trait].mean(), len(group), *mean))
    return pd.DataFrame(rows, columns=["kind", "trait", "players", "value", "low", "high"])
