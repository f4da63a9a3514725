"""The Real hands view: what hand histories show, and any hand of them."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field

from pokerlab.abm.values.arrays import Ints
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Settings, Whole, checked
from pokerlab.dashboards.state import hand_files
from pokerlab.dashboards.state.drafts import Control, Draft, Values, put
from pokerlab.dashboards.state.hands_draft import HandsDraft
from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.scenario_draft import point_values
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.views import real_hands_cards as cards
from pokerlab.dashboards.views.view import Tabs, View
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.controls import Button, Element, Files, box, buttons, html
from pokerlab.dashboards.widgets.drop import drop
from pokerlab.dashboards.widgets.markup import headline, note, problem
from pokerlab.dashboards.widgets.table import hand_buttons
from pokerlab.scenarios.experiment.scenario import Scenario
from pokerlab.scenarios.files.csv_files import csv_text
from pokerlab.scenarios.hands.reading import HandHistories
from pokerlab.scenarios.hands.sources import WHAT_IS_READ
from pokerlab.scenarios.hands.summary import HandSummary, summarize
from pokerlab.scenarios.humans.fit import fit_field

_Counted = Annotated[Whole, Field(ge=1)]


class _Place(Settings):
    """Says what is shown. A player goes by its number, so that no address has a name."""

    player: _Counted | None = None
    hand: _Counted | None = None  # among those that are shown


class _Shown(NamedTuple):
    histories: HandHistories
    summary: HandSummary
    rows: pd.DataFrame  # of the chosen player, or of all
    hands: Ints  # the indexes of those rows' hands
    cards: cards.Cards


class _Choice(Draft[_Place]):
    def __init__(self, shown: _Shown, at: _Place) -> None:
        self.shown = shown
        super().__init__(at.model_dump())

    def check(self, values: Values) -> _Place:
        most = Annotated[Whole, Field(ge=1, le=len(self.shown.hands))]
        hand = checked("Hand", values["hand"], most) if values.get("hand", "") != "" else None
        return _Place(player=values.get("player"), hand=hand)

    def make_controls(self) -> Iterator[Control]:
        names, player = self.shown.summary.rows["player"].cat.categories, self.checked.player

        def number(name: str) -> int | None:
            if name and name not in names:
                raise InputError(f"These hands have no player {name[:40]!r}.")
            return list(names).index(name) + 1 if name else None

        def choose(values: Values, player: int | None) -> None:
            values.update(player=player, hand=None)

        name, hint = names[player - 1] if player else "", "A name as the files have it"
        yield Control("player", "Player", name, choose, hint, read=lambda t: number(t.strip()))
        label = f"Hand (of {len(self.shown.hands):,})"
        yield Control("hand", label, self.checked.hand or "", put("hand"), "Opens that hand")


class RealHandsView(View):
    draft: HandsDraft

    def __init__(self, page: Session, tabs: Tabs) -> None:
        super().__init__(page, tabs)
        self.draft, self._at = HandsDraft(page.library, page.browser), _Place()
        self._job: Job[_Shown] | None = None
        self._measured: tuple[object, ...] = ()  # the files, the settings and the player
        self._choice: _Choice | None = None
        self._fitting: Job[None] | None = None

    def begin(self, place: Values) -> None:
        self._at, self._choice, source = _Place(**place), None, self.draft.checked
        if self._measured != (wanted := (source, self.values, self._at.player)):
            self._measured, self._fitting = wanted, None
            if source is None:
                self._job = None
            else:
                work = partial(_measure, source, self.values, self._at.player)
                self._job = self.page.start(work, self._job)

    def edited(self) -> None:
        """Stays with the chosen player, unless the edit has chosen other files."""
        has_same_files = self._measured[:1] == (self.draft.checked,)
        self.begin({"player": self._at.player} if has_same_files else {})

    def place(self) -> Values:
        return self._at.model_dump(exclude_none=True)

    def made_with(self) -> Values:
        shown = self._shown
        return self.values | ({"hands": shown.summary.title} if shown else {})

    def files(self) -> Files:
        if not (shown := self._shown):
            return {}
        return {"Players": ("players.csv", lambda: csv_text(shown.summary.players.reset_index()))}

    def sidebar(self) -> list[Element]:
        page, parts = self.page, [self.form()]
        if shown := self._shown:
            self._choice = choice = self._choice or _Choice(shown, self._at)
            parts += [widgets.form(page, "Find", choice, lambda: self._go(choice.checked))]
        return [*parts, self._job and self._drop(), self.downloads()]

    def main(self) -> list[Element]:
        page, job, shown = self.page, self._job, self._shown
        if job is None:
            return [html("top", _QUESTION), box("card waiting", self._drop(), html("", _ABOUT))]
        everyone = Button("All players", partial(self._go, _Place()), "arrow-left")
        row = [everyone] if self._at.player else []
        if shown is None:
            done = f" {job.done / job.total:.0%}" if job.done < job.total else ""
            waiting = widgets.waiting(job.error, f"Reading the hands…{done}")
            return [
                html("top", _QUESTION),
                bool(row) and box("toolbar", buttons(page, row)),
                waiting,
            ]
        if self._at.hand:
            return self._hand(shown, min(self._at.hand, len(shown.hands)))
        row += [Button("See the hands", partial(self._open, 1), "cards-playing-outline")]
        is_fitting = bool(self._fitting and self._fitting.running)
        simulate, hint = partial(self._simulate, shown), "Opens a cash game of fitted players"
        label = f"Simulate players like {'this one' if self._at.player else 'these'}"
        row += [Button(label, simulate, "play", not is_fitting, hint=hint)]
        drawn = shown.cards
        shown_cards = (
            widgets.clickable(page, self._pick, f"card {classes}", content)
            for classes, content in drawn.cards
        )
        toolbar = box("toolbar", buttons(page, row), html("status", is_fitting and "Fitting…"))
        top = html("top", drawn.top, problem(self._fitting.error if self._fitting else None))
        return [top, toolbar, box("pair", *shown_cards)]

    @property
    def _shown(self) -> _Shown | None:
        return self._job.value if self._job else None

    def _hand(self, shown: _Shown, number: int) -> list[Element]:
        back = Button("Back to the figures", partial(self._open, None), "arrow-left")
        row = [back, *hand_buttons(lambda: self._at.hand or 1, len(shown.hands), self._open)]
        title = f"Hand {number:,} of {len(shown.hands):,}"
        card = cards.hand(shown.histories, shown.summary, int(shown.hands[number - 1]), title)
        top = html("top", headline(shown.summary.title, "Cards that no file shows lie face down."))
        return [top, box("toolbar", buttons(self.page, row)), card]

    def _drop(self) -> Element:
        words = f"Drop hand histories here, or choose them: up to {hand_files.MAX_MEGABYTES} MB"
        most = hand_files.MAX_FILES, hand_files.MAX_MEGABYTES * 10**6
        return drop(self.page, words, most, hand_files.TOO_LARGE, self._take)

    def _take(self, files: object) -> None:
        name = hand_files.keep_drop(self.page.browser, files)
        self.draft.replace({"loss": self.values["loss"], "files": name})
        self.begin({})

    def _simulate(self, shown: _Shown) -> None:
        def fit(job: Job[None]) -> None:
            field = fit_field(shown.rows, shown.summary.tilt.loss)
            self.page.post(partial(watch, point_values(Scenario(field.scenario), 0)))

        def watch(values: Values) -> None:
            if self.tabs.begun.get(self.tabs.shown) is self:  # The user may have gone elsewhere.
                self.tabs.watch("cash", values)

        self._fitting = self.page.start(fit, self._fitting)

    def _open(self, hand: int | None) -> None:
        if hand is not None and (shown := self._shown):
            hand = min(max(hand, 1), len(shown.hands))
        self._go(_Place(player=self._at.player, hand=hand))

    def _go(self, at: _Place) -> None:
        if (at.player, bool(at.hand)) != (self._at.player, bool(self._at.hand)):
            self.page.leave()
            self.page.reveal("top")
        self.begin(at.model_dump())

    def _pick(self, words: list[str], x: float, y: float) -> None:
        if words[0] == "player":
            self._go(_Place(player=int(words[1])))
        elif shown := self._shown:
            self._open(int(np.searchsorted(shown.hands, int(words[1]))) + 1)


_QUESTION = headline("What do your own hands show?", "How people play, win and tilt.")
_ABOUT = note(
    WHAT_IS_READ,
    " They go no further than the computer that runs this dashboard, and are deleted when it "
    "stops. Name larger ones when you start it: pokerlab dashboard FOLDER",
)


def _measure(
    source: hand_files.HandFiles, values: Values, player: int | None, job: Job[_Shown]
) -> _Shown:
    histories = source.read(job.progress)
    names = histories.rows["player"].cat.categories
    if player and player > len(names):
        raise InputError(f"These hands have only {len(names):,} players.")
    name = str(names[player - 1]) if player else None
    summary = summarize(histories.rows, name, loss=values["loss"], unit=values.get("unit"))
    rows = summary.rows if name is None else summary.rows[summary.rows["player"] == name]
    drawn = cards.draw(histories, summary, rows)
    return _Shown(histories, summary, rows, np.unique(rows["hand"]), drawn)
