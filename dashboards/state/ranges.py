"""Ranges as people type them: `1-10`, `500..5000` or `0 to 1 by 0.25`."""

import math
import re
from fractions import Fraction
from typing import Any

from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Exact, checked

_NUMBER = r"(-?(?:\d+(?:[./]\d+)?|\.\d+)(?:e-?\d{1,2})?)"
_RANGE = re.compile(rf"{_NUMBER} *(?:\.\.\.?|[-–…]|to) *{_NUMBER}(?: *(?:by|step) *{_NUMBER})?")
_MOST_WHOLE_STEPS, _MOST_ROUND_STEPS = 20, 10


def values_in(item: Any, most: int) -> list[Any]:
    """Returns the numbers of a range, or else the item alone. A range may have `most` numbers.

    Without a step it has its two ends, and the whole or round numbers between them.
    """
    if not (found := isinstance(item, str) and _RANGE.fullmatch(item.strip().lower())):
        return [item]
    low, high = (checked("range", each, Exact) for each in found.group(1, 2))
    step = checked("range", found[3], Exact) if found[3] else None
    if high <= low or (step is not None and step <= 0):
        raise InputError(f"{item}: a range goes upwards, as in 1 to 9 by 2.")
    if step is None:
        step = _round_step(low, high)
        between = range(math.floor(low / step) + 1, math.ceil(high / step))
        numbers = [low, *(step * n for n in between), high]
    elif (count := (high - low) // step + 1) <= most:
        numbers = [low + step * n for n in range(count)]
    else:
        raise InputError(f"{item} has {count:,} values, and the page takes {most:,}.")
    return [int(each) if each.denominator == 1 else float(each) for each in numbers]


def _round_step(low: Fraction, high: Fraction) -> Fraction:
    are_whole = low.denominator == high.denominator == 1 and not (low == 0 and high == 1)
    if are_whole and high - low <= _MOST_WHOLE_STEPS:
        return Fraction(1)
    least = (high - low) / _MOST_ROUND_STEPS
    unit = Fraction(10) ** math.floor(math.log10(least))
    return next(unit * each for each in (1, 2, 5, 10) if unit * each >= least)
