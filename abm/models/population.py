"""Reads a population, which gives each kind's share, and turns the shares into head counts."""

import math
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import bad_value, fraction, shielded, unshielded, word

SLACK = Fraction(1, 10**9)  # Three floats of 1/3 do not quite make 1.

# Text that ends in a parameter's name, like `rational:raise_groups`, has yet to reach its share.
_ENDS_IN_PARAMETER = re.compile(r".*(?<!\.py)[:,]\s*[a-z_]\w*\s*", re.I)


def read_population(value: object) -> dict[object, object]:
    """Returns each agent's share, from a mapping or from text like "rational=0.25, random=rest".

    The text is for `mesa.batch_run`, which would take a dictionary for values to sweep. One
    agent alone is the whole population.
    """
    if isinstance(value, Mapping):
        return dict(value)
    if not isinstance(value, str):
        raise ValueError("should map agents to shares, as in rational=0.25, random=rest")
    if value.strip() and "=" not in value:
        return {value.strip(): "rest"}
    if found := re.search(r"(?:^|[,;] )[\w-]+ *= *(0,\d+) *(;|$|, *[\w-]+ *= *rest)", value):
        raise ValueError(f"has the share {found[1]}. Write a decimal with a point, as in 0.25")
    population, entry = dict[object, object](), ""
    for part in filter(str.strip, map(unshielded, re.split("[,;]", shielded(value)))):
        entry = f"{entry},{part}" if entry else part
        agent, equals, share = entry.rpartition("=")
        if equals and not _ENDS_IN_PARAMETER.fullmatch(agent):
            if agent.strip() in population:
                raise ValueError(f"names {agent.strip()} twice")
            population[agent.strip()], entry = share.strip(), ""
    if entry:
        raise ValueError("should give each agent a share, as in rational=0.25, random=rest")
    return population


def read_shares(value: object) -> dict[object, object]:
    """Reads a population as `read_population` does, but refuses one agent without a share.

    `mesa.batch_run` passes just that when it splits a dictionary into its keys.
    """
    if not (callable(value) or (isinstance(value, str) and value.strip() and "=" not in value)):
        return read_population(value)
    name = getattr(value, "__name__", value)
    alone = f'"{name}=1"' if isinstance(value, str) else f"{{{name}: 1}}"
    raise ValueError(
        f"names an agent without its share. For a field of that one alone, write {alone}. For "
        "batch_run, which splits a dictionary into its keys, put the dictionary in a list, or "
        'write text such as "rational=0.25, random=rest"'
    )


def shares_of(population: Sequence[tuple[str, object]]) -> list[Fraction]:
    """Checks the share given for each label, and works out the one given as "rest"."""
    if not population:
        raise InputError("The population is empty. Name an agent, as in random=rest.")
    rest = [label for label, share in population if word(share) == "rest"]
    if len(rest) > 1:
        raise InputError(f"population: only one kind can be the rest, not {' and '.join(rest)}.")
    shares = [None if label in rest else _share(label, share) for label, share in population]
    total = sum((share for share in shares if share is not None), Fraction())
    if total > 1 + SLACK or (not rest and total < 1 - SLACK):
        listed = ", ".join(f"{label} = {share}" for label, share in population)
        raise InputError(
            f"population: the shares ({listed}) add up to {float(total):g}, not 1. "
            + ("Lower them." if total > 1 else 'Raise them, or give one kind the share "rest".')
        )
    return [max(1 - total, Fraction()) if share is None else share for share in shares]


def head_counts(shares: Sequence[Fraction], players: int) -> list[int]:
    """Rounds shares to head counts by largest remainder. A tie goes to the kind listed first."""
    quotas = [share * players / sum(shares) for share in shares]
    counts = [math.floor(quota) for quota in quotas]
    by_remainder = sorted(range(len(shares)), key=lambda i: counts[i] - quotas[i])
    for index in by_remainder[: players - sum(counts)]:
        counts[index] += 1
    return counts


def check_product(players: int, name: str, value: int, most: int) -> None:
    """Raises if `players` times the key `name` is above `most`, to bound a run's memory."""
    if players * value > most:
        raise InputError(
            f"players = {players} and {name} = {value}: their product should be at most {most:,}. "
            "Lower one of them."
        )


def _share(label: str, value: object) -> Fraction:
    try:
        if 0 <= (share := fraction(value)) <= 1:
            return share
    except ValueError:
        pass
    raise bad_value(f"population.{label}", value, 'should be a share from 0 to 1, or "rest"')
