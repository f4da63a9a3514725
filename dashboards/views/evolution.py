"""The evolving population, live."""

from functools import partial
from itertools import cycle

import numpy as np
from markupsafe import Markup

from pokerlab.dashboards.state.evolution import FINISH, STEP, Course, EvolutionDraft, LiveEvolution
from pokerlab.dashboards.state.jobs import Playback
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.charts import Axis, Chart, key, percent, plottable
from pokerlab.dashboards.widgets.controls import SPEEDS, Button, Element, box, buttons, html
from pokerlab.dashboards.widgets.markup import (
    empty,
    figures,
    heading,
    headline,
    join,
    problem,
    shorten,
    tag,
)
from pokerlab.scenarios.figures.style import GREY, INK, SERIES
from pokerlab.scenarios.files.csv_files import csv_text

_MOST_LINES = 8


class EvolutionView:
    def __init__(self, page: Session) -> None:
        self.page, self.draft = page, EvolutionDraft(page.library)
        self._speed = "Fast"
        self._begin()

    def sidebar(self) -> list[Element]:
        draft, now = self.draft, self.playback.value
        files = {"Scenario": ("evolution.toml", lambda: draft.scenario().to_toml())}
        if now:
            collector = now.model.datacollector
            files["Steps"] = "steps.csv", lambda: csv_text(collector.get_model_vars_dataframe())
            files["Switches"] = (
                "switches.csv",
                lambda: csv_text(collector.get_table_dataframe("switches")),
            )
        dice = {"seed": Button("Draw a new seed", self._draw_seed, "dice-5")}
        return [
            widgets.form(self.page, "evolution", draft, self._restart, beside=dice),
            widgets.downloads(self.page, files, enabled=not self.playback.busy),
        ]

    def main(self) -> list[Element]:
        page, playback, now = self.page, self.playback, self.playback.value
        row = [
            widgets.play_button(playback, self._ask),
            Button("Step", partial(self._ask, STEP), "step-forward", playback.running),
            Button("Finish", partial(self._ask, FINISH), "flag-checkered", playback.running),
            Button("Reset", self._restart, "restore"),
        ]
        speeds = widgets.choice(page, SPEEDS, self._speed, self._set_speed)
        toolbar = box("toolbar", buttons(page, row), speeds)
        how = {
            "imitation": "copy those who earned more",
            "best_response": "switch to the best answer",
        }
        setup = self.draft.checked
        title = headline(
            "Does a population find the equilibrium?",
            f"{setup.players:,} players play in pairs, and then some {how[setup.rule]}.",
        )
        if now is None:
            return [html("top", title), toolbar, widgets.waiting(playback.error, "Starting…")]
        latest = {
            "Step": f"{len(now.betting) - 1:,}",
            "Commonest": shorten(now.commonest, 16),
            "Exploitability": f"{now.columns['exploitability'][-1]:.3f}",
        }
        lower = [_betting(now), *(_column(now, name) for name in now.columns)]
        return [
            html("top", title, figures(latest), problem(playback.error)),
            toolbar,
            html("card", _shares(now, page)),
            html("pair", (tag("div.card", each) for each in lower)),
        ]

    def _begin(self) -> None:
        make = partial(LiveEvolution, self.draft.values)
        self.playback: Playback[Course] = Playback(make, self.page.refresh, SPEEDS[self._speed])
        self.page.own(self.playback)

    def _restart(self) -> None:
        self.playback.cancel()
        self._begin()

    def _draw_seed(self) -> None:
        self.draft.draw_seed()
        self._restart()

    def _ask(self, order: str) -> None:
        self.playback.ask(order)

    def _set_speed(self, speed: str) -> None:
        self._speed, self.playback.speed = speed, SPEEDS[speed]


def _chart(now: Course, width: int, height: int, y: Axis) -> Chart:
    return Chart(width, height, Axis(0, now.model.setup.steps, "Step", whole=True, most_ticks=8), y)


def _shares(now: Course, page: Session) -> Markup:
    title = "Share of each strategy"
    if not now.shares:
        return join(
            heading(title), empty("There are too many strategies to draw a share for each.")
        )
    chart = _chart(now, 1040, 250, Axis(0, 1, write=percent, most_ticks=4))
    kinds = list(now.shares)
    if len(kinds) > _MOST_LINES:
        largest = sorted(kinds, key=lambda kind: -now.shares[kind].max())[:_MOST_LINES]
        kinds = [kind for kind in kinds if kind in largest]
    colours = page.colours(now.model.game, kinds)
    layers = [(kind, now.shares[kind], colours[kind]) for kind in kinds]
    if (others := 1 - np.sum([now.shares[kind] for kind in kinds], axis=0)).max() > 1e-9:
        layers.append(("others", others, GREY))
    steps, below = np.arange(len(now.betting)), np.zeros(len(now.betting))
    # Each step is a block, since shares jump. The first needs a width before there is a second.
    edges = np.clip(np.column_stack([steps - 0.5, steps + 0.5]).ravel(), 0, chart.x.high)
    for _, shares, colour in layers:
        chart.band(edges, below.repeat(2), (below + shares).repeat(2), colour, "bar")
        below = below + shares
    legend = (key(colour, shorten(kind, 20), "block") for kind, _, colour in layers)
    return join(heading(title, legend), chart.draw(title))


def _betting(now: Course) -> Markup:
    chart, legend = _chart(now, 510, 250, Axis(0, 1, write=percent, most_ticks=4)), []
    cards = np.unique(np.linspace(0, len(now.equilibrium) - 1, 4).round().astype(int)).tolist()
    for card, colour in zip(cards, cycle(SERIES[2:])):
        chart.line([0, chart.x.high], [now.equilibrium[card]] * 2, colour, "dashed")
        chart.line(range(len(now.betting)), now.betting[:, card], colour)
        chart.dot(len(now.betting) - 1, now.betting[-1, card], colour, f"card {card + 1}")
        legend.append(key(colour, str(card + 1)))
    title = heading("Betting, by card", legend, key(GREY, "equilibrium", "dashed"))
    return join(title, chart.draw("The mean chance of betting on each card"))


def _column(now: Course, name: str) -> Markup:
    values = plottable(now.columns[name])
    chart = _chart(now, 510, 250, Axis.around(values))
    chart.line(range(len(values)), values, INK)
    chart.dot(len(values) - 1, values[-1], INK, name)
    if name == "exploitability":
        return join(heading("Exploitability", "what a best response wins a hand"), chart.draw(name))
    return join(heading(name, str(now.columns[name][-1])), chart.draw(name))
