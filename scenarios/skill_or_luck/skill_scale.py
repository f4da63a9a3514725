"""Sets any game beside the paper's poker."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pokerlab.scenarios.measures.skill_index import TitleCurve, exact_curve
from pokerlab.scenarios.measures.statistics import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STACK = 500  # as in Javarone's Figure 5


def beside_poker(
    games: Sequence[tuple[str, Estimate | TitleCurve]],
    players: int,
    seed: int | None = None,
    workers: int | None = None,
) -> "Figure":
    """Draws some games beside the paper's poker.

    A game is a label with either a curve or the chance that its better kind wins a match.

    Poker's two curves come from duels, which are played now, by default with the seed 1.
    """
    from pokerlab.scenarios.figures.skill import skill_curves
    from pokerlab.scenarios.skill_or_luck.prediction import predict

    seed = 1 if seed is None else seed
    calm, tilted = (
        predict(players=players, stack=_STACK, tilt=tilt, seed=seed, workers=workers)
        for tilt in (False, True)
    )
    poker = [
        ("poker without tilt", calm.curve),
        ("poker with tilt", tilted.curve),
    ]
    curves = [
        (name, exact_curve(each, players) if isinstance(each, Estimate) else each)
        for name, each in games
    ]
    note = f"95% bands. Poker is rational against random, stack {_STACK}, seed {calm.duel.seed}"
    return skill_curves(curves, poker, players, note)
