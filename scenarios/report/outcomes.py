"""Keeps the duels and games that a full report has finished, so that none is played twice.

The file has a line of JSON for each, and is only ever added to. A line carries its own digest, so
one that a killed run left half written is noticed.
"""

import json
import logging
import threading
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.contests.duels import Duel
from pokerlab.scenarios.experiment.copies import digest
from pokerlab.scenarios.files.out_files import writing
from pokerlab.scenarios.measures.statistics import Moments

FORMAT = 1
_COUNTS = (
    *("seed", "matches", "wins", "wins_without_tilt"),
    *("tilts", "opponent_tilts", "hand_limit_matches"),
)


class Outcomes:
    """Keeps outcomes by name, in the file `path` or else for this run. Threads may share one."""

    def __init__(self, path: Path | None = None) -> None:
        self._path, self._lock = path, threading.Lock()
        self._known: dict[str, Any] = {}
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
            lines = list(filter(bytes.strip, path.read_bytes().splitlines()))
            if damaged := [line for line in lines if not self._read(line)]:
                logging.getLogger("pokerlab").warning(
                    f"{len(damaged)} of the {len(lines)} lines in {path} cannot be read. What is "
                    "missing is played again."
                )

    def get(self, name: object, play: Callable[[], Any]) -> Any:
        """Returns the outcome of this name as JSON gives it back, and calls `play` if it is new."""
        key = json.dumps(name, sort_keys=True, default=str)
        if key not in self._known:
            outcome = json.loads(json.dumps(play()))
            line = {"format": FORMAT, "name": key, "outcome": outcome}
            self._append(json.dumps(line | {"digest": _digest(key, outcome)}))
            self._known[key] = outcome
        return self._known[key]

    def _append(self, line: str) -> None:
        if self._path:
            with self._lock, writing(self._path), self._path.open("ab") as file:
                file.write(f"\n{line}".encode())  # The break comes first, to end a torn line.

    def _read(self, line: bytes) -> bool:
        try:
            stored = json.loads(line)
            is_later = stored["format"] > FORMAT
            if not is_later and stored["digest"] != _digest(stored["name"], stored["outcome"]):
                return False
        except (ValueError, KeyError, TypeError):
            return False
        if is_later:
            raise InputError(
                f"{self._path} has format {stored['format']}, and this pokerlab reads up to "
                f"{FORMAT}. Upgrade pokerlab, or choose another folder."
            )
        self._known[stored["name"]] = stored["outcome"]
        return True


def stored_duel(duel: Duel) -> dict[str, Any]:
    hands = [int(each) for each in (duel._hands.count, duel._hands.total, duel._hands.squares)]
    counts = {name: getattr(duel, name) for name in _COUNTS}
    return {"kinds": duel.kinds, **counts, "winners": duel.winners, "hands": hands}


def duel_from(stored: dict[str, Any]) -> Duel:
    count, total, squares = stored["hands"]
    return Duel(
        kinds=tuple(stored["kinds"]),
        winners=Counter(stored["winners"]),
        _hands=Moments(count, Fraction(total), Fraction(squares)),
        **{name: stored[name] for name in _COUNTS},
    )


def _digest(name: str, outcome: Any) -> str:
    return digest(json.dumps([name, outcome]).encode())[:16]
