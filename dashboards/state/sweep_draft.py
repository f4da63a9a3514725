"""The scenario of a sweep of any model, as a form."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from pokerlab.abm import Game
from pokerlab.abm.engine import idle_tilts
from pokerlab.abm.models.runs import Runs
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Seed, checked, fraction, refuse_unclear_commas, word
from pokerlab.dashboards.state.curves import short_key
from pokerlab.dashboards.state.drafts import Beside, Control, Values, as_text
from pokerlab.dashboards.state.fields import field_control
from pokerlab.dashboards.state.library import values_of
from pokerlab.dashboards.state.match_form import MatchForm, own_entry
from pokerlab.dashboards.state.ranges import values_in
from pokerlab.dashboards.state.scenario_draft import (
    ScenarioDraft,
    make_room,
    runs_for,
    spell_out_rest,
    with_population,
)
from pokerlab.scenarios.experiment.keys import typed, typed_list
from pokerlab.scenarios.experiment.scenario import ExperimentSetup, Scenario
from pokerlab.scenarios.experiment.sweeps import Sweep

MOST_POINTS_SHOWN, MOST_RUNS_SHOWN = 1000, 1_000_000

_DENSITIES = (0.005, 0.02, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8)
_ITEM = re.compile(r'(?:"[^"]*"|\[[^]]*]|\([^)]*\)|[^,])+')
_QUICK_RUN = 200  # runs a point


class SweepDraft(ScenarioDraft):
    """Holds the form of a sweep.

    `checked` is the first point. Any key of a scenario that has a control can be varied.
    """

    def scenario(self) -> Scenario:
        return Scenario(self.values, name="experiment")

    @cached_property
    def presets(self) -> dict[str, Values]:
        """Returns each scenario's values. One without a sweep varies its first kind's density."""
        presets = {}
        for name, scenario in self.library.scenarios.items():
            values = presets[name] = with_population(values_of(scenario))
            values["tournaments"] = scenario.tournaments
            if not scenario.points[0].parameters:
                values["tournaments"] = min(scenario.tournaments, _QUICK_RUN)
                if values.get("tilt") is True:
                    values["sweep"] = {"tilt": [False, True]}
                if "model" not in values and len(values["population"]) > 1:
                    _sweep_first_density(values)
        return presets

    def check(self, values: Values) -> Runs:
        checked("seed", values["seed"], Seed)
        scenario = Scenario(values)
        points = len(scenario.points)
        if points > MOST_POINTS_SHOWN or points * scenario.tournaments > MOST_RUNS_SHOWN:
            raise InputError(
                f"{points:,} points of {scenario.tournaments:,} runs are too many for the page, "
                f"which takes {MOST_POINTS_SHOWN:,} points and {MOST_RUNS_SHOWN:,} runs in all. "
                "`pokerlab run --out` plays more, and keeps them."
            )
        Sweep(scenario).refuse_idle_tilt()
        with idle_tilts():
            return runs_for(scenario.model, scenario.points[0].settings, None)

    def make_controls(self) -> Iterator[Control]:
        first, *controls = super().make_controls()
        yield first
        scenario, by_key = self.scenario(), {each.key: each for each in controls if each.can_vary}
        varied = [*scenario.listed_keys, *scenario.sweep]
        if scenario.listed_keys:
            yield _points_control(len(self.values["points"]), scenario.listed_keys)
        for key, listed in scenario.sweep.items():
            yield _values_control(key, listed, by_key.get(key))
        fixed = {_name(each): each for key, each in by_key.items() if key not in varied}
        choices = {"choose…": None} | {name: each.key for name, each in fixed.items()}
        hint, label = "Or type a list or a range in any box", "Also vary" if varied else "Vary"

        def vary(values: Values, key: str | None) -> None:
            if key:
                self._vary(by_key[key], values)

        yield Control("vary", label, None, vary, hint, choices)
        runs = field_control(ExperimentSetup(tournaments=scenario.tournaments), "tournaments")
        yield replace(runs, label=f"{self.checked.noun.capitalize()}s", hint="At each point")

        for control in controls:
            if control.key.replace("levels", "blinds") not in varied:
                yield self._taking_lists(control)
            elif control.key.startswith("population."):
                yield replace(control, choices={"varies": control.value}, write=lambda *_: None)

    def enter_game(self, values: Values, game: type[Game]) -> None:
        super().enter_game(values, game)
        values.pop("points", None)
        sweep = values.get("sweep", {})
        lasting = ("players", "stack", "blinds", "hands_per_level")
        values["sweep"] = {key: each for key, each in sweep.items() if key in lasting}
        if any(key.startswith("population.") for key in sweep) and len(values["population"]) > 1:
            _sweep_first_density(values)

    def leave(self, match: MatchForm, spec: str, values: Values) -> None:
        super().leave(match, spec, values)
        sweep, population = values.get("sweep", {}), values["population"]
        for key in list(sweep):
            if key == f"population.{spec}" or key.startswith(f"agents.{spec}."):
                del sweep[key]
        for each in [each for each in population if f"population.{each}" in sweep]:
            if len(population) == 1:
                del sweep[f"population.{each}"]
            elif word(population[each]) == "rest":
                spell_out_rest(population)
                make_room(population, each)

    def _taking_lists(self, control: Control) -> Control:
        """Returns a control whose box also takes a list, which then varies its key."""
        if not control.can_vary or control.choices or isinstance(control.value, tuple | list):
            return control

        def read(text: str) -> Any:
            listed = _list(text)
            return listed if len(listed) > 1 else control.read(text)

        def write(values: Values, value: Any) -> None:
            if isinstance(value, list):
                self._vary(control, values, value)
            else:
                control.write(values, value)

        return replace(control, read=read, write=write)

    def _vary(self, control: Control, values: Values, listed: list[Any] | None = None) -> None:
        section, _, spec = (key := control.key).partition(".")
        if section == "population":
            if word(values["population"][spec]) == "rest":
                spell_out_rest(values["population"])  # It returns to this share when it is fixed.
            make_room(values["population"], spec)
            listed = listed or _densities(values["population"], spec)
        elif section == "agents" and self._match:
            spec, _, name = spec.rpartition(".")
            key = f"agents.{own_entry(values, spec, self._match.entrants[spec])}.{name}"
        if isinstance(control.value, bool) and not listed:
            listed = [False, True]
        elif control.choices:
            listed = [each for each in control.choices.values() if each is not None]
        values.setdefault("sweep", {})[key] = listed or [control.value]


def _name(control: Control) -> str:
    if control.key.startswith("population."):
        return f"Density of {control.label}"
    return f"{control.kind}: {control.label.lower()}" if control.kind else control.label


def _points_control(count: int, keys: list[str]) -> Control:
    """Returns the control of a file's own list of points, which can only be kept or dropped."""
    text, hint = f"{count:,} listed", f"Each sets {', '.join(map(short_key, keys))}"
    drop = Beside("Drop the listed points", "close", lambda values: values.pop("points"))
    return Control("points", "Points", text, lambda *_: None, hint, {text: text}, beside=drop)


