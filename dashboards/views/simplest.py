"""The Simplest Poker view: two strategies under the exact theory."""

from pokerlab.abm.values.reading import Settings
from pokerlab.dashboards.state.drafts import Values
from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.state.strategies import Analysis, PairDraft, analyse
from pokerlab.dashboards.views import simplest_cards as cards
from pokerlab.dashboards.views.view import Tabs, View
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.controls import Element, box, html
from pokerlab.dashboards.widgets.markup import headline


class SimplestView(View):
    draft: PairDraft

    def __init__(self, page: Session, tabs: Tabs) -> None:
        super().__init__(page, tabs)
        self.draft = PairDraft(page.library)
        self._job: Job[Analysis] | None = None

    def begin(self, place: Values) -> None:
        Settings(**place)  # It has none.
        pair = self.draft.checked
        self._job = self.page.start(lambda _: analyse(pair), self._job)
        self._job.wait(0.2)  # A small deck is solved by then, and the cards do not flicker.

    def made_with(self) -> Values:
        game, kinds, _ = self.draft.checked
        seats = {kind.label: {"use": kind.agent.__name__} | kind.parameters for kind in kinds}
        return dict(game) | seats

    def main(self) -> list[Element]:
        error = self._job.error if self._job else None
        found = self._job.value if self._job else None
        if error or not found:
            return [
                html("top", headline("World's Simplest Poker")),
                widgets.waiting(error, "Solving…"),
            ]
        return [
            html("top", cards.story(found)),
            box(
                "pair",
                html("card", cards.by_card(found)),
                html("card answers roomy", cards.answers(found)),
                html("card cutoffs", cards.cutoffs(found)),
                html("card sets", cards.betting_sets(found)),
            ),
        ]
