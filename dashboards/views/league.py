"""The League view: everyone against everyone."""

from markupsafe import Markup

from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.league_draft import LeagueDraft
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.views.tournament import form_buttons
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.charts import shade
from pokerlab.dashboards.widgets.controls import Button, Element, box, buttons, html
from pokerlab.dashboards.widgets.markup import estimate, heading, headline, join, note, table, tag
from pokerlab.scenarios.files.csv_files import csv_text
from pokerlab.scenarios.play.leagues import League

_MOST_CYCLES = 5


class LeagueView:
    def __init__(self, page: Session) -> None:
        self.page, self.draft = page, LeagueDraft(page.library, "league")
        self._job: Job[League] | None = None
        self._is_stale = False

    def sidebar(self) -> list[Element]:
        page, draft, league = self.page, self.draft, self._job and self._job.value
        return [
            widgets.form(
                page, "league", draft, self._changed, None, form_buttons(draft, self._changed)
            ),
            league
            and widgets.downloads(
                page, {"Win rates": ("league.csv", lambda: csv_text(league.table))}
            ),
        ]

    def main(self) -> list[Element]:
        job, league = self._job, self._job and self._job.value
        title = headline("Who beats whom?", "Every agent plays many matches against every other.")
        button = Button("Run", self._run, "play", primary=True)
        is_running = bool(job and job.running and not job.cancelled)
        if job and is_running:
            button = Button("Cancel", job.cancel, "stop", primary=True)
        stale = " The settings have changed since." * self._is_stale
        status = job and widgets.job_status(job, job.done, job.total, "matches", stale)
        toolbar = box("toolbar", buttons(self.page, [button]), html("status", status))
        if not league:
            words = "Playing…" if is_running else "Choose the agents, and press Run."
            return [
                html("top", title),
                toolbar,
                widgets.waiting(job.error if job else None, words, is_running),
            ]
        about = f"{league.duels[0].matches:,} matches for each pair, with seed {league.seed}."
        return [
            html("top", headline(f"{league.ranking[0]} heads the league", about)),
            toolbar,
            box(
                "wide-left",
                html("card heat", _heat_map(league)),
                html("card ratings roomy", _ratings(league)),
            ),
        ]

    def _changed(self) -> None:
        self._is_stale = self._job is not None

    def _run(self) -> None:
        self._job, self._is_stale = self.page.start(self.draft.work(), self._job), False


def _heat_map(league: League) -> Markup:
    rows = []
    for kind, rates in league.win_rates.items():
        cells = []
        for other in league.ranking:
            if (rate := rates.get(other)) is None:
                cells.append(tag("td"))
                continue
            interval = tag("small", f"{100 * rate.low:.1f}–{100 * rate.high:.1f}")
            hint = f"{kind} beats {other}: {rate:.1%}"
            cells.append(
                tag(
                    "td", f"{rate.value:.1%}", interval, style=shade(2 * rate.value - 1), title=hint
                )
            )
        rows.append(tag("tr", tag("th", kind, title=kind), cells))
    head = tag(
        "thead", tag("tr", tag("th"), (tag("th", each, title=each) for each in league.ranking))
    )
    grid = tag(
        "table." + "many" * (len(rows) > 7), head, tag("tbody", rows), style=f"--rows:{len(rows)}"
    )
    return join(heading("How often the row beats the column", "with 95% intervals"), grid)


def _ratings(league: League) -> Markup:
    ratings = enumerate(league.ratings.items(), 1)
    rows = ((place, kind, estimate(rating, "+,.0f")) for place, (kind, rating) in ratings)
    cycles = [" beats ".join((*cycle, cycle[0])) for cycle in league.cycles]
    return join(
        heading("Ratings", "with 95% intervals"),
        table(["", "Agent", "Elo scale"], rows),
        note(
            "Bradley-Terry ratings, with a mean of 0. A lead of 400 stands for odds of ten to one."
        ),
        league.has_open_gap
        and note("Some agents never beat the rest, so may be far weaker still."),
        (note(tag("b", "A cycle: "), cycle) for cycle in cycles[:_MOST_CYCLES]),
        len(cycles) > _MOST_CYCLES and note(f"There are {len(cycles)} such cycles."),
        not cycles and note("No cycle of agents that beat each other is clear of the intervals."),
    )
