"""Every equilibrium of any deck and any stakes, exactly.

The equilibria are the solutions of a linear program, and docs/theory.md solves it by hand. Each
one is a walk `u` with a step for each card, where betting card i gains `u[i - 1] + u[i]` antes.
A fold steps down by 1, a sure bet steps up by `rise`, and a mixed card turns `u` into `-u`. Only
a few shapes of walk can be equilibria, and each leaves one unknown: its start.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from pokerlab.abm.simplest.game import Simplest
from pokerlab.abm.simplest.theory.payoffs import prospects_against
from pokerlab.abm.simplest.theory.responses import best_response
from pokerlab.abm.simplest.theory.strategies import ALWAYS, NEVER, Vector

HALF = Fraction(1, 2)


class Equilibrium(NamedTuple):
    """Each card's probability of betting in one equilibrium, and its range over them all."""

    probabilities: Vector
    lowest: Vector
    highest: Vector
    ends: tuple[Vector, Vector]  # The equilibria are these two and all their mixtures.

    @property
    def is_unique(self) -> bool:
        return self.lowest == self.highest


class Shape(NamedTuple):
    """How many cards are played in each way, from the lowest card up."""

    bluffs: int  # mixed
    folds: int
    borderline: int  # mixed: one card or none
    bets: int


@lru_cache(maxsize=16)
def equilibrium(game: Simplest) -> Equilibrium:
    """Finds the equilibria, and picks the one that bets the top card and starts nearest 0.

    That one bluffs its low cards most evenly, and at the paper's stakes it is the closed form.
    """
    rise = 1 + game.bet / game.ante
    spans = [
        (*span, shape) for shape in _shapes(game.cards, rise) if (span := _starts(shape, rise))
    ]
    # The equilibria form a line segment, so its two ends give every card's range.
    first = min((low, shape) for low, _, shape in spans)
    last = max((high, shape) for _, high, shape in spans)
    evenest = min(
        ((max(low, min(high, Fraction())), shape) for low, high, shape in spans),
        key=lambda walk: abs(walk[0]),
    )
    ends = _vector(*first, rise), _vector(*last, rise)
    chosen = (*_vector(*evenest, rise)[:-1], ALWAYS)
    for vector in (chosen, *ends):
        if best_response(prospects_against(vector, game)).value != 0:
            raise ArithmeticError(f"The equilibrium that was found for {game!r} can be exploited.")
    return Equilibrium(chosen, tuple(map(min, *ends)), tuple(map(max, *ends)), ends)


def _shapes(cards: int, rise: Fraction) -> Iterator[Shape]:
    """Yields at most twenty shapes, whatever the deck, which cover all the equilibria."""
    about = math.floor((cards - 1) / rise)
    for bets, borderline in product((about, about + 1), (0, 1)):
        rest = cards - bets - borderline
        depth = math.floor(abs(cards - 1 - bets * rise))
        for folds in {rest, rest - 1, *range(depth - 1, depth + 2)}:
            if 0 <= folds <= rest:
                yield Shape(rest - folds, folds, borderline, bets)


def _starts(shape: Shape, rise: Fraction) -> tuple[Fraction, Fraction] | None:
    """Returns the least and the greatest start that make a walk of this shape an equilibrium."""
    floors: list[Fraction] = []
    ceilings: list[Fraction] = []
    sign, offset = 1, 0  # The walk now stands at sign * start + offset.

    def at_least(height: Fraction) -> None:
        (floors if sign > 0 else ceilings).append(sign * (height - offset))

    def at_most(height: Fraction) -> None:
        (ceilings if sign > 0 else floors).append(sign * (height - offset))

    # Two mixed cards bring the walk back to where it was, so more of them add no condition.
    for _ in range(min(shape.bluffs, 2 + shape.bluffs % 2)):
        at_least(-rise / 2)
        at_most(HALF)
        sign = -sign
    if shape.folds:
        at_most(HALF)
        offset -= shape.folds
    if shape.borderline:
        at_least(-rise / 2)
        at_most(HALF)
        sign, offset = -sign, -offset
    if shape.bets:
        at_least(-rise / 2)

    # The walk's two ends must add up to cards - 1. That fixes the start, unless the start cancels.
    missing = sum(shape) - 1 - offset - shape.bets * rise
    if sign > 0:
        floors.append(missing / 2)
        ceilings.append(missing / 2)
    elif missing:
        return None
    return (max(floors), min(ceilings)) if max(floors) <= min(ceilings) else None


def _vector(start: Fraction, shape: Shape, rise: Fraction) -> Vector:
    def mixed(height: Fraction) -> Fraction:
        return (1 - 2 * height) / (1 + rise)

    bluffs = ((mixed(start), mixed(-start)) * shape.bluffs)[: shape.bluffs]
    borderline = mixed((-start if shape.bluffs % 2 else start) - shape.folds)
    return (
        bluffs + (NEVER,) * shape.folds + (borderline,) * shape.borderline + (ALWAYS,) * shape.bets
    )
