"""Reads values as people type them, and explains the ones that cannot be used."""

import numbers
import re
import reprlib
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, TypeGuard, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError

from pokerlab.abm.values.errors import InputError, unknown

T = TypeVar("T")

MAX_CHIPS = 10**12
MAX_PLAYERS = 2**22
MAX_SEED = 2**63 - 1

# The exponent is short because Fraction("1e999999999") would try to write the number out.
_NUMBER = re.compile(r"[+-]?(\d[\d_]*\.?\d*|\.\d+)(e[+-]?\d{1,3})?|[+-]?\d+ */ *\d+", re.I)
_CALL = re.compile(r"(?<![a-z])[a-z]+ ?\([^()]*\)", re.I)
_RUN_OF_DIGITS = re.compile(r"(?<![\w./])\d+(?:,\d+)+(?![\w/]|\.\d)")


def fraction(value: object) -> Fraction:
    """Returns the exact number that 3, 0.25, "0.25" or "1/3" stands for."""
    if isinstance(value, Fraction):
        return value
    if isinstance(value, str | numbers.Real) and _NUMBER.fullmatch(text := str(value).strip()):
        try:
            return Fraction(text.replace(" ", ""))
        except (ValueError, ZeroDivisionError):
            pass
    raise ValueError("should be a number, written like 2000, 0.25 or 1/3")


def whole(value: object) -> int:
    """Returns the whole number that 10000, "10_000" or "1e4" stands for."""
    try:
        number = fraction(value)
    except ValueError:
        number = None
    # "10.000" may mean ten thousand and "100/50" two blinds, so neither may pass for a quotient.
    is_ambiguous = str(value).endswith(".000") or "/" in str(value)
    if number is None or number.denominator != 1 or is_ambiguous:
        raise ValueError("should be a whole number, written like 2000")
    return number.numerator


def is_integer(value: object) -> TypeGuard[int]:
    """Says whether the value is an integer, Python's or numpy's, and not a bool."""
    return isinstance(value, int | numbers.Integral) and not isinstance(value, bool)


def real(value: object) -> float:
    try:
        return float(fraction(value))
    except OverflowError:
        raise ValueError("is too large") from None


def word(value: Any) -> Any:
    """Returns text in small letters and without stray spaces, as built-in words are compared."""
    return value.strip().lower() if isinstance(value, str) else value


def key(name: object) -> str:
    """Returns a name as built-in keys are compared: as a `word`, and with `_` for `-`."""
    return str(name).strip().lower().replace("-", "_")


def items(value: object) -> list[Any]:
    """Returns a list from a list, from one value, or from text such as "10, 20, 50"."""
    if isinstance(value, str):
        refuse_unclear_commas(value)
        text = shielded(value.strip())
        if text[:1] + text[-1:] in ("[]", "()", "{}"):
            text = text[1:-1].strip()
        return [unshielded(part).strip() for part in text.removesuffix(",").split(",") if text]
    return list(value) if isinstance(value, Iterable) else [value]


def shielded(text: str) -> str:
    """Hides the commas of a `uniform(1, 4)` from whatever splits a list."""
    return _CALL.sub(lambda found: found[0].replace(",", "\0"), text)


def unshielded(text: str) -> str:
    return text.replace("\0", ",")


def refuse_unclear_commas(text: str) -> None:
    if number := unclear_comma(shielded(text)):
        raise InputError(
            f"In {reprlib.repr(text.strip())}, {number} may be one number or several. Write a "
            "number without a comma, like 1500 or 0.5, and put a space after each comma of a list."
        )


def unclear_comma(text: str, are_levels: bool = False) -> str | None:
    """Returns the part of a list in which a comma may mark thousands or decimals, if any."""
    # A level hundreds of times the one before it is more likely the rest of that one.
    if are_levels and (found := re.fullmatch(r"\W*([1-9],\d{3})\W*", text)):
        return found[1]
    is_spaced = re.search(r"\d,[ \t]+\d", text)
    for run in _RUN_OF_DIGITS.findall(text):
        parts = run.split(",")
        if any(re.fullmatch(r"0\d+", part) for part in parts[1:]):  # 10,000
            return str(run)
        if is_spaced and re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+|0,\d+", run):  # 500, 1,500
            return str(run)
        for before, thousands, rest in zip(parts, parts[1:], parts[2:], strict=False):  # 500,1,500
            is_dip = len(thousands) < 3 == len(rest) <= len(before) and thousands != "0"
            if is_dip and float(before) < float(thousands + rest):
                return f"{thousands},{rest}"
    return None


Whole = Annotated[int, BeforeValidator(whole)]
Real = Annotated[float, BeforeValidator(real)]
Exact = Annotated[Fraction, BeforeValidator(fraction)]
Share = Annotated[Real, Field(ge=0, le=1)]
Seed = Annotated[Whole, Field(ge=0, le=MAX_SEED)]
Players = Annotated[Whole, Field(ge=2, le=MAX_PLAYERS)]
Word = Annotated[T, BeforeValidator(word)]


class Settings(BaseModel):
    """Named values that are checked once and then fixed. A bad one raises `InputError`.

    A field's type, default, limits and description are the one definition of that parameter:
    models, scenario files, `--set` and the dashboard's controls all read them.
    """

    model_config = ConfigDict(frozen=True, arbitrary_types_allowed=True, defer_build=True)

    def __init__(self, /, **values: Any) -> None:
        values = known_keys(values, type(self).model_fields)
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise explain(error) from None


def known_keys(values: Mapping[str, T], known: Iterable[str], what: str = "key") -> dict[str, T]:
    """Returns `values` under the spellings in `known`.

    Refuses any other key, or one given twice.
    """
    names = list(known)
    spellings = {key(name): name for name in names}
    result: dict[str, T] = {}
    for given, value in values.items():
        name = given if given in names else spellings.get(key(given))
        if name is None:
            raise unknown(what, given, names)
        if name in result:
            raise InputError(f"The {what} {name!r} is given twice.")
        result[name] = value
    return result


def explain(error: ValidationError, name: str | None = None) -> InputError:
    """Turns pydantic's error into one sentence with the key, the value and what would work."""
    first = error.errors()[0]
    cause = first.get("ctx", {}).get("error")
    if isinstance(cause, InputError):
        return cause
    problem = str(cause or first["msg"]).removeprefix("Input ")
    problem = problem.replace("a valid boolean, unable to interpret input", "true or false")
    problem = problem.replace("greater than or equal to", "at least")
    problem = problem.replace("less than or equal to", "at most")
    problem = re.sub(r"(at most )(\d{5,})", lambda m: f"{m[1]}{int(m[2]):,}", problem)
    return bad_value(name or str(first["loc"][0]), first["input"], problem)


def bad_value(name: str, value: object, problem: str) -> InputError:
    shown = str(value)[:40] if _NUMBER.fullmatch(str(value)) else reprlib.repr(value)
    return InputError(f"{name} = {shown}: it {problem}.")


def checked(name: str, value: object, annotation: Any) -> Any:
    """Reads and checks one value as it would a field of this type, and returns it."""
    try:
        return _adapter(annotation).validate_python(value)
    except ValidationError as error:
        raise explain(error, name) from None


@lru_cache(maxsize=1024)
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    return TypeAdapter(annotation, config=ConfigDict(arbitrary_types_allowed=True))
