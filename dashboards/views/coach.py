"""The Coach view: how one agent plays, where it loses, and what can beat it."""

from collections.abc import Callable

from pokerlab.dashboards.state.coach_draft import CoachDraft
from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.views import coach_cards as cards
from pokerlab.dashboards.views.run_view import RunView
from pokerlab.dashboards.views.view import Tabs
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.controls import Element, Files, box, html
from pokerlab.dashboards.widgets.markup import headline
from pokerlab.scenarios.files.csv_files import csv_text
from pokerlab.scenarios.play.coaching.coach import Coaching


class CoachView(RunView[Coaching]):
    title = "Coach"

    draft: CoachDraft

    def __init__(self, page: Session, tabs: Tabs) -> None:
        super().__init__(page, tabs)
        self.draft = CoachDraft(page.library)

    def work(self) -> Callable[[Job[Coaching]], Coaching]:
        return self.draft.work()

    def files(self) -> Files:
        files = {"Command": ("coach.sh", self.draft.command)}
        if found := self.job and self.job.value:
            files["Habits"] = "habits.csv", lambda: csv_text(found.habits)
            files["Chips"] = "chips.csv", lambda: csv_text(found.chips)
        return files

    def main(self) -> list[Element]:
        job, toolbar = self.job, self.toolbar("steps")
        if not (found := job and job.value):
            title = headline(
                "Where does it lose?", "An agent's habits, its leaks, and its best reply."
            )
            words = "Coaching…" if self.is_running else "Choose an agent, and press Run."
            waiting = widgets.waiting(job.error if job else None, words, self.is_running)
            return [html("top", title), toolbar, waiting]
        (name, opponent), duel = found.duel.kinds, found.duel
        title = headline(
            f"{name} wins {duel.win_rate:.1%} against {opponent}",
            f"That is of {duel.matches:,} matches with seed {duel.seed}. The habits and leaks are "
            f"from {found.hands:,} of their hands. Intervals are 95%.",
        )
        charts = [html("card", cards.chart(*each)) for each in found.charts.items()]
        leaks, reply = html("card leaks roomy", cards.leaks(found)), cards.reply(found)
        return [
            html("top", title),
            toolbar,
            box("wide-left", leaks, html("card reply", reply)),
            *([box("trio even", *charts)] if charts else []),
            box("pair", html("card habits", cards.habits(found)), html("card", cards.chips(found))),
        ]
