"""The Coach view: how one agent plays, where it loses, and what can beat it."""

from markupsafe import Markup

from pokerlab.dashboards.state.coach_draft import CoachDraft
from pokerlab.dashboards.views import coach_cards as cards
from pokerlab.dashboards.views.run_view import RunView
from pokerlab.dashboards.widgets.controls import Element, Files, box, html
from pokerlab.dashboards.widgets.markup import headline
from pokerlab.scenarios.files.csv_files import csv_text
from pokerlab.scenarios.learning.coaching.coach import Coaching


class CoachView(RunView[Coaching]):
    draft_class, unit = CoachDraft, "steps"
    question = "Where does it lose?", "An agent's habits, its leaks, and its best reply."
    invitation, doing = "Choose an agent, and press Run.", "Coaching…"

    def tables(self, found: Coaching) -> Files:
        return {
            "Habits": ("habits.csv", lambda: csv_text(found.habits)),
            "Chips": ("chips.csv", lambda: csv_text(found.chips)),
        }

    def summary(self, found: Coaching) -> Markup:
        return cards.summary(found)

    def show(self, found: Coaching) -> tuple[Markup, list[Element]]:
        (name, opponent), duel = found.duel.kinds, found.duel
        title = headline(
            f"{name} wins {duel.win_rate:.1%} against {opponent}",
            f"That is of {duel.matches:,} matches with seed {duel.seed}. The habits and leaks are "
            f"from {found.hands:,} of their hands. Intervals are 95%.",
        )
        charts = [html("card", cards.hand_chart(*each)) for each in found.charts.items()]
        leaks, reply = html("card leaks roomy", cards.leaks(found)), cards.reply(found)
        return title, [
            box("wide-left", leaks, html("card reply", reply)),
            *([box("trio even", *charts)] if charts else []),
            box("pair", html("card habits", cards.habits(found)), html("card", cards.chips(found))),
        ]
