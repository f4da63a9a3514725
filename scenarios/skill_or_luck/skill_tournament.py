"""Javarone's tournament, ready for `mesa.batch_run` and `SolaraViz`."""

from typing import Any

from pokerlab.abm import Tournament
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Share, checked


class SkillTournament(Tournament):
    """Javarone's model: a hold'em knockout of rational against random players.

    Args:
        players: The size of the field: 4096 by default.
        rational_density: The share of the field that is rational, from 0 to 1: 0.25 by default.
        stack: The chips that each player starts a match with: 10,000 by default.
        blinds: The big blind of each level: "rising" (the default), "constant", or a list.
        tilt: True for the paper's rule, or another rule. By default nobody tilts.
        rng: The seed. Without one, one is drawn and kept as `model.seed`.
        **kwargs: Any other argument of `Tournament` but `game` and `population`, such as `pace`,
            `max_raises` or `reporters`.

    Example:
        >>> model = SkillTournament(players=8, rational_density=0.5, rng=1)
        >>> model.share("rational")
        0.5
        >>> model.run_model()
        >>> model.alive
        1
    """

    _fixed = (*Tournament._fixed, "rational_density")

    def __init__(
        self,
        players: int = 4096,
        rational_density: float = 0.25,
        stack: int = 10_000,
        blinds: object = "rising",
        tilt: object = False,
        rng: object = None,
        **kwargs: Any,
    ) -> None:
        if fixed := {"game", "population"} & set(kwargs):
            raise InputError(
                f"SkillTournament has a fixed {min(fixed)}. Use pokerlab.abm.Tournament."
            )
        self.rational_density: float = checked("rational_density", rational_density, Share)
        super().__init__(
            population={"rational": self.rational_density, "random": "rest"},
            players=players,
            stack=stack,
            blinds=blinds,
            tilt=tilt,
            rng=rng,
            **kwargs,
        )
