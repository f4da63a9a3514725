"""The scenario of a sweep, as a form."""

from collections.abc import Iterator
from typing import Any

from pokerlab.abm.models.registry import runs_of
from pokerlab.abm.models.tournament.setup import Roster
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import fraction, items, word
from pokerlab.dashboards.state.drafts import Control, Values, field_control, label_of, put
from pokerlab.dashboards.state.scenario_draft import ScenarioDraft, point_values
from pokerlab.scenarios.experiment.keys import typed
from pokerlab.scenarios.experiment.scenario import ExperimentSetup, Scenario, map_files
from pokerlab.scenarios.experiment.sweeps import Sweep

MAX_POINTS, MAX_TOURNAMENTS = 1000, 1_000_000

_DENSITIES = (0.005, 0.02, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8)
_QUICK_RUN = 200  # tournaments a point


class SweepDraft(ScenarioDraft):
    """A scenario with no sweep gets one over the density of its first kind."""

    def scenario(self) -> Scenario:
        return _scenario(self.values)

    def scenario_names(self) -> list[str]:
        return [name for name, each in self.library.scenarios.items() if each.model == "tournament"]

    def values_of(self, name: str, seed: int) -> Values:
        scenario = self.library.scenarios[name]
        values = runs_of(scenario.model).arguments(point_values(scenario, 0, seed, name))
        values["sweep"] = map_files(scenario.sweep, lambda file: str(scenario.folder / file))
        values["tournaments"] = scenario.tournaments
        if not scenario.sweep:
            values["tournaments"] = min(scenario.tournaments, _QUICK_RUN)
            _compare_tilt(values, values.get("tilt") is True)
            _sweep_density(values)
        return values

    def check(self, values: Values) -> Roster:
        roster, scenario = super().check(values), _scenario(values)
        points = len(scenario.points)
        if points > MAX_POINTS or points * scenario.tournaments > MAX_TOURNAMENTS:
            raise InputError(
                f"{points:,} points of {scenario.tournaments:,} tournaments are too many for the "
                f"page, which takes {MAX_POINTS:,} points and {MAX_TOURNAMENTS:,} tournaments in "
                "all. `pokerlab run --out` plays more, and keeps them."
            )
        Sweep(scenario)
        return roster

    def make_controls(self) -> Iterator[Control]:
        sweep = self.values["sweep"]
        for control in super().make_controls():
            if control.key == "seed":
                yield from self._sweep_controls()
            if control.key in sweep and control.kind:
                control.choices = {"varies": control.value}
            elif control.key.replace("levels", "blinds") in sweep:
                continue
            yield control

    def change_game(self, values: Values, spec: str) -> None:
        super().change_game(values, spec)
        values["sweep"] = {k: v for k, v in values["sweep"].items() if k in ("stack", "blinds")}
        _sweep_density(values)

    def leave(self, values: Values, label: str) -> None:
        super().leave(values, label)
        gone = set(self.values["population"]) - set(values["population"])
        names = {f"population.{spec}" for spec in gone}
        values["sweep"] = {k: v for k, v in values["sweep"].items() if k not in names}
        if names & set(self.values["sweep"]):
            _sweep_density(values)

    def _sweep_controls(self) -> Iterator[Control]:
        sweep = self.values["sweep"]
        compares = sweep.get("tilt") == [False, True]
        hint = "Play every point both without tilt and with it"
        yield Control("compare", "Compare with and without tilt", compares, _compare_tilt, hint)
        for name, each in sweep.items():
            if name != "tilt" or not compares:
                section, _, rest = name.partition(".")
                label = f"{label_of(name.removeprefix('agents.'))}: values to try"
                if section == "population":
                    label = f"Densities of {rest.rpartition('.py:')[2]}"
                write, hint = put("sweep", name), "A list, with commas between"
                yield Control(f"sweep.{name}", label, each, write, hint, read=_list)
        yield field_control(ExperimentSetup(tournaments=self.values["tournaments"]), "tournaments")


def _scenario(values: Values) -> Scenario:
    return Scenario({k: v for k, v in values.items() if k != "name"}, name=values["name"])


def _list(text: str) -> list[Any]:
    whole = typed(f"[{text}]")
    return whole if isinstance(whole, list) else list(map(typed, items(text)))


def _compare_tilt(values: Values, compares: object) -> None:
    others = {name: each for name, each in values["sweep"].items() if name != "tilt"}
    values["sweep"] = ({"tilt": [False, True]} if compares is True else {}) | others


def _sweep_density(values: Values) -> None:
    """Of the first kind, against the one that is the rest or else the last."""
    population = values["population"]
    if len(population) < 2:
        return
    rest = next((k for k, share in population.items() if word(share) == "rest"), [*population][-1])
    population[rest] = "rest"
    first, *others = (spec for spec in population if spec != rest)
    room = 1 - sum(fraction(population[spec]) for spec in others)
    values["sweep"][f"population.{first}"] = [each for each in _DENSITIES if each <= room] or [0]
