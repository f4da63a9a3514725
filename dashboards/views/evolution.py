"""The evolving population, live."""

from itertools import cycle

import numpy as np
from markupsafe import Markup

from pokerlab.abm.simplest.theory.equilibria import equilibrium
from pokerlab.dashboards.state.drafts import Values
from pokerlab.dashboards.state.evolution import EvolutionRun, LiveEvolution
from pokerlab.dashboards.state.stepping import STEP
from pokerlab.dashboards.views.simplest_cards import cards_in_words
from pokerlab.dashboards.views.stepped import SteppedView, StepPlace
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.charts import (
    SWINGS,
    Axis,
    Chart,
    legend_key,
    percent,
    plottable,
    smoothed,
)
from pokerlab.dashboards.widgets.controls import Element, html
from pokerlab.dashboards.widgets.markup import (
    caption,
    figures,
    heading,
    headline,
    join,
    problem,
    shorten,
    tag,
)
from pokerlab.scenarios.figures.style import GREY, INK, SERIES

_CLOSE_UP, _MOST_BARS = 100, 500  # steps
_MOST_MEANS = 150
_WHOLE, _LATEST = "Whole run", f"Last {_CLOSE_UP} steps"


class _Place(StepPlace):
    close_up: bool = False


class EvolutionView(SteppedView[EvolutionRun, _Place]):
    first_scenario = "imitation"
    tables = ("steps", "shares", "betting", "switches")
    speed = "Fast"

    at = _Place()

    def start(self, arguments: Values, step: int) -> LiveEvolution:
        return LiveEvolution(arguments, step)

    def main(self) -> list[Element]:
        now, setup = self.now, dict(self.draft.checked.setup)
        spans = setup["steps"] > _CLOSE_UP and widgets.choice(
            self.page, (_WHOLE, _LATEST), _LATEST if self.at.close_up else _WHOLE, self._set_span
        )
        toolbar = self.toolbar([self.step_button("Step", STEP, "step-forward", "One step")], spans)
        how = {
            "imitation": "copy those who earned more",
            "best_response": "switch to the best answer",
        }
        title = headline(
            "Does a population find the equilibrium?",
            f"{setup['players']:,} players play Simplest Poker in pairs, and then some "
            f"{how[setup['rule']]}.",
        )
        if now is None:
            return [html("top", title), toolbar, widgets.waiting(self.playback.error, "Starting…")]
        latest = {
            "Step": f"{now.step:,}",
            "Commonest": shorten(_brief(now.columns["commonest"][-1]), 24),
            "Exploitability": f"{now.columns['exploitability'][-1]:.3f}",
        }
        x = Axis(0, setup["steps"], "Step", lambda step: f"{step:,.0f}", whole=True)
        if self.at.close_up:
            x.low = max(0, now.step - _CLOSE_UP)
            x.high = x.low + _CLOSE_UP
        names = ("exploitability", *now.reporters)
        lower = [_betting(now, x), *(_column(now, x, name) for name in names)]
        colours = self.page.colours(now.model.game, now.shares)
        return [
            html("top", title, figures(latest), problem(self.playback.error)),
            toolbar,
            html("card mix", _shares(now, x, colours, self.page.width)),
            html("pair", (tag("div.card", each) for each in lower)),
        ]

    def _set_span(self, span: str) -> None:
        self.at = _Place(close_up=span == _LATEST)


def _brief(kind: str) -> str:
    """Writes a set with its runs of cards joined, in a way that the form can read."""
    agent, _, cards = kind.partition(":")
    if agent != "set" or cards.count(",") < 3:
        return kind
    return "set:" + cards_in_words(list(map(int, cards.split(",")))).replace(" ", "")


def _shares(now: EvolutionRun, x: Axis, colours: dict[str, str], width: int) -> Markup:
    chart = Chart(width, 220, x, Axis(0, 1, write=percent, most_ticks=4))
    layers = [(kind, shares, colours[kind]) for kind, shares in now.shares.items()]
    if (others := 1 - np.sum(list(now.shares.values()), axis=0)).max() > 1e-9:
        layers.append(("others", others, GREY))
    # Shares jump, so each step is a bar. Where there is no room for that, a bar is a mean: one
    # step in every so many would turn a short cycle into long phases.
    size = 1 if x.high - x.low <= _MOST_BARS else -(-int(x.high - x.low) // _MOST_MEANS)
    starts = np.arange(int(x.low), now.step + 1, size)
    ends = np.minimum(starts + size, now.step + 1)
    edges = np.clip(np.column_stack([starts, ends]).ravel() - 0.5, x.low, x.high)
    below, middles = np.zeros(len(starts)), (starts + ends - 1) // 2
    for _, shares, colour in layers:
        above = below + (smoothed(shares, middles, size) if size > 1 else shares[starts])
        chart.band(edges, below.repeat(2), above.repeat(2), colour, "bar")
        below = above
    legend = (legend_key(colour, shorten(_brief(kind), 40), "block") for kind, _, colour in layers)
    title = "Share of each strategy"
    about = f"Each bar is a weighted mean of some {4 * size:,} steps. {_LATEST} shows each one."
    return join(
        heading(title),
        tag("div.legend", legend),
        chart.draw(title),
        size > 1 and caption(about),
    )


def _betting(now: EvolutionRun, x: Axis) -> Markup:
    chart, legend = Chart(510, 235, x, Axis(0, 1, write=percent, most_ticks=4)), []
    chances = list(map(float, equilibrium(now.model.game).probabilities))
    cards = np.unique(np.linspace(0, len(chances) - 1, 4).round().astype(int)).tolist()
    steps, is_smoothed = np.arange(int(x.low), now.step + 1), False
    for card, colour in zip(cards, cycle(SERIES[2:])):
        chart.line([x.low, x.high], [chances[card]] * 2, colour, "dashed")
        is_smoothed |= chart.series(steps, now.betting[steps, card], colour)
        chart.dot(now.step, now.betting[-1, card], colour, f"card {card + 1}")
        legend.append(legend_key(colour, str(card + 1)))
    title = heading("Betting, by card", legend, legend_key(GREY, "equilibrium", "dashed"))
    return join(
        title, chart.draw("The mean chance of betting on each card"), is_smoothed and SWINGS
    )


def _column(now: EvolutionRun, x: Axis, name: str) -> Markup:
    values = plottable(now.columns[name][int(x.low) :])
    chart = Chart(510, 235, x, Axis.around(values))
    is_smoothed = chart.series(range(int(x.low), now.step + 1), values, INK)
    chart.dot(now.step, values[-1], INK, name)
    title = heading(name, str(now.columns[name][-1]))
    if name == "exploitability":
        title = heading("Exploitability", "what a best response wins a hand")
    return join(title, chart.draw(name), is_smoothed and SWINGS)
