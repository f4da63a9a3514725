"""The Season view: from the whole field down to a player, a tournament and a hand."""

from collections.abc import Mapping
from functools import partial

from pydantic import Field

from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Whole
from pokerlab.dashboards.state.drafts import Values
from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.playback import PAUSE
from pokerlab.dashboards.state.replays import Replay
from pokerlab.dashboards.state.season import LiveSeason, Standings
from pokerlab.dashboards.state.stepping import STEP
from pokerlab.dashboards.state.tournament import Snapshot
from pokerlab.dashboards.views import replay_cards
from pokerlab.dashboards.views import season_cards as cards
from pokerlab.dashboards.views.stepped import SteppedView, StepPlace
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.bracket import TILTED, BracketPicture, place_at
from pokerlab.dashboards.widgets.controls import Button, Element, box, buttons, html
from pokerlab.dashboards.widgets.markup import figures, heading, headline, problem
from pokerlab.dashboards.widgets.table import hand_buttons


class _Place(StepPlace):
    player: Whole | None = Field(default=None, ge=1)
    tournament: Whole | None = Field(default=None, ge=1)
    match: tuple[Whole, Whole] | None = None  # a round and a match in it, each from 1
    hand: Whole | None = Field(default=None, ge=1)


class SeasonView(SteppedView[Standings, _Place]):
    first_scenario = "spread"
    tables = ("steps", "players", "entries", "matches", "transitions")
    speed = "Fast"

    at = _Place()
    _opened: Job[tuple[Snapshot, Replay | None]] | None = None
    _opened_for: tuple[object, ...] = ()  # a run, a step and a match

    def start(self, arguments: Values, step: int) -> LiveSeason:
        return LiveSeason(arguments, step)

    def move_to(self, at: _Place) -> None:
        if (at.tournament or 0) > at.step:
            raise InputError(f"Tournament {at.tournament:,} has not been played at that step.")
        super().move_to(at)

    def colours(self) -> Mapping[str, str]:
        roster = self.now.roster if self.now else self.draft.roster
        return self.page.colours(roster.game, roster.labels) if roster else {}

    def main(self) -> list[Element]:
        now, error, setup = self.now, self.playback.error, dict(self.draft.checked.setup)
        toolbar = self.toolbar([self.step_button("Step", STEP, "step-forward", "One tournament")])
        story = f"{setup['players']:,} players pay for one tournament after another."
        if now and now.is_over and now.step < setup["steps"]:
            story = "The season has ended early: fewer than two players can pay."
        title = headline("Who is ahead in the long run?", story)
        if now is None:
            return [html("top", title), toolbar, widgets.waiting(error, widgets.COMPILING)]
        latest = {
            "Step": f"{now.step:,}",
            "Can pay": f"{now.columns['alive'][-1]:,}",
            "Gone broke": f"{now.columns['broke'][-1]:,}",
            "The house": f"{now.columns['house'][-1]:,.2f}".removesuffix(".00"),
        }
        top = html("top", title, figures(latest), problem(error))
        if self.at.tournament:
            return [top, *self._tournament(now, self.at.tournament), *self._career(now)]
        colours, player = self.colours(), self.at.player
        lower = [cards.shares(now, colours), cards.column(now, "gini", "Inequality (Gini)")]
        lower += [cards.column(now, name, name) for name in now.reporters]
        return [
            top,
            toolbar,
            box(
                "pair",
                self._card("bankrolls", cards.bankrolls(now, colours, player)),
                self._card("network", cards.network(now, colours, player)),
            ),
            *self._career(now),
            box(
                "pair",
                self._card("list leaders", cards.leaders(now, colours)),
                *(html("card", each) for each in lower),
            ),
        ]

    def _career(self, now: Standings) -> list[Element]:
        if not self.at.player:
            return []
        try:
            career, colours = now.career_of(self.at.player), self.colours()
        except InputError as error:
            return [html("", problem(str(error)))]
        listed = cards.tournaments(now, career, colours, self.at.tournament)
        chart = self._card("career", cards.career(now, career, colours))
        return [box("pair", chart, self._card("list entries", listed))]

    def _tournament(self, now: Standings, step: int) -> list[Element]:
        at, page, colours = self.at, self.page, self.colours()
        if self._opened_for != (wanted := (self.playback, step, at.match)):
            known = self._opened.value[0] if self._opened and self._opened.value else None
            same = known if self._opened_for[:2] == wanted[:2] else None
            self._opened = page.start(lambda _: _open(now, step, same, at.match), self._opened)
            self._opened_for = wanted
        back = [Button("Back to the season", partial(self._go, **_CLOSED), "arrow-left")]
        if not (self._opened and self._opened.value):
            error = self._opened.error if self._opened else None
            return [
                box("toolbar", buttons(page, back)),
                widgets.waiting(error, "Playing it again…"),
            ]
        played, replay = self._opened.value
        if replay is None:
            picture = BracketPicture(
                played, colours, page.width, 312, 16 if page.width > 860 else 8
            )
            legend = cards.legend(now, colours), bool(now.roster.setup.tilt) and TILTED
            title = heading(f"Tournament {step:,}", legend, " Click a match to replay it")
            if at.player and at.player - 1 in played.scheduler.numbered:
                round, place = played.latest_match(at.player - 1, played.round)
                last = partial(self._go, match=(round, place + 1))
                back.append(
                    Button(f"The last match of #{at.player}", last, "cards-playing-outline")
                )
            return [
                box("toolbar", buttons(page, back)),
                self._card("bracket", title, picture.draw()),
            ]

        bracket = partial(self._go, match=None, hand=None)
        back = [Button(f"Back to tournament {step:,}", bracket, "arrow-left")]
        story = replay_cards.story(played, replay.match.round, replay.match.place, colours)
        if not replay.hands:
            why = widgets.waiting(None, replay_cards.why_no_hands(replay), spins=False)
            return [box("toolbar", buttons(page, back)), html("top", story), why]
        hand = min(at.hand or 1, len(replay.hands))
        last_hand = len(replay.hands)
        back += hand_buttons(
            lambda: min(self.at.hand or 1, last_hand),
            last_hand,
            lambda number: self._go(hand=min(max(number, 1), last_hand)),
        )
        return [
            box("toolbar", buttons(page, back)),
            html("top", story),
            replay_cards.hand(replay, hand, colours),
            self._card("", replay_cards.stack_chart(replay, hand, colours, page.width)),
        ]

    def _card(self, classes: str, *parts: object) -> Element:
        return widgets.clickable(self.page, self._pick, f"card {classes}", *parts)

    def _go(self, **changes: object) -> None:
        was, self.at = self.at, self.at.model_copy(update=changes)
        if (was.tournament, was.match) != (self.at.tournament, self.at.match):
            self.page.leave()
            self.page.reveal("top")
        elif self.at.player not in (None, was.player):
            self.page.reveal("card.career")

    def _pick(self, words: list[str], x: float, y: float) -> None:
        what, numbers = words[0], list(map(int, words[1:]))
        played, replay = (self._opened and self._opened.value) or (None, None)
        if what == "player":
            self._go(player=None if numbers[0] == self.at.player else numbers[0])
        elif what == "tournament":
            self.ask(PAUSE)
            self._go(**_CLOSED | {"tournament": numbers[0]})
        elif played and what in ("picture", "match"):
            seats = 2 ** (played.roster.rounds - numbers[0] + 1)
            place = place_at(seats, x, y) if what == "picture" else numbers[1]
            self._go(match=(numbers[0], place + 1), hand=None)
        elif replay:
            self._go(hand=max(1, numbers[0] if what == "hand" else round(x * len(replay.hands))))
            self.page.reveal("card.hand")


_CLOSED: Values = {"tournament": None, "match": None, "hand": None}


def _open(
    now: Standings, step: int, known: Snapshot | None, match: tuple[int, int] | None
) -> tuple[Snapshot, Replay | None]:
    played = known or now.tournament(step)
    if match is None:
        return played, None
    round, number = match
    if not (1 <= round <= played.round and 1 <= number <= len(played.rounds[round - 1])):
        raise InputError(f"Tournament {step:,} has no match {number:,} in round {round:,}.")
    return played, Replay.of(played, round, number - 1)
