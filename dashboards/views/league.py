"""The League view: everyone against everyone."""

from markupsafe import Markup

from pokerlab.dashboards.state.league_draft import LeagueDraft
from pokerlab.dashboards.views.run_view import RunView
from pokerlab.dashboards.widgets.charts import diverging, svg, text
from pokerlab.dashboards.widgets.controls import Element, Files, box, html
from pokerlab.dashboards.widgets.markup import (
    estimate,
    heading,
    headline,
    join,
    note,
    shorten,
    table,
    tag,
)
from pokerlab.scenarios.contests.leagues import League
from pokerlab.scenarios.figures.style import INK
from pokerlab.scenarios.files.csv_files import csv_text

_MOST_CYCLES = 5


class LeagueView(RunView[League]):
    draft_class, unit = LeagueDraft, "matches"
    question = "Who beats whom?", "Every agent plays many matches against every other."
    invitation, doing = "Choose the agents, and press Run.", "Playing…"

    def tables(self, found: League) -> Files:
        return {"Win rates": ("league.csv", lambda: csv_text(found.table))}

    def summary(self, found: League) -> Markup:
        return _ranking(found)

    def show(self, found: League) -> tuple[Markup, list[Element]]:
        about = f"{found.duels[0].matches:,} matches for each pair, with seed {found.seed}."
        heat = _heat_map(found, min(self.page.width, 680))
        cards = html("card heat", heat), html("card ratings roomy", _ratings(found))
        return headline(f"{found.ranking[0]} heads the league", about), [box("wide-left", *cards)]


def _heat_map(league: League, full_width: int) -> Markup:
    kinds, left, top = league.ranking, 100, 24
    width, height = (full_width - left) / len(kinds), min(0.7 * full_width / len(kinds), 110)
    is_roomy, parts = width >= 75, list[Markup]()
    if not is_roomy:
        top = 70
    for row, kind in enumerate(kinds):
        y, x = top + row * height, left + (row + 0.5) * width
        parts.append(text(shorten(kind, 15), left - 8, y + height / 2 + 4, "end", "cell.row"))
        slanted = f"translate({x:.0f} {top - 6}) rotate(-45)"
        parts.append(
            text(shorten(kind, int(width / 6.3)), x, top - 8)
            if is_roomy
            else tag("g", text(shorten(kind, 13), 0, 0, "start"), transform=slanted)
        )
        for other, rate in league.win_rates[kind].items():
            x, lead = left + kinds.index(other) * width, 2 * rate.value - 1
            middle = {"x": x + width / 2, "text_anchor": "middle"}
            middle["style"] = f"fill:{'#fff' if abs(lead) > 0.7 else INK}"
            words = format(rate.value, ".1%" if width >= 48 else ".0%")
            interval = f"{100 * rate.low:.1f}–{100 * rate.high:.1f}"
            colour = "rgb({},{},{})".format(*diverging(lead))
            parts.append(
                tag(
                    "g.rate",
                    tag("title", f"{kind} beats {other}: {rate:.1%}"),
                    tag("rect", x=x, y=y, width=width - 2, height=height - 2, rx=3, fill=colour),
                    tag(
                        "text",
                        words,
                        y=y + height / 2 + 3 - 4 * is_roomy,
                        font_size=16 if is_roomy else 11,
                        **middle,
                    ),
                    is_roomy and tag("text", interval, y=y + height / 2 + 15, **middle),
                )
            )
    title = "How often the row beats the column"
    about = "with 95% intervals" if is_roomy else "Point at a cell for its 95% interval"
    picture = svg(full_width, top + height * len(kinds) + 20, title, parts)
    return join(heading(title, tag("span.printed", about)), picture)


def _ranking(league: League) -> Markup:
    ratings = enumerate(league.ratings.items(), 1)
    rows = ((place, kind, estimate(rating, "+,.0f")) for place, (kind, rating) in ratings)
    return table(["", "Agent", "Elo scale"], rows)


def _ratings(league: League) -> Markup:
    cycles = [" beats ".join((*cycle, cycle[0])) for cycle in league.cycles]
    return join(
        heading("Ratings", "with 95% intervals"),
        _ranking(league),
        note(
            "Bradley-Terry ratings, with a mean of 0. A lead of 400 stands for odds of ten to one."
        ),
        league.has_open_gap
        and note("Some agents never beat the rest, so may be far weaker still."),
        (note(tag("b", "A cycle: "), cycle) for cycle in cycles[:_MOST_CYCLES]),
        len(cycles) > _MOST_CYCLES and note(f"There are {len(cycles)} such cycles."),
        not cycles and note("No cycle of agents that beat each other is clear of the intervals."),
    )
