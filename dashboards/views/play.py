"""The Play view, in which a person plays a match, and the Replay of that match."""

from functools import partial
from typing import Annotated

from pydantic import Field

from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Settings, Whole, checked
from pokerlab.dashboards.state.drafts import Values
from pokerlab.dashboards.state.fields import fresh_seed
from pokerlab.dashboards.state.person_match import PersonMatch
from pokerlab.dashboards.state.play_draft import PlayDraft, match_of
from pokerlab.dashboards.state.secret_matches import secret_match
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.views import play_cards, replay_cards
from pokerlab.dashboards.views.view import Tabs, View
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.controls import Action, Button, Element, Files, box, buttons, html
from pokerlab.dashboards.widgets.keys import keys
from pokerlab.dashboards.widgets.markup import note
from pokerlab.dashboards.widgets.table import bet, hand_buttons

_TURN = "decision"
_SECRET = "The seed is secret, so whoever else opens this address gets other deals."
_OPEN = (
    "This address holds the seed. Whoever opens it gets the same deals, and can look ahead in a "
    "second tab. Clear the seed to prevent both."
)


class _Progress(Settings):
    actions: tuple[Whole, ...] = ()


class _Seated(View):
    """Shows a person's match. With a seed, its place is that person's actions."""

    draft: PlayDraft
    played: PersonMatch

    def __init__(self, page: Session, tabs: Tabs) -> None:
        super().__init__(page, tabs)
        self.draft = PlayDraft(page.library)

    def begin(self, place: Values) -> None:
        actions = _Progress(**place).actions
        if not self.is_secret:
            self.played = PersonMatch(match_of(self.values, self.values["seed"]), actions)
        elif actions:
            raise InputError("at.actions needs the seed of the match that they were taken in.")
        else:
            self.played, self.draft.code = secret_match(self.page.browser, self.draft, False)

    @property
    def is_secret(self) -> bool:
        return "seed" not in self.values

    def place(self) -> Values:
        actions = [] if self.is_secret else list(self.played.actions)
        return {"actions": actions} if actions else {}

    def files(self) -> Files:
        match = self.played.match
        if match.won is None or not match.game.has_hand_history:
            return {}
        return {"Hand history (PHH)": ("my-match.phhs", self.played.record.phh)}

    def visit(self, values: Values, place: Values) -> None:
        self.draft.open(values)
        self.begin(place)

    def colours(self) -> dict[str, str]:
        lineup = self.played.match.lineup
        return self.page.colours(lineup.game, lineup.labels)


class PlayView(_Seated):
    def sidebar(self) -> list[Element]:
        words = note("Each setting has a match of its own. ", _SECRET if self.is_secret else _OPEN)
        return [self.form(), html("", words), self.downloads()]

    def main(self) -> list[Element]:
        page, played, colours = self.page, self.played, self.colours()
        match, showdown = played.match, played.showdown
        asks = "Give this match up?" if self.is_secret and played.actions and match.spot else None
        again = buttons(page, [Button("New match", self._new_match, "refresh", asks=asks)])
        parts = [box("top", html("story", play_cards.story(played)), again)]
        if showdown and (match.won is None or showdown is not match.hands[-1]):
            go_on = partial(played.go_on_from, showdown)
            row = [Button("Next hand (N)", go_on, "chevron-right", primary=True)]
            pause = box("toolbar", buttons(page, row, turn=_TURN), keys(page, {"n": go_on}, _TURN))
            return [*parts, play_cards.table(played, showdown, colours, pause)]
        if match.spot:
            parts += [play_cards.table(played, None, colours, self._turn())]
        elif match.won is None:
            parts += [widgets.waiting("The opponent has failed, so this match cannot go on.")]
        else:
            row = [Button("Open in Replay", self._replay, "history", primary=True)]
            end = box("toolbar", buttons(page, row))
            parts += [play_cards.table(played, match.hands[-1], colours, end)]
            parts += [html("card lesson", play_cards.lesson(played))]
        if match.hands:
            record = played.record
            chart = replay_cards.stack_chart(record, None, colours, max(page.width // 2, 400))
            recent = html("card recent", play_cards.recent_hands(played, colours))
            parts += [box("pair", recent, html("card", chart))]
        return parts

    def _turn(self) -> Element:
        page, played = self.page, self.played
        options, sizes, turn = played.options(), played.sizes(), len(played.actions)
        row = [
            Button(
                f"{each.label} ({each.keys[0].upper()})", self._taking(each.action), hint=each.hint
            )
            for each in options
        ]
        by_key = {key: self._taking(each.action) for each in options for key in each.keys}
        return box(
            "toolbar",
            buttons(page, row, "actions", turn=_TURN),
            sizes and sizes.least < sizes.most and bet(page, *sizes[:3], turn, played.bet),
            keys(page, by_key, _TURN),
        )

    def _taking(self, action: int) -> Action:
        return partial(self.played.answer, len(self.played.actions), action)

    def _new_match(self) -> None:
        seed = {} if self.is_secret else {"seed": fresh_seed()}
        self.draft.change(lambda values: values.update(seed))
        if self.is_secret:
            secret_match(self.page.browser, self.draft, is_new=True)
        self.begin({})

    def _replay(self) -> None:
        view = PlayedView(self.page, self.tabs)
        view.draft.replace(self.values | {"seed": self.played.match.seed})
        view.draft.code, view.played = self.draft.code, self.played
        self.tabs.begun["played"], self.tabs.shown = view, "played"


class PlayedView(_Seated):
    """Replays a person's match with both players' cards, and so only once it is over."""

    _number = 1

    def begin(self, place: Values) -> None:
        place = dict(place)
        number = place.pop("hand", 1)
        super().begin(place)
        if place and self.played.match.won is None:
            raise InputError("A match opens in Replay only when it is over.")
        last = max(len(self.played.record.hands), 1)
        self._number = checked("at.hand", number, Annotated[Whole, Field(ge=1, le=last)])

    def place(self) -> Values:
        return super().place() | {"hand": self._number}

    def sidebar(self) -> list[Element]:
        if self.played.match.won is None:
            return []
        hands = replay_cards.hand_list(self.played.record, self._number, self.colours())
        return [widgets.clickable(self.page, self._pick, "hands", hands), self.downloads()]

    def main(self) -> list[Element]:
        page, record, colours = self.page, self.played.record, self.colours()
        back = Button("Back to Play", partial(self.tabs.show, "play"), "arrow-left")
        if self.played.match.won is None:
            words = "Play a match to its end, and it opens here."
            return [box("toolbar", buttons(page, [back])), widgets.waiting(None, words, False)]
        row = hand_buttons(lambda: self._number, len(record.hands), self._go)
        chart = replay_cards.stack_chart(record, self._number, colours, page.width)
        return [
            html("top", play_cards.story(self.played)),
            box("toolbar", buttons(page, [*row, back])),
            replay_cards.hand(record, self._number, colours),
            widgets.clickable(page, self._pick, "card", chart),
        ]

    def _go(self, hand: int) -> None:
        self._number = min(max(hand, 1), len(self.played.record.hands))

    def _pick(self, words: list[str], x: float, y: float) -> None:
        self._go(int(words[1]) if words[0] == "hand" else round(x * len(self.played.record.hands)))
        self.page.reveal("card.hand")
