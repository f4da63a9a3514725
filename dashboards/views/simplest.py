"""The Simplest Poker view: two strategies under the exact theory, or a population that evolves."""

from functools import cached_property, partial

from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.state.strategies import Analysis, PairDraft, analyse
from pokerlab.dashboards.views import simplest_cards as cards
from pokerlab.dashboards.views.evolution import EvolutionView
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.controls import Element, box, html
from pokerlab.dashboards.widgets.markup import headline

_PAIR, _POPULATION = "Two strategies", "Evolving population"


class SimplestView:
    def __init__(self, page: Session) -> None:
        self.page, self.draft, self._mode = page, PairDraft(page.library), _PAIR
        self._job: Job[Analysis] | None = None
        self._shown: Analysis | None = None  # It stays while the next is worked out.
        self._analyse()

    def sidebar(self) -> list[Element]:
        modes = widgets.choice(
            self.page,
            (_PAIR, _POPULATION),
            self._mode,
            partial(setattr, self, "_mode"),
            "set modes",
        )
        if self._mode == _POPULATION:
            return [modes, *self._evolution.sidebar()]
        return [modes, widgets.form(self.page, "pair", self.draft, self._analyse).key("pair")]

    def main(self) -> list[Element]:
        if self._mode == _POPULATION:
            return self._evolution.main()
        error = self._job.error if self._job else None
        found = self._shown = (self._job and self._job.value) or self._shown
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

    @cached_property
    def _evolution(self) -> EvolutionView:
        return EvolutionView(self.page)

    def _analyse(self) -> None:
        pair = self.draft.checked
        self._job = self.page.start(lambda _: analyse(pair), self._job)
