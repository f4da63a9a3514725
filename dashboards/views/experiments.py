"""The Experiments view: a sweep that fills in as it runs, or a folder of results."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Annotated

from pydantic import Field

from pokerlab.abm.values.errors import InputError, PokerlabError, unknown
from pokerlab.abm.values.reading import Settings, Whole, checked
from pokerlab.dashboards.state.code import UserCode, files_in
from pokerlab.dashboards.state.curves import TITLES, Curves, describe, short_key
from pokerlab.dashboards.state.differences import differences
from pokerlab.dashboards.state.drafts import Control, Draft, Values, put
from pokerlab.dashboards.state.experiment import Experiment
from pokerlab.dashboards.state.jobs import message_for
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.state.sweep_draft import SweepDraft
from pokerlab.dashboards.views import experiment_cards as cards
from pokerlab.dashboards.views.view import Tabs, View
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.controls import Button, Element, Files, box, buttons, html
from pokerlab.dashboards.widgets.markup import heading, note, problem, tag
from pokerlab.scenarios.files.csv_files import csv_text


class _Place(Settings):
    played: bool = False
    x: str | None = None  # the key along the axis
    y: str | None = None  # the measure
    point: Whole = 0
    run: Whole = 0


class _Pickers(Draft[_Place]):
    """Holds what is drawn of an experiment, and which of its runs is chosen."""

    def __init__(self, experiment: Experiment, values: Values) -> None:
        self._experiment = experiment
        super().__init__(values)

    def check(self, values: Values) -> _Place:
        place, results = _Place(**values), self._experiment.results
        for name, size in (("point", len(results.points)), ("run", results.scenario.tournaments)):
            checked(name, getattr(place, name), Annotated[int, Field(ge=0, le=size - 1)])
        if place.x not in (None, *results.cells[0]):
            raise unknown("varied key", place.x, results.cells[0])
        return place


class _ChartPickers(_Pickers):
    def make_controls(self) -> Iterator[Control]:
        self.curves = curves = Curves(self._experiment.results, self.checked.x)
        measures = curves.measures
        self.measure = self.checked.y if self.checked.y in measures else next(iter(measures), "")
        if measures:
            yield Control("y", "Chart", self.measure, put("y"), "", {m: m for m in measures})
        if len(curves.keys) > 1:
            keys = {short_key(key): key for key in curves.keys}
            yield Control("x", "against", curves.axis, self._set_axis, "", keys)

    def _set_axis(self, values: Values, key: str) -> None:
        """Changes the axis and keeps the measure, although the new axis has another default."""
        values.update(x=key, y=self.measure or None)


class _RunPickers(_Pickers):
    def make_controls(self) -> Iterator[Control]:
        results, at = self._experiment.results, self.checked
        points = {f"{n}: {describe(cell) or 'all'}": n for n, cell in enumerate(results.cells)}
        yield Control("point", "Point", at.point, put("point"), "Or click one in the chart", points)
        hint = "From 0, as in the table of results"
        yield Control("run", results.runs.noun.capitalize(), at.run, put("run"), hint)


class ExperimentsView(View):
    """Shows the experiment of the form's settings, and keeps those that have been played."""

    draft: SweepDraft

    def __init__(self, page: Session, tabs: Tabs) -> None:
        super().__init__(page, tabs)
        self.draft = SweepDraft(page.library, "skill")
        self._kept: dict[str, Experiment] = {}
        self._shown = Experiment.of(self.draft.scenario())  # until `begin`
        self._before: Experiment | None = None  # the last one with results that an edit replaced
        self._folder: str | None = None  # the name of the one that is open
        self._why_no_form: str | None = None

    @property
    def values(self) -> Values:
        return {"folder": self._folder} if self._folder else self.draft.values

    @property
    def code(self) -> UserCode | None:
        return self._shown.code

    @property
    def is_busy(self) -> bool:
        return self._shown.is_running

    def made_with(self) -> Values:
        return self._shown.settings

    def visit(self, values: Values, place: Values) -> None:
        if "folder" in values:
            if len(values) > 1:
                raise InputError("A folder has settings of its own.")
            self._open_folder(str(values["folder"]), place)
        else:
            self.draft.open(values)
            self.begin(place)

    def begin(self, place: Values) -> None:
        key = json.dumps(self.draft.values)
        self._show(self._kept.get(key) or Experiment.of(self.draft.scenario()), None, place)
        if _Place(**place).played and key not in self._kept:
            self._play()

    def edited(self) -> None:
        """Shows the new sweep with the same axis and measure, as far as it has them."""
        axis, measure = self._chart.checked.x, self._chart.checked.y
        self.begin({"x": axis if axis in self.draft.scenario().sweep else None, "y": measure})

    def place(self) -> Values:
        shown, run = self._shown, self._run.checked
        is_played = not self._folder and (shown.is_running or shown.is_finished)
        place = {"played": is_played, "point": run.point, "run": run.run} | self._chart.values
        return {name: value for name, value in place.items() if value}

    def colours(self) -> Mapping[str, str]:
        roster = self.draft.roster
        return self.page.colours(roster.game, roster.labels) if roster else {}

    def files(self) -> Files:
        shown, results = self._shown, self._shown.results
        files = {"Scenario": ("experiment.toml", results.scenario.to_toml)}
        if results.tournaments:
            files["Summary"] = "summary.csv", lambda: csv_text(results.summary)
            name = f"{results.runs.noun}s"
            files[name.title()] = f"{name}.csv", lambda: csv_text(results.table)
            if Curves(results).by_density:
                files["λ and skill"] = "curves.csv", lambda: csv_text(shown.curve_table())
        return files

    def sidebar(self) -> list[Element]:
        page, form = self.page, self.form()
        folders = [
            Button(
                name,
                partial(self._open_folder, name, {}),
                "folder-outline",
                chosen=name == self._folder,
            )
            for name in page.library.folders
        ]
        if self._why_no_form:
            row = [Button("New experiment", partial(self.visit, {}, {}), "plus")]
            if files_in(self._shown.values):
                row.insert(0, Button("Load its code", self._fill_form, "file-code-outline"))
            settings = cards.settings(self._shown.values, self._why_no_form)
            form = box("", html("settings", settings), buttons(page, row))
        return [
            folders and buttons(page, folders, "folders", "Open results"),
            form,
            self.downloads(),
        ]

    def main(self) -> list[Element]:
        page, shown, pickers = self.page, self._shown, self._chart
        pickers.controls = {each.key: each for each in pickers.make_controls()}  # Columns come.
        curves, measure, noun = pickers.curves, pickers.measure, shown.results.runs.noun
        label = measure.removeprefix(TITLES)
        colour = self.colours().get(label) if measure.startswith(TITLES) else None
        chosen, width = self._run.checked.point, min(page.width, 680)
        before, apart = self._comparison(curves, measure, colour, width)
        chart = cards.chart(curves, measure, colour, chosen, width, before)
        table = cards.results_table(curves, measure, chosen, before)
        status = widgets.job_status(shown.job, shown.results.tournaments, shown.total, f"{noun}s")
        forget = Button("Hide the last result", self._forget_before, "close")
        toolbar = box(
            "toolbar",
            buttons(page, [*self._buttons(), *[forget] * bool(before or apart)]),
            html("status", status),
            widgets.form(page, "chart", pickers, lambda: None, classes="inline"),
        )
        point = shown.results.points[self._run.checked.point]
        watch = Button(f"Watch this {noun}", self._watch, "eye-outline")
        side = box(
            "column",
            box(
                "card one-point",
                html("", heading("One point")),
                widgets.form(page, "run", self._run, lambda: None, classes="wide"),
                html("", cards.point_summary(point, measure, noun)),
                shown.results.scenario.model in self.tabs.classes and buttons(page, [watch]),
            ),
            curves.by_density
            and html("card", cards.verdicts(curves, colour, shown.indexes_of(curves))),
            self._others(),
        )
        card = partial(widgets.clickable, page, self._pick)
        errors = [job.error for job in (shown.job, shown.indexes) if job and job.error]
        return [
            html("top", cards.story(curves, self._folder), map(problem, errors[:1])),
            toolbar,
            box(
                "wide-left",
                box(
                    "column",
                    card("card curves", chart),
                    table and card("card results", table),
                    apart,
                ),
                side,
            ),
        ]

    def _comparison(
        self, curves: Curves, measure: str, colour: str | None, width: int
    ) -> tuple[cards.Before | None, Element]:
        """Returns the last result to draw in the same chart, or else a card that has it."""
        shown, last = self._shown, self._before
        if not last or last is shown or last.results.runs is not shown.results.runs:
            return None, None
        words = differences(last.settings, shown.settings, last.code, shown.code)
        old = Curves(last.results, curves.axis)
        has_measure = measure in old.measures
        if has_measure and (old.axis, old.categories) == (curves.axis, curves.categories):
            return cards.Before(old, words), None
        own = (measure, colour) if has_measure else (next(iter(old.measures), ""), None)
        return None, html(
            "card before",
            note(tag("b", "Before: "), words),
            cards.chart(old, *own, None, width),
            tag("div.made-with", widgets.made_with(last.settings, last.code)),
        )

    def _forget_before(self) -> None:
        self._before = None

    def _show(self, experiment: Experiment, folder: str | None, place: Values) -> None:
        at = {name: value for name, value in _Place(**place) if value}
        self._chart, self._run = (
            _ChartPickers(experiment, {name: at[name] for name in ("x", "y") if name in at}),
            _RunPickers(experiment, {name: at[name] for name in ("point", "run") if name in at}),
        )
        if folder:
            self._before = None
        elif experiment is not self._shown and self._shown.results.tournaments:
            self._before = self._shown
        self._shown, self._folder, self._why_no_form = experiment, folder, None

    def _open_folder(self, name: str, place: Values) -> None:
        folders = self.page.library.folders
        if name not in folders:
            raise unknown("results folder", name, folders)
        key = json.dumps({"folder": name})
        if not (key in self._kept and self._kept[key].is_running):
            self._kept[key] = Experiment.in_folder(folders[name])
            self._kept[key].predict(self.page)
        self._show(self._kept[key], name, place)
        self.page.reveal("top")
        if files_in(self._shown.values):
            self._why_no_form = "This folder has code of its own, which looking at it does not run."
        else:
            with suppress(PokerlabError):
                self._fill_form()

    def _fill_form(self) -> None:
        try:
            self.draft.replace(self._shown.values)
        except PokerlabError as error:
            self._why_no_form = f"The form cannot hold this experiment. {message_for(error)}"
            raise
        self._why_no_form = None

    def _buttons(self) -> list[Button]:
        shown = self._shown
        if shown.is_running:
            return [Button("Pause", shown.pause, "pause", primary=True)]
        if shown.code and shown.code.edited():
            return [Button("Run", self._play_new_code, "play", primary=True)]
        label = "Continue" if shown.results.tournaments and not shown.is_finished else "Run"
        return [Button(label, self._play, "play", not shown.is_finished, primary=True)]

    def _play(self) -> None:
        """Plays the sweep that is shown, and pauses any other, which can be continued later."""
        for other in self._kept.values():
            if other is not self._shown and other.is_running:
                other.pause()
        self._kept[json.dumps(self.values)] = self._shown
        self._shown.play(self.page)

    def _play_new_code(self) -> None:
        self.draft.change()
        self._kept.pop(json.dumps(self.values), None)
        self.edited()
        self._play()

    def _others(self) -> Element:
        """Lists the other experiments, each by how its settings differ from those shown."""
        row = []
        for number, (key, other) in enumerate(self._kept.items(), 1):
            if other is not self._shown and other.job:
                varied = " and ".join(map(short_key, other.results.cells[0])) or "nothing"
                words = differences(other.settings, self._shown.settings)
                label = f"{number}. Varies {varied}. {words}"
                icon = "play" if other.is_running else "check" if other.is_finished else "pause"
                row.append(Button(label, partial(self._reopen, json.loads(key)), icon, hint=label))
        about = html("", heading("Your other experiments"), note("They stay while this tab does."))
        return row and box("card", about, buttons(self.page, row[::-1], "kept"))

    def _reopen(self, values: Values) -> None:
        self.visit(values, {})
        self.page.reveal("top")

    def _pick(self, words: list[str], x: float, y: float) -> None:
        self._run.change(lambda values: values.update(point=int(words[1])))
        self.page.reveal("one-point")

    def _watch(self) -> None:
        values = self._shown.run_values(self._run.checked.point, self._run.checked.run)
        self.tabs.watch(self._shown.results.scenario.model, values)
