"""The Cash game view: who wins in the long run, and how far luck alone would spread them."""

from collections.abc import Iterator, Mapping

import numpy as np
from markupsafe import Markup

from pokerlab.abm import CashGame
from pokerlab.abm.models.base.seats import count_columns, ratio
from pokerlab.abm.values.arrays import Floats
from pokerlab.dashboards.state.at_tables import MOST_LINES, TableRun, Tally
from pokerlab.dashboards.views import at_tables_cards as cards
from pokerlab.dashboards.views.at_tables import TablesView
from pokerlab.dashboards.views.style_map import Style, style_map
from pokerlab.dashboards.widgets.charts import Axis, Chart, number
from pokerlab.dashboards.widgets.controls import Element, box, html
from pokerlab.dashboards.widgets.markup import (
    Colours,
    caption,
    estimate,
    heading,
    join,
    kind,
    note,
    shorten,
    table,
    tag,
)
from pokerlab.scenarios.figures.style import INK
from pokerlab.scenarios.measures.statistics import Z95, mean_of

_MOST_POINTS = 100  # of a line


class CashView(TablesView):
    first_scenario, model_class = "cash", CashGame
    question = "Who wins at the cash tables, and how much of it is luck?"
    step_name, step_length = "Step", "hands_per_step"
    speed = "Fast"

    def story(self, now: TableRun | None) -> str:
        return (
            "{players:,} players at tables of up to {seats}. After each step of "
            "{hands_per_step:,} hands they are seated anew."
        ).format_map(dict(self.draft.checked.setup))

    def latest(self, now: TableRun) -> Mapping[str, object]:
        found = {"Step": now.step, "Hands": now.field.hands}
        if house := now.columns["house"][-1]:
            found["The house, in big blinds"] = round(house / _big_blind(now))
        return {name: f"{each:,}" for name, each in found.items()}

    def overview(self, now: TableRun, player: int | None) -> list[Element]:
        colours = self.colours()
        won, luck = _winnings(now, colours, player)
        styles = style_map(_styles(now, colours), player, "Click a player to follow it")
        styles += cards.legend(now, colours)
        return [
            box("pair", self.card("winnings", won), self.card("luck", luck)),
            box(
                "pair",
                html("card rates", _rates(now, colours, player)),
                self.card("styles", styles),
            ),
            self.moods(now, player),
        ]


def _big_blind(now: TableRun) -> int:
    return now.roster.setup.blinds[0]


def _winnings(now: TableRun, colours: Colours, chosen: int | None) -> tuple[Markup, Markup]:
    """Draws each player's winnings, and on the same scale what the all-ins added to them."""
    steps = np.unique(np.linspace(0, now.step, _MOST_POINTS).round().astype(int))
    tallies = [now.tallies[step] for step in steps]
    won, adjusted = np.stack([tally.lines for tally in tallies], axis=-1) / _big_blind(now)
    ranges = list(_ranges_of_luck(now, tallies))
    ends = [won.min(), won.max(), -1, 1, (won - adjusted).min(), (won - adjusted).max()]
    ends += [end for _, mean, reach in ranges for end in (*(mean - reach), *(mean + reach))]
    x, y = cards.steps_axis(now, "Step"), Axis.around(ends, "Big blinds")
    fan, luck = Chart(cards.WIDTH, 280, x, y), Chart(cards.WIDTH, 280, x, y)
    for label, mean, reach in ranges:
        fan.band(steps, mean - reach, mean + reach, colours[label])
    for chart, lines in ((fan, won), (luck, won - adjusted)):
        for player in sorted(range(1, len(lines) + 1), key=lambda each: each == chosen):
            points = zip(chart.across(steps), chart.up(lines[player - 1]), strict=True)
            mark = tag(
                f"polyline.{'solid' if player == chosen else 'career'}",
                tag("title", f"#{player}: {number(lines[player - 1, -1])}"),
                points=" ".join(f"{x:.0f},{y:.1f}" for x, y in points),
                stroke=INK if player == chosen else colours[now.entered_as(player)],
                data_pick=f"player {player}",
            )
            chart.marks.append(mark)
    players = now.roster.setup.players
    some = players > MOST_LINES and f"of the first {MOST_LINES} of {players:,} players"
    about = "Luck alone would keep 95% of a kind's players in its band, if they were all alike."
    rest = "What each player won, less what its all-ins were worth. It is one part of the luck."
    return (
        join(
            heading("Winnings", some),
            fan.draw("Winnings"),
            cards.legend(now, colours),
            caption(about),
        ),
        join(
            heading("Luck in all-ins", some),
            luck.draw("Luck in all-ins"),
            cards.legend(now, colours),
            caption(rest),
        ),
    )


def _ranges_of_luck(now: TableRun, tallies: list[Tally]) -> Iterator[tuple[str, Floats, Floats]]:
    """Gives each kind's mean winnings at these steps, and how far chance reaches around those."""
    players = now.roster.setup.players
    kinds, squares = now.field.starting_kinds[:players], now.field.counts["squares"][:players]
    for own, label in now.entrants.items() if now.step else ():
        won, hands = np.array([[each.winnings[own], each.hands[own]] for each in tallies]).T
        won, size = won / _big_blind(now), np.count_nonzero(kinds == own)
        variance = ratio(squares[kinds == own].sum(), hands[-1]) - ratio(won[-1], hands[-1]) ** 2
        yield label, won / size, Z95 * np.sqrt(np.maximum(variance, 0) * hands / size)


def _rates(now: TableRun, colours: Colours, chosen: int | None) -> Markup:
    """Lists each kind's win rate.

    The intervals are between steps, since the players at one table win from each other.
    """
    rows, counts = [], now.field.counts[: now.roster.setup.players]
    for own, label in now.entrants.items():
        sums = [[each.hands[own], each.winnings[own], each.adjusted[own]] for each in now.tallies]
        hands, *results = np.diff(sums, axis=0).T
        rates = (100 * each[hands > 0] / hands[hands > 0] / _big_blind(now) for each in results)
        cells = [estimate(mean_of(each), "+z,.1f") if len(each) > 1 else "–" for each in rates]
        size = np.count_nonzero(now.field.starting_kinds[: len(counts)] == own)
        rows.append((kind(label, colours, shorten(label, 18)), f"{size:,}", *cells))
    return join(
        heading("Big blinds per 100 hands", "with 95% intervals"),
        table(("Entered as", "Players", "Won", "All-ins by their chances"), rows),
        note("The intervals are for these very players, from how much their steps differ."),
        chosen is not None and now.step > 0 and _own(now, chosen, colours),
    )


def _own(now: TableRun, player: int, colours: Colours) -> Markup:
    own = {
        name: each.item() for name, each in count_columns(now.field.counts[[player - 1]]).items()
    }
    won, adjusted = (own[name] / _big_blind(now) for name in ("winnings", "adjusted_winnings"))
    return tag(
        "p.finding",
        cards.player(now, player, colours),
        f" stands at {won:+z,.0f} big blinds after {own['hands']:,} hands, and at "
        f"{adjusted:+z,.0f} with all-ins by their chances.",
    )


def _styles(now: TableRun, colours: Colours) -> Iterator[Style]:
    style = count_columns(now.field.counts[: min(now.roster.setup.players, MOST_LINES)])
    for player, (vpip, pfr) in enumerate(zip(style["vpip"], style["pfr"], strict=True), 1):
        yield Style(player, f"#{player}", vpip, pfr, colours[now.entered_as(player)])
