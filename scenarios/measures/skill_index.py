"""The skill index: one number for a whole curve of the champion's odds against the density."""

import numpy as np

from pokerlab.abm.models.tournament.odds import bracket_odds
from pokerlab.abm.values.arrays import Floats


def index_of(goes_on: float, players: int) -> float:
    """2∫P(ρ)dρ - 1: 0 on the gambling line P = ρ, and 1 on the step of pure skill."""
    densities, odds = curve_of(goes_on, players)
    return float(2 * np.trapezoid(odds, densities) - 1)


def curve_of(goes_on: float, players: int) -> tuple[Floats, Floats]:
    """Densities from 0 to 1, and at each the chance that the kind takes the title."""
    # Every head count in a small field. In a large one they crowd at the ends, where P is steep.
    near_end = np.geomspace(1, players, 150).round()
    grid = np.concatenate([np.linspace(0, players, 257).round(), near_end, players - near_end])
    counts = np.unique(grid).astype(np.int64)
    return counts / players, bracket_odds(goes_on, players, counts)[0]
