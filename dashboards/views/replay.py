"""The Replay view: any match of the tournament, hand by hand."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from pydantic import Field

from pokerlab.abm.values.reading import Whole, checked
from pokerlab.dashboards.state.code import UserCode
from pokerlab.dashboards.state.drafts import Control, Draft, Values, put
from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.playback import FINISH
from pokerlab.dashboards.state.replays import MAX_HANDS_SHOWN, Replay
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.state.tournament import Snapshot
from pokerlab.dashboards.views import replay_cards as cards
from pokerlab.dashboards.views.tournament import TournamentView
from pokerlab.dashboards.views.view import Tabs, View
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.bracket import round_name
from pokerlab.dashboards.widgets.controls import Button, Element, Files, box, buttons, html
from pokerlab.dashboards.widgets.markup import headline, note
from pokerlab.dashboards.widgets.table import hand_buttons

Chosen = tuple[int, int, int]  # a round, a place in it from 0, and a hand


class _Choice(Draft[Chosen]):
    def __init__(self, now: Snapshot, round: int, place: int, hand: int) -> None:
        self.now = now
        super().__init__({"round": round, "match": place + 1, "hand": hand})

    def check(self, values: Values) -> Chosen:
        round = values["round"]
        place = _counted("match", values["match"], len(self.now.rounds[round - 1])) - 1
        return round, place, _counted("hand", values["hand"], _hands(self.now, round, place))

    def make_controls(self) -> Iterator[Control]:
        (round, place, hand), now = self.checked, self.now
        rounds = {round_name(n, now.roster.rounds): n for n in range(1, now.round + 1)}
        yield Control("round", "Round", round, self._choose_round, "", rounds)
        label = f"Match (of {len(now.rounds[round - 1]):,})"
        hint = "From 1 at the top of the bracket. In the tables, place counts from 0"
        yield Control("match", label, place + 1, lambda v, n: v.update(match=n, hand=1), hint)
        yield Control("hand", "Hand", hand, put("hand"))
        yield Control("player", "Find player", "", self._find, "The number of a player, as in 17")

    def _choose_round(self, values: Values, round: int) -> None:
        values.update(round=round, match=int(self.now.played(round)[0]) + 1, hand=1)

    def _find(self, values: Values, number: object) -> None:
        """Chooses the player's match in this round, or else its last."""
        player = _counted("player", str(number).lstrip("#"), self.now.roster.setup.players)
        round, place = self.now.latest_match(player - 1, values["round"])
        values.update(round=round, match=place + 1, hand=1)


