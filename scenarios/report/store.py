"""Finds the places where a full report keeps what it has played.

    sweeps/READING/seed-N/FIGURE    a results folder for each sweep
    outcomes/READING/seed-N.jsonl   everything else: see outcomes.py

Every reading and seed has a place of its own, so one run never stands in another's way.
"""

import json
import logging
import os
from pathlib import Path
from typing import Any

from pokerlab.abm.rules.version import RULES_VERSION
from pokerlab.scenarios.experiment.copies import Copies, digest
from pokerlab.scenarios.experiment.sweeps import Sweep
from pokerlab.scenarios.parallel.workers import seed_or_new
from pokerlab.scenarios.report.experiments import DENSITY, HOME
from pokerlab.scenarios.report.plan import Plan

# The keys and parameters that a reading's digest has always held.
_FIRST_KEYS = {
    *("max_raises", "small_blind", "stack", "blinds", "hands_per_level", "players", "mirror"),
    *("tilt", "tilt_threshold", "tilt_lasts", "tilt_kinds", "tilt_into", "agents"),
    *("raise_groups", "call_groups", "limp", "raise_size", "free_fold", "raise_cap"),
    *("raise_above", "raiser_range", "caution"),
}


def open_store(out: Path, plan: Plan, seed: int | None) -> tuple[Path, int]:
    """Returns the sweeps' folder and the seed, which by default is this reading's latest."""
    home = out / "sweeps" / _digest(plan)
    earlier = [path for path in home.glob("seed-*") if path.name[5:].isdecimal()]
    if seed is None and earlier:
        last = max(earlier, key=lambda path: path.stat().st_mtime_ns)
        seed = int(last.name[5:])
        logging.getLogger("pokerlab").info(f"Going on with seed {seed} and the sweeps in {last}.")
    seed = seed_or_new(seed)
    store = home / f"seed-{seed}"
    store.mkdir(parents=True, exist_ok=True)
    os.utime(store)
    return store, seed


def outcomes_beside(store: Path) -> Path:
    return store.parents[2] / "outcomes" / store.parent.name / f"{store.name}.jsonl"


def _digest(plan: Plan) -> str:
    """Names a reading by what its keys come to, so that another spelling finds the same sweeps."""
    scenario = plan.scenario("figure3").with_values({"stack": HOME.stack, DENSITY: 0.5})
    files = {each.name: each.digest for each in Copies(scenario).code()}
    sweep = Sweep(scenario)
    settings = _without_later_defaults(sweep.results.points[0].settings, sweep.defaults[0])
    identity = [RULES_VERSION, settings, files]
    return digest(json.dumps(identity, sort_keys=True).encode())[:10]


def _without_later_defaults(settings: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    """Leaves out newer keys that have their defaults, so that a new key renames no reading."""
    return {
        name: _without_later_defaults(value, defaults.get(name) or {})
        if isinstance(value, dict)
        else value
        for name, value in settings.items()
        if name in _FIRST_KEYS or name not in defaults or value != defaults[name]
    }
