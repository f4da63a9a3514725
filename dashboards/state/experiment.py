"""A sweep with its results: one that the page plays, or one that is in a folder."""

from pathlib import Path

import pandas as pd

from pokerlab.abm.values.errors import InputError
from pokerlab.dashboards.state.code import UserCode
from pokerlab.dashboards.state.curves import Curves, Predicted, SkillIndex, predicted_indexes
from pokerlab.dashboards.state.drafts import Values
from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.library import values_of
from pokerlab.dashboards.state.scenario_draft import point_values, with_population
from pokerlab.dashboards.state.session import Session
from pokerlab.scenarios.experiment import results as stored
from pokerlab.scenarios.experiment.keys import flattened
from pokerlab.scenarios.experiment.results import Results
from pokerlab.scenarios.experiment.scenario import Scenario
from pokerlab.scenarios.experiment.seeds import tournament_seed
from pokerlab.scenarios.experiment.sweeps import Sweep


class Experiment:
    """Holds a sweep with the settings and code that it began with. It can pause and continue."""

    def __init__(self, results: Results, sweep: Sweep | None, code: UserCode | None) -> None:
        self.results, self._sweep, self.code = results, sweep, code
        self.values = with_population(values_of(results.scenario))
        self.folder = results.folder.path if results.folder else None
        self.job: Job[Results] | None = None
        self.indexes: Job[Predicted] | None = None

    @classmethod
    def of(cls, scenario: Scenario) -> "Experiment":
        sweep = Sweep(scenario)
        return cls(sweep.results, sweep, UserCode(values_of(scenario)))

    @classmethod
    def in_folder(cls, path: Path) -> "Experiment":
        """Opens a results folder, and runs none of the code that is stored there."""
        return cls(stored.load(path), None, None)

    @property
    def settings(self) -> Values:
        """Returns the settings as dotted keys, without those that the sweep overrides."""
        values, varied = flattened(self.values), self.results.cells[0]
        if "points" in values:
            values["points"] = f"{len(values['points']):,} listed"
        return {name: value for name, value in values.items() if name not in varied}

    @property
    def total(self) -> int:
        return self.results.is_done.size

    @property
    def is_finished(self) -> bool:
        return self.results.tournaments == self.total

    @property
    def is_running(self) -> bool:
        return bool(self.job and self.job.is_working)

    def play(self, page: Session) -> None:
        """Plays on from where the sweep stands. A folder is filled as by `pokerlab run --out`."""
        last = self.job

        def work(job: Job[Results]) -> Results:
            if last:
                last.wait()
            sweep = Sweep(self.results.scenario) if self.folder or not self._sweep else self._sweep

            def progress(done: int, total: int) -> None:
                self.results = sweep.results
                job.progress(done, total)

            self.results = sweep.run(out=self.folder, progress=progress)
            return self.results

        self.job = page.start(work, last)
        if not self.indexes or self.indexes.cancelled:
            self.predict(page)

    def predict(self, page: Session) -> None:
        self.indexes = page.start(lambda job: predicted_indexes(self.results, job), self.indexes)

    def indexes_of(self, curves: Curves) -> list[SkillIndex]:
        """Returns each curve's skill index. Only the curves of the default axis have one."""
        found = self.indexes.value if self.indexes else None
        if not found or curves.axis != Curves(self.results).axis:
            return []
        pairs = zip(found, curves.curves, strict=False)
        return [predicted or curves.measured_index(curve) for predicted, curve in pairs]

    def curve_table(self) -> pd.DataFrame:
        if self.indexes and self.indexes.running:
            raise InputError("The skill index is still being worked out. Try again in a moment.")
        curves = Curves(self.results)
        return curves.table(self.indexes_of(curves))

    def pause(self) -> None:
        for job in (self.job, self.indexes):
            if job and job.running:
                job.cancel()

    def run_values(self, point: int, run: int) -> Values:
        """Returns the values of a form that plays one of its runs again."""
        if self.code and (edited := self.code.edited()):
            raise InputError(
                f"{' and '.join(edited)} changed after this sweep began, so another run would be "
                "played. Undo the edit, or run the sweep again."
            )
        results = self.results
        values = results.runs.arguments(point_values(results.scenario, point))
        if results.folder and not all(
            f.endswith((".py", ".npz")) for f in results.folder.manifest()["files"]
        ):
            raise InputError(
                "This folder's code reads files of data, and here it might find others. Play the "
                "run again from Python, with the results' reopen."
            )
        if self.folder:
            results.reopen(point, run, players=2)  # It refuses files or rules that have changed.
        return values | {"seed": tournament_seed(results.seed, point, run)}
