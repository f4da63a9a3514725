"""The seed of each tournament of a sweep. It depends on its place alone, not on who plays it."""

from pokerlab.abm.engine import derive

_MASK = 2**48 - 1  # Short enough for a spreadsheet or a float to hold exactly.


def tournament_seed(seed: int, point: int, tournament: int) -> int:
    """Returns the seed of one run of a sweep.

    The very first run has the sweep's own seed, so a sweep of one run plays as the model with that
    `rng`.
    """
    return derive(derive(seed, point), tournament) & _MASK if point or tournament else seed
