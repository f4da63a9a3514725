"""The Replay view: any match of the tournament, hand by hand."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

import pydantic

from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Whole, checked
from pokerlab.dashboards.state.drafts import Control, Draft, Values, put
from pokerlab.dashboards.state.jobs import PAUSE, Job
from pokerlab.dashboards.state.replays import Replay
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.state.tournament import FINISH, Snapshot
from pokerlab.dashboards.views import replay_cards as cards
from pokerlab.dashboards.views.tournament import TournamentView
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.bracket import round_name
from pokerlab.dashboards.widgets.controls import Button, Element, box, buttons, html
from pokerlab.dashboards.widgets.markup import headline, note


class _Choice(Draft[tuple[int, int]]):
    """A round and a place in it."""

    def __init__(self, now: Snapshot, round: int, place: int) -> None:
        self.now = now
        super().__init__({"round": round, "match": place + 1})

    def check(self, values: Values) -> tuple[int, int]:
        places = Annotated[
            Whole, pydantic.Field(ge=1, le=len(self.now.rounds[values["round"] - 1]))
        ]
        return values["round"], checked("match", values["match"], places) - 1

    def make_controls(self) -> Iterator[Control]:
        (round, place), now = self.checked, self.now
        rounds = {round_name(n, now.roster.rounds): n for n in range(1, now.round + 1)}
        yield Control("round", "Round", round, self._choose_round, "", rounds)
        label = f"Match (of {len(now.rounds[round - 1]):,})"
        yield Control("match", label, place + 1, put("match"), "From the top of the bracket")
        yield Control("player", "Find player", "", self._find, "The number of a player, as in 17")

    def _choose_round(self, values: Values, round: int) -> None:
        values.update(round=round, match=int(self.now.played(round)[0]) + 1)

    def _find(self, values: Values, number: object) -> None:
        """The player's match in this round, or else its last."""
        players = Annotated[Whole, pydantic.Field(ge=1, le=self.now.roster.setup.players)]
        player = checked("player", str(number).lstrip("#"), players)
        round, place = self.now.latest_match(player - 1, values["round"])
        values.update(round=round, match=place + 1)


class ReplayView:
    def __init__(self, page: Session, tournament: TournamentView) -> None:
        self.page, self._tournament = page, tournament
        self._choice: _Choice | None = None
        self._job: Job[Replay] | None = None
        self._hand = 1

    def open(self, round: int, place: int, hand: int = 1) -> None:
        now = self._tournament.now
        if now is None or not (1 <= round <= now.round and place < len(now.rounds[round - 1])):
            raise InputError("That match has not begun.")
        self._tournament.ask(PAUSE)
        self._choice = _Choice(now, round, place)
        self._load(hand)
        self.page.show("Replay")

    def catch_up(self) -> None:
        """Keeps to the chosen match while its tournament moves on, or else takes the latest."""
        now, choice = self._tournament.now, self._choice
        if now is None or not now.round:
            self._choice = None
        elif not choice or choice.now.roster is not now.roster:
            self._choice = _Choice(now, now.round, int(now.played(now.round)[0]))
            self._load()
        elif choice.now is not now:
            was_running = choice.now.match(*choice.checked).winner is None
            choice.now = now
            choice.replace(choice.values)
            if was_running:
                self._load(self._hand)

    def sidebar(self) -> list[Element]:
        self.catch_up()
        about = note("A match is not stored. It is played again from its seed, card for card.")
        if not self._choice:
            return [html("", about)]
        parts = [widgets.form(self.page, "replay", self._choice, self._load)]
        if (replay := self._replay) and replay.hands:
            parts.append(
                widgets.clickable(
                    self.page,
                    self._pick,
                    "hands",
                    cards.hand_list(replay, self._number, self._colours),
                )
            )
            name = f"round-{replay.match.round}-match-{replay.match.place + 1}.phhs"
            if replay.game.has_hand_history:
                parts.append(
                    widgets.downloads(self.page, {"Hand history (PHH)": (name, replay.phh)})
                )
        return parts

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
        top = html("top", cards.story(self._choice.now, *self._choice.checked, self._colours))
        if not replay or not replay.hands:
            why = cards.why_no_hands(replay) if replay else "Playing it again…"
            return [top, widgets.waiting(self._job.error, why, spins=not replay)]
        number, last = self._number, len(replay.hands)
        later = [each.hand for each in replay.transitions if each.hand > number]
        tilt = next(iter(later or [each.hand for each in replay.transitions]), 0)
        row = [
            Button("First", partial(self._go, 1), "page-first", number > 1),
            Button("Previous", lambda: self._go(self._number - 1), "chevron-left", number > 1),
            Button(
                "Next hand",
                lambda: self._go(self._number + 1),
                "chevron-right",
                number < last,
                True,
            ),
            Button("Last", partial(self._go, last), "page-last", number < last),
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
            html("card hand", cards.hand(replay, number, self._colours)),
            widgets.clickable(
                page, self._pick, "card", cards.stack_chart(replay, number, self._colours)
            ),
        ]

    @property
    def _replay(self) -> Replay | None:
        return self._job.value if self._job else None

    @property
    def _number(self) -> int:
        return max(1, min(self._hand, len(self._replay.hands))) if self._replay else 1

    @property
    def _colours(self) -> dict[str, str]:
        roster = self._tournament.draft.checked if self._choice is None else self._choice.now.roster
        return self.page.colours(roster.game, roster.labels)

    def _load(self, hand: int = 1) -> None:
        if choice := self._choice:
            again = partial(Replay.of, choice.now, *choice.checked)
            self._job, self._hand = self.page.start(lambda _: again(), self._job), hand

    def _go(self, hand: int) -> None:
        self._hand = hand

    def _pick(self, words: list[str], x: float, y: float) -> None:
        if self._replay:
            self._go(int(words[1]) if words[0] == "hand" else round(x * len(self._replay.hands)))
