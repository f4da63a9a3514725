"""The Play view, in which a person plays a match, and the Replay of that match."""

from functools import partial
from typing import Annotated

from pydantic import Field

from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Settings, Whole, checked
from pokerlab.dashboards.state.drafts import Values
from pokerlab.dashboards.state.play_draft import PlayDraft, fresh_seed, match_of
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.state.sitting import Sitting
from pokerlab.dashboards.views import play_cards, replay_cards
from pokerlab.dashboards.views.replay import hand_buttons
from pokerlab.dashboards.views.view import Tabs, View
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.controls import Action, Button, Element, Files, box, buttons, html
from pokerlab.dashboards.widgets.keys import keys
from pokerlab.dashboards.widgets.markup import note


class _Progress(Settings):
    actions: tuple[Whole, ...] = ()


class _Seated(View):
    """A view of a person's match. Its place is that person's actions."""

    draft: PlayDraft
    sitting: Sitting

    def __init__(self, page: Session, tabs: Tabs) -> None:
        super().__init__(page, tabs)
        self.draft = PlayDraft(page.library)

    def begin(self, place: Values) -> None:
        self.sitting = Sitting(match_of(self.values), _Progress(**place).actions)

    def place(self) -> Values:
        return {"actions": list(self.sitting.actions)} if self.sitting.actions else {}

    def files(self) -> Files:
        match = self.sitting.match
        if match.won is None or not match.game.has_hand_history:
            return {}
        return {"Hand history (PHH)": ("my-match.phhs", self.sitting.record.phh)}

    def visit(self, values: Values, place: Values) -> None:
        self.draft.open(values)
        self.begin(place)

    def colours(self) -> dict[str, str]:
        lineup = self.sitting.match.lineup
        return self.page.colours(lineup.game, lineup.labels)


class PlayView(_Seated):
    title = "Play a match"

    def sidebar(self) -> list[Element]:
        return [self.form(), html("", note("A new setting begins a new match.")), self.downloads()]

    def main(self) -> list[Element]:
        page, sitting, colours = self.page, self.sitting, self.colours()
        match, now = sitting.match, sitting.match.so_far
        again = Button("New match", self._new_match, "refresh")
        parts = [html("top", play_cards.story(sitting))]
        if now:
            parts += [
                html("card hand", play_cards.table(sitting, now, colours)),
                *self._turn(again),
            ]
        elif match.won is None:
            parts += [box("toolbar", buttons(page, [again]))]
            parts += [widgets.waiting("The opponent has failed, so this match cannot go on.")]
        else:
            replay = Button("Open in Replay", self._replay, "history", primary=True)
            parts += [box("toolbar", buttons(page, [replay, again]))]
            parts += [html("card lesson", play_cards.lesson(sitting))]
        if match.hands:
            record = sitting.record
            chart = replay_cards.stack_chart(record, None, colours, page.room // 2)
            recent = html("card recent", play_cards.recent_hands(sitting, colours))
            parts += [box("pair", recent, html("card", chart))]
        return parts

    def _turn(self, again: Button) -> list[Element]:
        page, sitting, amount = self.page, self.sitting, self.sitting.amount
        options, form, own = sitting.options(), None, None
        row = [
            Button(
                f"{each.label} ({each.keys[0].upper()})", self._taking(each.action), hint=each.hint
            )
            for each in options
        ]
        if amount.is_offered:
            form = widgets.form(page, "Amount", amount, page.refresh, classes="inline")
        if amount.checked:
            own = buttons(
                page, [Button(sitting.order(amount.checked), self._taking(amount.checked))]
            )
        return [
            box(
                "toolbar", buttons(page, row, "actions"), form, own, buttons(page, [again], "last")
            ),
            keys(page, {key: self._taking(each.action) for each in options for key in each.keys}),
        ]

    def _taking(self, action: int) -> Action:
        """A click that arrives late is not for the next decision."""
        sitting, count = self.sitting, len(self.sitting.actions)
        return lambda: sitting.act(action) if len(sitting.actions) == count else None

    def _new_match(self) -> None:
        self.draft.change(lambda values: values.update(seed=fresh_seed()))
        self.begin({})

    def _replay(self) -> None:
        view = PlayedView(self.page, self.tabs)
        view.draft.replace(self.values)
        view.draft.code, view.sitting = self.draft.code, self.sitting
        self.tabs.begun["played"], self.tabs.shown = view, "played"


class PlayedView(_Seated):
    """It shows both players' cards, and so only of a match that is over."""

    title, has_tab = "Replay", False

    _number = 1

    def begin(self, place: Values) -> None:
        place = dict(place)
        number = place.pop("hand", 1)
        super().begin(place)
        if place and self.sitting.match.won is None:
            raise InputError("A match opens in Replay only when it is over.")
        last = max(len(self.sitting.record.hands), 1)
        self._number = checked("at.hand", number, Annotated[Whole, Field(ge=1, le=last)])

    def place(self) -> Values:
        return super().place() | {"hand": self._number}

    def sidebar(self) -> list[Element]:
        if self.sitting.match.won is None:
            return []
        hands = replay_cards.hand_list(self.sitting.record, self._number, self.colours())
        return [widgets.clickable(self.page, self._pick, "hands", hands), self.downloads()]

    def main(self) -> list[Element]:
        page, record, colours = self.page, self.sitting.record, self.colours()
        back = Button("Back to Play", partial(self.tabs.show, "play"), "arrow-left")
        if self.sitting.match.won is None:
            words = "Play a match to its end, and it opens here."
            return [box("toolbar", buttons(page, [back])), widgets.waiting(None, words, False)]
        row = hand_buttons(lambda: self._number, len(record.hands), self._go)
        chart = replay_cards.stack_chart(record, self._number, colours, page.room)
        return [
            html("top", play_cards.story(self.sitting)),
            box("toolbar", buttons(page, [*row, back])),
            html("card hand", replay_cards.hand(record, self._number, colours)),
            widgets.clickable(page, self._pick, "card", chart),
        ]

    def _go(self, hand: int) -> None:
        self._number = min(max(hand, 1), len(self.sitting.record.hands))

    def _pick(self, words: list[str], x: float, y: float) -> None:
        self._go(int(words[1]) if words[0] == "hand" else round(x * len(self.sitting.record.hands)))