def _values_control(key: str, listed: list[Any], control: Control | None) -> Control:
    """Returns the control of a varied key, which writes each value as the key's own would."""
    name, choices = (_name(control), control.choices) if control else (key, {})

    def write(values: Values, given: list[Any]) -> None:
        values["sweep"][key] = [choices.get(as_text(each), each) for each in given]

    def fix(values: Values) -> None:
        del values["sweep"][key]

    label = f"Vary {name[:1].lower()}{name[1:]}"
    names = {as_text(each): text for text, each in choices.items()}
    shown = [names.get(as_text(each), _quoted(each)) for each in listed]
    hint, stop = (
        "The values to try, such as 1, 5, 20, or a range, such as 0 to 1 by 0.25",
        Beside(f"Stop varying {name}", "close", fix),
    )
    return Control(f"sweep.{key}", label, shown, write, hint, read=_list, beside=stop)


def _list(text: str) -> list[Any]:
    """Words need no quotes, even beside a list or a distribution: `rising, [10, 20]`."""
    if "[" not in text and "(" not in text and '"' not in text:
        listed = typed_list(text)
    else:
        refuse_unclear_commas(text)
        listed = [typed(each) for each in _ITEM.findall(text) if each.strip()]
    return [value for each in listed for value in values_in(each, MOST_POINTS_SHOWN)]


def _quoted(value: Any) -> Any:
    """Puts quotes round a value such as `set:1,3`, so that it is read back as one."""
    is_split = isinstance(value, str) and len(_ITEM.findall(value)) > 1
    return json.dumps(value, ensure_ascii=False) if is_split else value


def _densities(population: Values, spec: str) -> list[float]:
    others = (share for each, share in population.items() if each != spec)
    room = 1 - sum(fraction(share) for share in others if word(share) != "rest")
    return [each for each in _DENSITIES if each <= room] or [0]


def _sweep_first_density(values: Values) -> None:
    population = values["population"]
    first = next(spec for spec, share in population.items() if word(share) != "rest")
    make_room(population, first)
    values.setdefault("sweep", {})[f"population.{first}"] = _densities(population, first)
