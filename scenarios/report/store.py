"""Where a full report keeps its sweeps: sweeps/READING/seed-N/FIGURE, each a results folder.

Every reading and seed has a place of its own, so one run never stands in another's way.
"""

import json
import logging
import os
from pathlib import Path

from pokerlab.abm.version import RULES_VERSION
from pokerlab.scenarios.experiment import manifest
from pokerlab.scenarios.experiment.sweeps import Sweep
from pokerlab.scenarios.report.experiments import DENSITY, HOME
from pokerlab.scenarios.report.plan import Plan
from pokerlab.scenarios.workers import seed_or_new


def open_store(out: Path, plan: Plan, seed: int | None) -> tuple[Path, int]:
    """The folder for the sweeps, and the seed: by default, that of this reading's last run."""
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


def _digest(plan: Plan) -> str:
    """Of what the keys come to, so that another spelling of one reading finds its sweeps."""
    scenario = plan.scenario("figure3").with_values({"stack": HOME.stack, DENSITY: 0.5})
    files = manifest.describe(scenario, 0, []).manifest["files"]
    identity = [RULES_VERSION, Sweep(scenario).results.points[0].settings, files]
    return manifest.digest(json.dumps(identity, sort_keys=True).encode())[:10]
