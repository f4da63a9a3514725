from .holdem import push_fold_charts
from .players import trait_effect
from .simplest import (
    betting_set_table,
    cutoff_curves,
    cutoff_heat_map,
    evolution_run,
    strategy_by_card,
)

__all__ = [
    "betting_set_table",
    "cutoff_curves",
    "cutoff_heat_map",
    "evolution_run",
    "push_fold_charts",
    "strategy_by_card",
    "trait_effect",
]
