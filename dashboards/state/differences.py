"""How an earlier result's settings and code differ from the present ones, in a few words."""

from pathlib import Path

from pokerlab.dashboards.state.code import UserCode
from pokerlab.dashboards.state.curves import describe, short_key
from pokerlab.dashboards.state.drafts import Values
from pokerlab.scenarios.experiment.keys import flattened
from pokerlab.scenarios.experiment.scenario import map_files


def differences(
    then: Values, now: Values, old_code: UserCode | None = None, code: UserCode | None = None
) -> str:
    """Says what was different `then`, as in "players 32; default stack". It is empty if nothing."""
    old, new = (flattened(map_files(each, lambda file: Path(file).name)) for each in (then, now))
    words = []
    for name in old | new:
        key = name.removeprefix("sweep.")
        if old.get(name) == new.get(name) or name.endswith(".use"):
            continue
        if name in old:
            words.append(describe({key: old[name]}))
        elif key not in old and f"sweep.{key}" not in old:
            words.append(f"{'no' if key.startswith('population.') else 'default'} {short_key(key)}")
    if old_code and code and old_code.edited() and old_code.versions != code.versions:
        words.append("your earlier code")
    return "; ".join(words)
