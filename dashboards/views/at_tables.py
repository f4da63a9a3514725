"""What the Cash game and the Multi-table view share: a run of tables, and any hand of it."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Annotated, ClassVar

from markupsafe import Markup
from pydantic import Field

from pokerlab.abm import Hand
from pokerlab.abm.models.at_tables.model import TableModel
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Whole, checked
from pokerlab.dashboards.state.at_tables import HANDS_AT_ONCE, LiveTables, TableRun
from pokerlab.dashboards.state.drafts import Control, Draft, Values, put
from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.playback import PAUSE
from pokerlab.dashboards.state.stepping import STEP
from pokerlab.dashboards.views import at_tables_cards as cards
from pokerlab.dashboards.views.stepped import SteppedView, StepPlace
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.controls import Button, Element, box, buttons, html
from pokerlab.dashboards.widgets.markup import figures, headline, problem
from pokerlab.dashboards.widgets.table import hand_buttons

_Counted = Annotated[Whole, Field(ge=1)]
Where = tuple[int, int, int]  # a step, a table, and the place of a hand among that step's from 1


class _Place(StepPlace):
    player: _Counted | None = None
    hand: tuple[_Counted, _Counted, _Counted] | None = None


class _HandChoice(Draft[Where]):
    """Holds the boxes that choose a hand. `number` gives a step's first hand, and so on."""

    def __init__(
        self, step_name: str, most: Where, where: Where, number: Callable[[int, int], int]
    ) -> None:
        self._step_name, self._most, self._number = step_name, most, number
        step, table, place = where
        super().__init__({"step": step, "table": table, "hand": number(step, place)})

    def check(self, values: Values) -> Where:
        def between(name: str, value: object, low: int, high: int) -> int:
            return int(checked(name, value, Annotated[Whole, Field(ge=low, le=high)]))

        steps, tables, hands = self._most
        step = between(self._step_name, values["step"], 1, steps)
        first = self._number(step, 1)
        hand = between("Hand", values["hand"], first, first + hands - 1)
        return step, between("Table", values["table"], 1, tables), hand - first + 1

    def make_controls(self) -> Iterator[Control]:
        def to_step(values: Values, step: object) -> None:
            values.update(step=step, hand=self._number(checked(self._step_name, step, Whole), 1))

        (steps, tables, _), values = self._most, self.values
        yield Control("step", f"{self._step_name} (of {steps:,})", values["step"], to_step)
        yield Control("table", f"Table (of {tables:,})", values["table"], put("table"))
        yield Control("hand", "Hand", values["hand"], put("hand"))


