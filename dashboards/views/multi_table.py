"""The Multi-table view: a tournament's tables as they empty, and who holds the chips."""

import math
from collections.abc import Mapping

import numpy as np
from markupsafe import Markup

from pokerlab.abm import MultiTableTournament
from pokerlab.abm.rules.moods import CALM
from pokerlab.abm.values.arrays import Records
from pokerlab.dashboards.state.at_tables import TableRun
from pokerlab.dashboards.views import at_tables_cards as cards
from pokerlab.dashboards.views.at_tables import TablesView
from pokerlab.dashboards.widgets.charts import Axis, Chart, legend_key, percent, svg, text
from pokerlab.dashboards.widgets.controls import Element, box, html
from pokerlab.dashboards.widgets.markup import (
    Colours,
    caption,
    count,
    empty,
    heading,
    join,
    pickable,
    shorten,
    table,
    tag,
)
from pokerlab.scenarios.figures.style import GREY, INK

_MOST_TABLES, _MOST_LEADERS = 120, 30


class MultiTableView(TablesView):
    first_scenario = "multi_table"
    model_class, question = MultiTableTournament, "Who outlasts a whole field?"
    step_name, step_length, counts_on = "Level", "hands_per_level", True

    def story(self, now: TableRun | None) -> str:
        if now and now.is_over and (champion := now.model.champion):
            how = "wins on chips, at the limit of hands" if now.columns[_LIMIT][-1] else "wins"
            return f"Player #{champion.unique_id}, who entered as {champion.starting_kind}, {how}."
        story = "{players:,} players start at tables of up to {seats}, and one takes all the chips."
        return story.format_map(dict(self.draft.checked.setup))

    def latest(self, now: TableRun) -> Mapping[str, object]:
        names = {"Big blind": "level", "Players left": "alive", "Hands": "hands"}
        found = {name: now.columns[column][-1] for name, column in names.items()}
        return {name: f"{each:,}" for name, each in ({"Level": now.step} | found).items()}

    def overview(self, now: TableRun, player: int | None) -> list[Element]:
        colours, width = self.colours(), max(int(self.page.width * 0.65), 400)
        return [
            box(
                "wide-left",
                self.card("tables", _tables(now, colours, width)),
                self.card("list leaders", _leaders(now, colours)),
            ),
            box("pair", html("card", _shares(now, colours)), html("card", _left(now, colours))),
            self.moods(now, player),
        ]


_LIMIT = "reached_hand_limit"


