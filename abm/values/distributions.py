"""Distributions as people write them, such as `uniform(1, 4)`, or as SciPy's frozen ones."""

import math
import re
from dataclasses import dataclass, field, replace
from typing import Any

from pokerlab.abm.values.errors import InputError, unknown
from pokerlab.abm.values.reading import bad_value, checked, fraction, items, real

FORMS = {
    "uniform": "uniform(low, high), with low below high",
    "normal": "normal(mean, sd), with sd above 0",
    "beta": "beta(a, b), with both at least 0.01",
    "choice": "choice(a, b, ...), with at least one number",
}
_WRITTEN = re.compile(r"\s*([a-z_]+)\s*\((.*)\)\s*", re.I | re.S)

Number = int | float


@dataclass(frozen=True)
class Distribution:
    """What a trait is drawn from. `family` is one of `FORMS`, or describes SciPy's `frozen`."""

    family: str
    numbers: tuple[Number, ...] = ()
    is_whole: bool = False
    is_checked: bool = field(default=False, compare=False)  # No draw can be one that does not fit.
    frozen: Any = field(default=None, compare=False)

    def __repr__(self) -> str:
        return (
            self.family if self.frozen else f"{self.family}({','.join(map(_text, self.numbers))})"
        )

    @property
    def ends(self) -> tuple[float, float]:
        """The least and the greatest value that can be drawn."""
        if self.frozen:
            low, high = self.frozen.support()
            return float(low), float(high)
        fixed = {"normal": (-math.inf, math.inf), "beta": (0.0, 1.0)}
        return fixed.get(self.family) or (min(self.numbers), max(self.numbers))

    @property
    def typical(self) -> Number:
        """A value that can be drawn. It is a whole number only if all the draws are."""
        if self.frozen:
            return (int if self.is_whole else float)(self.frozen.ppf(0.5 + math.pi / 1000))
        if self.family == "choice":
            return self.numbers[0]
        one, other = self.numbers
        spans = {"uniform": (one, other - one), "normal": (one, other / 100), "beta": (0, 1)}
        start, width = spans[self.family]
        return start + width * (0.5 + math.pi / 1000)

    def fitted(self, name: str, annotation: Any) -> "Distribution":
        """Returns the distribution for a parameter of this type, or refuses one that cannot fit."""
        tried = self.numbers if self.family == "choice" else [self.typical]
        values = [self.checked_draw(name, each, annotation) for each in tried]
        if any(isinstance(each, bool | tuple | str) for each in values):
            raise bad_value(name, self, "takes no distribution, since it is no number")
        is_whole = all(type(each) is int for each in values) and (
            self.is_whole or self.family == "choice"
        )
        if self.family == "choice":
            return replace(
                self,
                numbers=tuple(map(int if is_whole else float, values)),
                is_whole=is_whole,
                is_checked=True,
            )
        try:
            for end in self.ends:
                self.checked_draw(name, max(-1e18, min(end, 1e18)), annotation)
        except InputError:
            if self.family == "uniform":
                raise
            return replace(self, is_whole=is_whole)  # Its draws may still all fit.
        return replace(self, is_whole=is_whole, is_checked=True)

    def checked_draw(self, name: str, value: Number, annotation: Any) -> Any:
        try:
            return checked(name, value, annotation)
        except InputError as error:
            problem = str(error).partition(": it ")[2].removesuffix(".")
            advice = " Use choice(...)." if "whole" in problem else " Narrow the distribution."
            raise InputError(
                f"{name} = {self} draws {value:.6g}, but it {problem}.{advice}"
            ) from None


def distribution_of(name: str, value: object) -> Distribution | None:
    """Reads a distribution from text or from SciPy's. Returns None if `value` is neither."""
    if isinstance(value, Distribution):
        return value
    if hasattr(value, "ppf"):
        return _of_scipy(name, value)
    if not (found := isinstance(value, str) and _WRITTEN.fullmatch(value)):
        return None
    if (family := found[1].lower()) not in FORMS:
        raise InputError(f"{name} = {value}: {unknown('distribution', family, FORMS)}")
    written = items(found[2])
    try:
        numbers = [*map(_number, written)]
    except ValueError:
        numbers = []
    return _checked(name, value, family, numbers)


def _checked(name: str, value: object, family: str, numbers: list[Number]) -> Distribution:
    one, other = numbers if len(numbers) == 2 else (math.nan, math.nan)
    fine = {"uniform": one < other, "normal": other > 0, "beta": one >= 0.01 and other >= 0.01}
    if not fine.get(family, numbers):
        raise bad_value(name, value, f"should be {FORMS[family]}")
    return Distribution(family, tuple(numbers))


def _of_scipy(name: str, frozen: Any) -> Distribution:
    """Converts SciPy's distribution, if it can to a built-in form, which is faster and storable."""
    if not hasattr(frozen, "dist"):
        raise bad_value(name, frozen.name, "needs its numbers, as in scipy.stats.gamma(2)")
    family, (low, high) = frozen.dist.name, map(float, frozen.support())
    if math.isnan(low):
        raise bad_value(name, f"scipy.stats.{family}", "has numbers that SciPy does not take")
    shapes, centre, scale = frozen.dist._parse_args(*frozen.args, **frozen.kwds)
    same = {"uniform": ("uniform", [low, high]), "norm": ("normal", [centre, scale])}
    same |= {"beta": ("beta", shapes)} if (low, high) == (0, 1) else {}
    if family in same:
        return _checked(name, family, same[family][0], [*map(_number, same[family][1])])
    given = [*map(str, frozen.args), *(f"{key}={each}" for key, each in frozen.kwds.items())]
    text = f"scipy.stats.{family}({','.join(given)})"
    return Distribution(text, is_whole=hasattr(frozen.dist, "pmf"), frozen=frozen)


def _number(value: object) -> Number:
    number = fraction(value)
    return number.numerator if number.denominator == 1 and abs(number) < 2**53 else real(value)


def _text(number: Number) -> str:
    return str(number).removesuffix(".0")