class TablesView(SteppedView[TableRun, _Place]):
    """Shows a run of tables, or one hand of it.

    A subclass says what its steps are, and gives the headline and the cards of the whole run.
    """

    model_class: ClassVar[type[TableModel]]
    question: ClassVar[str]
    step_name: ClassVar[str]
    step_length: ClassVar[str]  # the key that has the hands of a table in a step
    counts_on: ClassVar[bool] = False  # whether the hands' numbers go on from step to step
    tables = ("steps", "players", "transitions")

    at = _Place()
    _choice: _HandChoice | None = None
    _replay: Job[list[Hand]] | None = None
    _replayed: tuple[object, ...] = ()  # the run, the step, the table and the first hand

    @abstractmethod
    def story(self, now: TableRun | None) -> str: ...

    @abstractmethod
    def latest(self, now: TableRun) -> Mapping[str, object]: ...

    @abstractmethod
    def overview(self, now: TableRun, player: int | None) -> list[Element]: ...

    def start(self, arguments: Values, step: int) -> LiveTables:
        return LiveTables(self.model_class, arguments, step)

    def move_to(self, at: _Place) -> None:
        if (at.player or 0) > dict(self.draft.checked.setup)["players"]:
            raise InputError(f"There is no player {at.player:,}.")
        choice = at.hand and self._choice_of(at.hand, at.step)
        super().move_to(at)
        self._choice = choice

    def colours(self) -> Mapping[str, str]:
        roster = self.now.roster if self.now else self.draft.roster
        return self.page.colours(roster.game, roster.labels) if roster else {}

    def sidebar(self) -> list[Element]:
        if not (self.now and self._choice and self.at.hand):
            return super().sidebar()
        choice, hands = self._choice, self._hands(self.now, self.at.hand)
        shown = self._number(*self.at.hand[::2])
        listed = hands and cards.hand_list(
            self.now, hands, *self.at.hand[:2], shown, self.colours()
        )
        return [
            widgets.form(self.page, "Hand", choice, lambda: self._open(choice.checked)),
            widgets.clickable(self.page, self._pick, "hands", listed or None),
        ]

    def main(self) -> list[Element]:
        now, error = self.now, self.playback.error
        if now and self.at.hand:
            return self._hand(now, self.at.hand)
        title, step = headline(self.question, self.story(now)), now.step if now else 0
        more = Button("See a hand", partial(self._open, (step, 1, 1)), "cards-playing-outline")
        toolbar = self.toolbar(
            [self.step_button(self.step_name, STEP, "step-forward", "Every table plays on")],
            buttons(self.page, [more._replace(enabled=step > 0)]),
        )
        if now is None:
            return [html("top", title), toolbar, widgets.waiting(error, widgets.COMPILING)]
        own = (html("card", cards.column(now, name, self.step_name)) for name in now.reporters)
        top = html("top", title, figures(self.latest(now)), problem(error))
        return [top, toolbar, *self.overview(now, self.at.player), box("pair", *own)]

    def card(self, classes: str, picture: Markup) -> Element:
        return widgets.clickable(self.page, self._pick, f"card {classes}", picture)

    def moods(self, now: TableRun, player: int | None) -> Element:
        """Draws the moods over time beside their latest changes, if anybody can tilt."""
        return bool(now.roster.setup.tilt) and box(
            "pair",
            html("card moods", cards.moods(now, self.step_name)),
            self.card("list transitions", cards.tilts(now, player, self.step_name, self.colours())),
        )

    @property
    def _hands_in_a_step(self) -> int:
        return int(getattr(self.draft.checked.setup, self.step_length))

    def _choice_of(self, where: Where, steps: int) -> _HandChoice:
        setup = dict(self.draft.checked.setup)
        most = steps, -(-setup["players"] // setup["seats"]), self._hands_in_a_step
        return _HandChoice(self.step_name, most, where, self._number)

    def _number(self, step: int, place: int) -> int:
        """Returns the number that the model has for a step's first hand, its second, and so on."""
        return place + self.counts_on * (step - 1) * self._hands_in_a_step

    def _hands(self, now: TableRun, where: Where) -> list[Hand] | None:
        """Returns the hands around this one, once they have been played again."""
        step, table, place = where
        first = self._number(step, place - (place - 1) % HANDS_AT_ONCE)
        if self._replayed != (wanted := (self.playback, step, table, first)):
            self._replay = self.page.start(lambda _: now.hands(step, table, first), self._replay)
            self._replayed = wanted
        return self._replay.value if self._replay else None

    def _hand(self, now: TableRun, where: Where) -> list[Element]:
        (step, table, place), hands = where, self._hands(now, where)
        last, number = self._hands_in_a_step, self._number(step, place)
        if hands and len(hands) < HANDS_AT_ONCE:
            last = hands[-1].number - self._number(step, 0)
        back = Button("Back to all tables", partial(self._open, None), "arrow-left")
        row = [back, *hand_buttons(lambda: (self.at.hand or where)[2], last, self._go)]
        about = "No hand is stored. This one is played again from the seed, card for card."
        top = html("top", headline(f"Table {table:,} in {self.step_name.lower()} {step:,}", about))
        if hand := next((each for each in hands or () if each.number == number), None):
            card = cards.hand(now, hand, step, table, self.colours())
        elif hands:
            card = widgets.waiting(None, "The table did not play this hand.", spins=False)
        else:
            card = widgets.waiting(
                self._replay.error if self._replay else None, "Playing it again…"
            )
        return [top, box("toolbar", buttons(self.page, row)), card]

    def _go(self, place: int) -> None:
        if self.at.hand:
            self._open((*self.at.hand[:2], min(max(place, 1), self._hands_in_a_step)))

    def _open(self, where: Where | None) -> None:
        if where and self.now:
            self._choice = self._choice_of(where, self.now.step)
        if bool(where) != bool(self.at.hand):
            self.ask(PAUSE)
            self.page.leave()
            self.page.reveal("top")
        self.at = self.at.model_copy(update={"hand": where})

    def _pick(self, words: list[str], x: float, y: float) -> None:
        """Follows a click on a player, a table or a hand, which has the model's own number."""
        what, numbers = words[0], list(map(int, words[1:]))
        if what == "player":
            player = None if numbers[0] == self.at.player else numbers[0]
            self.at = self.at.model_copy(update={"player": player})
        elif what == "table":
            self._open((numbers[0], numbers[1], 1))
        elif what == "at":
            self._open((numbers[0], numbers[1], numbers[2] - self._number(numbers[0], 0)))
        elif self.at.hand:
            self._go(numbers[0] - self._number(self.at.hand[0], 0))
            self.page.reveal("card.hand")
