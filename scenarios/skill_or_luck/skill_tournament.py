"""Javarone's tournament, ready for `mesa.batch_run` and `SolaraViz`."""

from typing import Any

from pokerlab.abm import Tournament
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Share, checked


class SkillTournament(Tournament):
    """A hold'em knockout of rational against random players.

    It takes every other argument of `Tournament` too, such as `pace`, `max_raises` or `reporters`.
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