class ReplayView(View):
    """Shows the match that is chosen in the Tournament view, whose settings and run it shares."""

    def __init__(self, page: Session, tabs: Tabs) -> None:
        super().__init__(page, tabs)
        tournament = tabs.get("tournament")
        assert isinstance(tournament, TournamentView)
        self._tournament, self.draft = tournament, tournament.draft
        self._choice: _Choice | None = None
        self._job: Job[Replay] | None = None
        self._loaded: object = None  # says which match the job plays, and how far

    @property
    def code(self) -> UserCode | None:
        return self._tournament.code

    def made_with(self) -> Values:
        return self._tournament.made_with()

    def begin(self, place: Values) -> None:
        pass

    def visit(self, values: Values, place: Values) -> None:
        """Opens an address, in which `replay` is a round, a match and a hand, each from 1."""
        tournament, rest = self._tournament, dict(place)
        wanted = checked("at.replay", rest.pop("replay", None), tuple[Whole, Whole, Whole] | None)
        tournament.visit(values, rest)
        if wanted:
            round = _counted("the round of at.replay", wanted[0], rest.get("round", 0))
            match = _counted("match", wanted[1], 2 ** (tournament.roster.rounds - round))
            tournament.chosen = round, match - 1, _counted("hand", wanted[2], MAX_HANDS_SHOWN)

    def place(self) -> Values:
        place = self._tournament.place()
        if chosen := self._tournament.chosen:
            place = place | {"replay": [chosen[0], chosen[1] + 1, chosen[2]]}
        return place

    def files(self) -> Files:
        if not ((replay := self._replay) and replay.hands and replay.game.has_hand_history):
            return {}
        name = f"round-{replay.match.round}-match-{replay.match.place + 1}.phhs"
        return {"Hand history (PHH)": (name, replay.phh)}

    def sidebar(self) -> list[Element]:
        self._catch_up()
        about = note("A match is not stored. It is played again from its seed, card for card.")
        if not (choice := self._choice):
            return [html("", about)]

        def choose() -> None:
            self._tournament.chosen = choice.checked

        hands = self._replay and cards.hand_list(self._replay, self._number, self._colours)
        return [
            widgets.form(self.page, "Match", choice, choose),
            widgets.clickable(self.page, self._pick, "hands", hands),
            self.downloads(),
        ]

    def main(self) -> list[Element]:
        page, replay = self.page, self._replay
        if not self._choice or not self._job:
            playback = self._tournament.playback
            finish = Button(
                "Play the tournament", partial(playback.ask, FINISH), "play", playback.running, True
            )
            title = headline("Replay a match", "Every card and every bet, once a match has begun.")
            waiting = widgets.waiting(
                playback.error, "No match has been played yet.", playback.busy
            )
            return [html("top", title), box("toolbar", buttons(page, [finish])), waiting]
        top = html("top", cards.story(self._choice.now, *self._choice.checked[:2], self._colours))
        if not replay or not replay.hands:
            why = cards.why_no_hands(replay) if replay else "Playing it again…"
            return [top, widgets.waiting(self._job.error, why, spins=not replay)]
        number, last = self._number, len(replay.hands)
        later = [each.hand for each in replay.transitions if each.hand > number]
        tilt = next(iter(later or [each.hand for each in replay.transitions]), 0)
        row = [
            *hand_buttons(lambda: self._number, last, self._go),
            Button(
                "The tilt",
                partial(self._go, tilt),
                "flash",
                bool(tilt),
                hint="The hand that led to it",
            ),
        ]
        return [
            top,
            box("toolbar", buttons(page, row)),
            cards.hand(replay, number, self._colours),
            widgets.clickable(
                page,
                self._pick,
                "card",
                cards.stack_chart(replay, number, self._colours, page.width),
            ),
        ]

    @property
    def _replay(self) -> Replay | None:
        return self._job.value if self._job else None

    @property
    def _number(self) -> int:
        return self._tournament.chosen[2] if self._tournament.chosen else 1

    @property
    def _colours(self) -> dict[str, str]:
        roster = self._choice.now.roster if self._choice else self._tournament.roster
        return self.page.colours(roster.game, roster.labels)

    def _catch_up(self) -> None:
        """Keeps to the chosen match while its tournament moves on, or else takes the latest."""
        tournament, now = self._tournament, self._tournament.now
        if now is None or not now.round:
            self._choice = None
            return
        round, place, hand = tournament.chosen or (now.round, int(now.played(now.round)[0]), 1)
        tournament.chosen = chosen = round, place, min(hand, _hands(now, round, place))
        if not self._choice or (self._choice.now, self._choice.checked) != (now, chosen):
            self._choice = _Choice(now, *chosen)
        match = tournament.playback, round, place, _hands(now, round, place)
        if match != self._loaded:
            self._job = self.page.start(lambda _: Replay.of(now, round, place), self._job)
            self._loaded = match

    def _go(self, hand: int) -> None:
        if chosen := self._tournament.chosen:
            self._tournament.chosen = *chosen[:2], max(hand, 1)

    def _pick(self, words: list[str], x: float, y: float) -> None:
        if self._replay:
            self._go(int(words[1]) if words[0] == "hand" else round(x * len(self._replay.hands)))
            self.page.reveal("card.hand")


def _hands(now: Snapshot, round: int, place: int) -> int:
    """Returns how many of a match's hands can be chosen, which is 1 for a match without any."""
    return max(1, min(int(now.rounds[round - 1]["hands"][place]), MAX_HANDS_SHOWN))


def _counted(name: str, value: object, most: int) -> int:
    number: int = checked(name, value, Annotated[Whole, Field(ge=1, le=most)])
    return number
