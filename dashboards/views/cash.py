"""The Cash game view: who wins in the long run, and how far luck alone would spread them."""

from collections.abc import Iterator, Mapping

import numpy as np
from markupsafe import Markup

from pokerlab.abm import CashGame
from pokerlab.abm.models.base.seats import count_columns, ratio
from pokerlab.abm.values.arrays import Floats
from pokerlab.dashboards.state.at_tables import TableRun, Tally
from pokerlab.dashboards.views import at_tables_cards as cards
from pokerlab.dashboards.views.at_tables import TablesView
from pokerlab.dashboards.views.style_map import PlayerStyle, style_map
from pokerlab.dashboards.widgets.charts import Axis, Chart, number
from pokerlab.dashboards.widgets.controls import Element, box, html
from pokerlab.dashboards.widgets.markup import (
    Colours,
    caption,
    empty,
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

_MOST_LINES, _MOST_LEADERS = 200, 5


class CashView(TablesView):
    first_scenario, model_class = "cash", CashGame
    question = "Who wins at the cash tables, and how much of it is luck?"
    step_name, step_length = "Step", "hands_per_step"
    speed = "Fast"

    def story(self, now: TableRun | None) -> str:
        return (
            "{players:,} players at tables of up to {seats}. After each step of "
            "{hands_per_step:,} hands they are seated anew."
            + " Press Play."
            * (not now or not now.step)
        ).format_map(dict(self.draft.checked.setup))

    def latest(self, now: TableRun) -> Mapping[str, object]:
        found = {"Step": now.step, "Hands": now.field.hands}
        if house := now.columns["house"][-1]:
            found["The house, in big blinds"] = round(house / _big_blind(now))
        return {name: f"{each:,}" for name, each in found.items()}

    def overview(self, now: TableRun, player: int | None) -> list[Element]:
        colours = self.colours()
        won, luck = _winnings(now, colours, player)
        styles = style_map(_styles(now, colours, player), player, "Click a player to follow it")
        styles += cards.legend(now, colours)
        return [
            box("pair", self.card("winnings", won), self.card("luck", luck)),
            box(
                "pair",
                box(
                    "column",
                    html("card rates", _rates(now, colours)),
                    self.card("leaders", _leaders(now, colours, player)),
                ),
                self.card("styles", styles),
            ),
            self.moods(now, player),
        ]


def _big_blind(now: TableRun) -> int:
    return now.roster.setup.blinds[0]


def _ranked(now: TableRun) -> list[int]:
    """Returns the players' numbers, from the largest winner down."""
    won = now.field.counts["winnings"][: now.roster.setup.players]
    return list((np.argsort(-won, kind="stable") + 1).tolist())


def _drawn(now: TableRun, chosen: int | None) -> list[int]:
    """Returns the first players, the largest winners and losers, and last the chosen one."""
    ranked = _ranked(now)
    first = range(1, min(len(ranked), _MOST_LINES) + 1)
    players = {*first, *ranked[:_MOST_LEADERS], *ranked[-_MOST_LEADERS:], *filter(None, [chosen])}
    return sorted(players, key=lambda player: (player == chosen, player))


def _winnings(now: TableRun, colours: Colours, chosen: int | None) -> tuple[Markup, Markup]:
    """Draws each player's winnings, and on the same scale what the all-ins added to them."""
    steps, players = list(now.winnings), _drawn(now, chosen)
    tallies = [now.tallies[step] for step in steps]
    own = [each[:, np.array(players) - 1] for each in now.winnings.values()]
    won, adjusted = np.stack(own, axis=-1) / _big_blind(now)
    ranges = list(_ranges_of_luck(now, tallies))
    ends = [won.min(), won.max(), -1, 1, (won - adjusted).min(), (won - adjusted).max()]
    ends += [end for _, mean, reach in ranges for end in (*(mean - reach), *(mean + reach))]
    x, y = cards.steps_axis(now, "Step"), Axis.around(ends, "Big blinds")
    fan, luck = Chart(cards.WIDTH, 280, x, y), Chart(cards.WIDTH, 280, x, y)
    for label, mean, reach in ranges:
        fan.band(steps, mean - reach, mean + reach, colours[label])
    for chart, lines in ((fan, won), (luck, won - adjusted)):
        for player, line in zip(players, lines, strict=True):
            own_colour, hint = colours[now.entered_as(player)], f"#{player}: {number(line[-1])}"
            colour, style = (INK, "solid") if player == chosen else (own_colour, "career")
            chart.clickable_line(steps, line, colour, style, hint, f"player {player}")
    everyone = now.roster.setup.players
    some = len(players) < everyone and tag(
        "span.printed", f"{len(players)} of {everyone:,} players, with the highest and the lowest"
    )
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


def _rates(now: TableRun, colours: Colours) -> Markup:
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
    )


def _leaders(now: TableRun, colours: Colours, chosen: int | None) -> Markup:
    """Ranks the largest winners and the chosen player. Equal winnings share a rank."""
    if not now.step:
        return join(heading("The leaders"), empty("Nobody has won anything yet."))
    players = list(dict.fromkeys([*_ranked(now)[:_MOST_LEADERS], *filter(None, [chosen])]))
    counts, rows = now.field.counts[: now.roster.setup.players], []
    for player in players:
        own = counts[player - 1]
        rank = 1 + np.count_nonzero(counts["winnings"] > own["winnings"])
        name = tag("span." + "chosen" * (player == chosen), cards.player(now, player, colours))
        results = (f"{own[each] / _big_blind(now):+z,.0f}" for each in ("winnings", "expected"))
        rows.append((f"{rank:,}", name, *results))
    headers = "", "Player", "Big blinds won", "All-ins by their chances"
    picks = (f"player {player}" for player in players)
    return join(heading("The leaders", "Click one to follow it"), table(headers, rows, picks))


def _styles(now: TableRun, colours: Colours, chosen: int | None) -> Iterator[PlayerStyle]:
    players = _drawn(now, chosen)
    style = count_columns(now.field.counts[np.array(players) - 1])
    for player, vpip, pfr in zip(players, style["vpip"], style["pfr"], strict=True):
        yield PlayerStyle(player, f"#{player}", vpip, pfr, colours[now.entered_as(player)])