def _tables(now: TableRun, colours: Colours, width: int) -> Markup:
    """Draws the tables.

    Each keeps its place, and one that has been broken up stays as an outline.
    """
    setup, (tables, places, seats) = dict(now.roster.setup), now.seated
    is_in, total = now.field.alive[seats["player"]], -(-setup["players"] // setup["seats"])
    numbers = list(range(1, total + 1))
    if total > _MOST_TABLES:
        numbers = np.unique(tables[is_in])[:_MOST_TABLES].tolist()
    across = math.ceil(math.sqrt(len(numbers) * width / 480))
    cell = min(width / across, 300)
    usual, parts = seats["chips"][is_in].mean(), []
    for place, number in enumerate(numbers):
        here = is_in & (tables == number)
        angles = 2 * np.pi * places[here] / setup["seats"]
        dots = [
            _dot(now, seat, colours, angle, cell, usual)
            for seat, angle in zip(seats[here], angles, strict=True)
        ]
        felt = tag("ellipse", rx=0.34 * cell, ry=0.2 * cell)
        x, y = cell * (place % across + 0.5), cell * 0.64 * (place // across + 0.5)
        pick = f"table {now.step} {number}" if now.step and (tables == number).any() else None
        parts.append(
            tag(
                "g.small-table." + "closed" * (not dots),
                [felt, text(number, 0, 4), dots],
                transform=f"translate({x + (width - across * cell) / 2:.1f} {y:.1f})",
                **pickable(pick),
            )
        )
    open_ones = len(np.unique(tables[is_in]))
    some = f" The first {len(numbers)} are drawn." * (open_ones > len(numbers))
    height = round(cell * 0.64 * -(-len(numbers) // across) + 14)
    return join(
        heading(count(open_ones, "table"), now.step > 0 and "Click one to see its hands"),
        svg(width, height, "The tables", parts),
        cards.legend(now, colours),
        caption("Colour is what a player entered as, size is chips, and a ring is tilt.", some),
    )


def _dot(
    now: TableRun, seat: Records, colours: Colours, angle: float, cell: float, usual: float
) -> Markup:
    player, chips = int(seat["id"]), int(seat["chips"])
    return tag(
        "circle.member." + "tilted" * bool(seat["mood"] != CALM),
        tag("title", f"#{player} {now.entered_as(player)}: {chips:,} chips"),
        cx=-0.37 * cell * math.sin(angle),
        cy=0.22 * cell * math.cos(angle),
        r=cell * min(max(0.052 * math.sqrt(chips / usual), 0.02), 0.1),
        fill=colours[now.entered_as(player)],
    )


def _leaders(now: TableRun, colours: Colours) -> Markup:
    if now.is_over:
        best = now.table("players").nsmallest(_MOST_LEADERS, "place")
        rows = [
            (place, cards.player(now, who, colours), shorten(now.entered_as(who), 16), f"{hands:,}")
            for place, who, hands in best[["place", "player", "hands"]].to_numpy().tolist()
        ]
        return join(heading("The result"), table(("Place", "Player", "Entered as", "Hands"), rows))
    if not now.step:
        return join(heading("Chip leaders"), empty("All begin with the same chips."))
    tables, _, seats = now.seated
    order = np.argsort(-seats["chips"], kind="stable")[:_MOST_LEADERS]
    order = order[seats["chips"][order] > 0]
    rows = [
        (rank, cards.player(now, who, colours), f"{chips:,}", str(at))
        for rank, (who, chips, at) in enumerate(
            zip(seats["id"][order], seats["chips"][order], tables[order], strict=True), 1
        )
    ]
    picks = [f"table {now.step} {each}" for each in tables[order]]
    return join(heading("Chip leaders"), table(("", "Player", "Chips", "Table"), rows, picks))


def _shares(now: TableRun, colours: Colours) -> Markup:
    y = Axis(0, 1, write=percent, most_ticks=4)
    chart = Chart(cards.WIDTH, 200, cards.steps_axis(now, "Level"), y)
    for name, style in (("chips", "solid"), ("alive", "dashed")):
        sums = np.array([getattr(tally, name) for tally in now.tallies])
        for own, label in now.entrants.items():
            chart.line(range(now.step + 1), sums[:, own] / sums.sum(axis=1), colours[label], style)
            share = sums[-1, own] / sums[-1].sum()
            chart.dot(now.step, share, colours[label], f"{label}: {percent(share)}")
    keys = legend_key(GREY, "of the chips"), legend_key(GREY, "of the players", "dashed")
    title = "Shares by starting kind"
    return join(heading(title, keys), chart.draw(title), cards.legend(now, colours))


def _left(now: TableRun, colours: Colours) -> Markup:
    alive = np.array([tally.alive for tally in now.tallies])
    y = Axis(0, now.roster.setup.players, whole=True, most_ticks=4)
    chart = Chart(cards.WIDTH, 200, cards.steps_axis(now, "Level"), y)
    chart.line(range(now.step + 1), alive.sum(axis=1), INK, "thin")
    for own, label in now.entrants.items():
        chart.line(range(now.step + 1), alive[:, own], colours[label])
        chart.dot(now.step, alive[-1, own], colours[label], f"{label}: {alive[-1, own]:,.0f}")
    title = heading("Players left", legend_key(INK, "all", "thin"))
    return join(title, chart.draw("Players left"), cards.legend(now, colours))
