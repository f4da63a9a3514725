"""Settings that a user's code no longer has, now that it has been edited."""

from collections.abc import Collection
from typing import Any

from pokerlab.abm.kinds.files import FILE_NAME, load_name
from pokerlab.abm.kinds.games import game_class
from pokerlab.abm.kinds.parameters import parameters_of


def drop_lost_parameters(values: dict[str, Any], of_game: Collection[str]) -> list[str]:
    """Takes them out of the values, and names them. `of_game` are the game's keys of before."""
    sweep, lost = values.get("sweep", {}), []
    for label, entry in values.get("agents", {}).items():
        table = entry if isinstance(entry, dict) else {"use": entry}
        if (known := _parameters(table.get("use", label))) is None:
            continue
        prefix = f"agents.{label}."
        swept = [key.removeprefix(prefix) for key in sweep if key.startswith(prefix)]
        for name in sorted({*table, *swept} - {"use", *known}):
            table.pop(name, None)
            sweep.pop(prefix + name, None)
            lost.append(f"{label}'s {name}")

    rule = FILE_NAME.fullmatch(str(values.get("tilt")))
    for key in [key for key in sweep if rule and key.startswith("tilt.")]:
        if key.removeprefix("tilt.") not in (_parameters(values["tilt"]) or ()):
            del sweep[key]
            lost.append(f"the tilt rule's {key.removeprefix('tilt.')}")
    if rule and "=" in (rule["rest"] or ""):
        known, kept, name = _parameters(rule[0]) or (), [], ""
        for part in rule["rest"].split(","):
            name = part.partition("=")[0].strip() if "=" in part else name  # A list goes on.
            if name in known:
                kept.append(part)
            elif "=" in part:
                lost.append(f"{rule['name']}'s {name}")
        values["tilt"] = f"{rule['file']}:{rule['name']}:{','.join(kept)}".removesuffix(":")

    if FILE_NAME.fullmatch(str(values.get("game"))):
        fields = game_class(values["game"]).model_fields
        for name in of_game:
            if name not in fields and (name in values or name in sweep):
                values.pop(name, None)
                sweep.pop(name, None)
                lost.append(f"the game's {name}")
    return lost


def _parameters(spec: object) -> Collection[str] | None:
    found = FILE_NAME.fullmatch(str(spec))
    return found and parameters_of(load_name(found["file"], found["name"], "agent"))
