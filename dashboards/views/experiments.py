"""The Experiments view: a sweep that fills in as it runs, or a folder of results."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

import pydantic

from pokerlab.abm.values.reading import Whole, checked
from pokerlab.dashboards.state.curves import Curves, describe
from pokerlab.dashboards.state.drafts import Control, Draft, Values, put
from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.scenario_draft import reopened
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.state.sweep_draft import SweepDraft
from pokerlab.dashboards.views import experiment_cards as cards
from pokerlab.dashboards.views.tournament import form_buttons
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.controls import Button, Element, box, buttons, html
from pokerlab.dashboards.widgets.markup import heading, headline, note, problem
from pokerlab.scenarios.experiment import results as stored
from pokerlab.scenarios.experiment.results import Results
from pokerlab.scenarios.experiment.sweeps import Sweep
from pokerlab.scenarios.files.csv_files import csv_text
from pokerlab.scenarios.measures.statistics import Estimate


class _Choice(Draft[tuple[int, int]]):
    """A point of some results, and one of its tournaments."""

    def __init__(self, results: Results) -> None:
        self.results = results
        super().__init__({"point": 0, "tournament": 0})

    def check(self, values: Values) -> tuple[int, int]:
        numbers = Annotated[Whole, pydantic.Field(ge=0, le=self.results.scenario.tournaments - 1)]
        return values["point"], checked("tournament", values["tournament"], numbers)

    def make_controls(self) -> Iterator[Control]:
        point, tournament = self.checked
        points = {f"{n}: {describe(cell) or 'all'}": n for n, cell in enumerate(self.results.cells)}
        yield Control("point", "Point", point, put("point"), "Or click one in the chart", points)
        hint = "From 0, as in the table of results"
        yield Control("tournament", "Tournament", tournament, put("tournament"), hint)


class ExperimentsView:
    def __init__(self, page: Session, watch: Callable[[Values], object]) -> None:
        self.page, self._watch = page, watch
        self.draft = SweepDraft(page.library, "tilt")
        self._job: Job[Results] | None = None
        self._indexes: Job[list[Estimate | str]] | None = None
        self._opening: Job[None] | None = None
        self._measure, self._is_stale = cards.CHAMPIONS, False
        self._changed()

    def sidebar(self) -> list[Element]:
        page, draft, results = self.page, self.draft, self._choice.results
        colours = page.colours(draft.checked.game, draft.checked.labels)
        folders = [
            Button(name, partial(self._load, name), "folder-outline")
            for name in page.library.folders
        ]
        files = {"Scenario": ("experiment.toml", results.scenario.to_toml)}
        if results.tournaments:
            files["Summary"] = "summary.csv", lambda: csv_text(results.summary)
            files["Tournaments"] = "tournaments.csv", lambda: csv_text(results.table)
        return [
            folders and buttons(page, folders, "folders", "Open results"),
            widgets.form(
                page, "sweep", draft, self._changed, colours, form_buttons(draft, self._changed)
            ),
            widgets.downloads(page, files, enabled=not self._is_running),
        ]

    def main(self) -> list[Element]:
        page, results = self.page, self._choice.results
        curves = Curves(results)
        measures = [cards.CHAMPIONS] * bool(curves.kind) + curves.columns or ["exploitability"]
        measure = self._measure if self._measure in measures else measures[0]
        label = curves.kind or ""
        colour = page.colours(self.draft.checked.game, [label])[label]
        chart = cards.chart(curves, measure, colour, self._choice.checked[0])
        indexes = self._indexes.value if self._indexes else None
        errors = [problem(job.error) for job in (self._job, self._indexes, self._opening) if job]
        run = Button("Run", self._run, "play", primary=True)
        toolbar = box(
            "toolbar",
            buttons(
                page,
                [Button("Cancel", self._cancel, "stop", primary=True) if self._is_running else run],
            ),
            html("status", self._status()),
            len(measures) > 1
            and widgets.choice(page, measures[:6], measure, partial(setattr, self, "_measure")),
        )
        side = box(
            "column",
            html("card", cards.verdicts(curves, colour, indexes or [])),
            results.scenario.model == "tournament" and self._one_tournament(),
        )
        return [
            html(
                "top", self._story(curves), errors[:1] if self._job and self._job.error else errors
            ),
            toolbar,
            box("wide-left", widgets.clickable(page, self._pick, "card curves", chart), side),
        ]

    @property
    def _is_running(self) -> bool:
        return bool(self._job and self._job.running and not self._job.cancelled)

    def _changed(self) -> None:
        """Results stay until the next run: they may have taken a while."""
        self._is_stale = self._job is not None
        if not self._job:
            self._choice = _Choice(Sweep(self.draft.scenario()).results)

    def _run(self) -> None:
        sweep = Sweep(self.draft.scenario())
        self._job = self.page.start(lambda job: sweep.run(progress=job.progress), self._job)
        self._show(sweep.results)

    def _load(self, name: str) -> None:
        def load(job: Job[Results]) -> Results:
            results = stored.load(self.page.library.folders[name])
            self.page.post(lambda: self._show(results) if self._job is job else None)
            return results

        self._job = self.page.start(load, self._job)

    def _show(self, results: Results) -> None:
        self._choice, self._is_stale, self._opening = _Choice(results), False, None
        self._indexes = self.page.start(Curves(results).skill_indexes, self._indexes)

    def _cancel(self) -> None:
        for job in (self._job, self._indexes):
            if job:
                job.cancel()

    def _pick(self, words: list[str], x: float, y: float) -> None:
        if int(words[1]) < len(self._choice.results.points):
            self._choice.replace(self._choice.values | {"point": int(words[1])})

    def _open(self) -> None:
        find = partial(reopened, self._choice.results, *self._choice.checked)
        self._opening = self.page.start(
            lambda _: self.page.post(partial(self._watch, find())), self._opening
        )

    def _story(self, curves: Curves) -> object:
        results = curves.results
        if results.folder:
            return headline(
                results.folder.path.name, f"{results.scenario.description} Seed {results.seed}."
            )
        if curves.by_density:
            return headline(
                f"How many {curves.kind} players does it take to win?",
                "Each point is many tournaments. The nearer the curve is to the top, the more the "
                f"game rewards skill. Seed {results.seed}.",
            )
        return headline(
            results.scenario.name, f"Each point is many tournaments. Seed {results.seed}."
        )

    def _status(self) -> object:
        results = self._choice.results
        total = len(results.points) * results.scenario.tournaments
        if not self._job:
            return f"{total:,} tournaments to play."
        stale = " The settings have changed since." * self._is_stale
        return widgets.job_status(self._job, results.tournaments, total, "tournaments", stale)

    def _one_tournament(self) -> Element:
        choice = self._choice
        point = choice.results.points[choice.checked[0]]
        return box(
            "card",
            html("", heading("One point")),
            widgets.form(self.page, "point", choice, lambda: None, classes="wide"),
            html("", cards.point_summary(point) if self._job else note("Press Run to play it.")),
            buttons(self.page, [Button("Watch this tournament", self._open, "eye-outline")]),
        )
