"""The Tournament view: set one up, and watch it unfold."""

from collections.abc import Callable
from functools import partial

from markupsafe import Markup

from pokerlab.dashboards.state import tournament as live
from pokerlab.dashboards.state.drafts import Values
from pokerlab.dashboards.state.jobs import PAUSE, Job, Playback
from pokerlab.dashboards.state.scenario_draft import ScenarioDraft
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.state.tournament import LiveTournament, Snapshot
from pokerlab.dashboards.views import tournament_cards as cards
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.bracket import TILTED, BracketPicture, place_at
from pokerlab.dashboards.widgets.controls import SPEEDS, Button, Element, box, buttons, html
from pokerlab.dashboards.widgets.markup import empty, heading, headline, join, problem, tag
from pokerlab.scenarios.files.csv_files import csv_text
from pokerlab.scenarios.play.forecast import Forecast, forecast

_BRACKET, _SIDE_BY_SIDE = "Bracket", "With and without tilt"


class TournamentView:
    _forecast: Job[Forecast] | None
    _twin: Job[list[Snapshot]] | None  # the same seed, with tilt the other way

    def __init__(self, page: Session, replay: Callable[[int, int, int], object]) -> None:
        self.page, self._replay = page, replay
        self.draft = ScenarioDraft(page.library, "tilt")
        self._speed, self._mode = "Normal", _BRACKET
        self._begin()

    @property
    def now(self) -> Snapshot | None:
        return self.playback.value

    def open(self, values: Values) -> None:
        self.draft.replace(values)
        self.draft.refused.clear()
        self._restart()
        self.page.show("Tournament")

    def ask(self, order: str) -> None:
        self.playback.ask(order)

    def sidebar(self) -> list[Element]:
        page, draft = self.page, self.draft
        colours = page.colours(draft.checked.game, draft.checked.labels)
        files = {"Scenario": ("tournament.toml", lambda: draft.scenario().to_toml())}
        for name in ("steps", "matches", "players", "transitions"):
            files[name.title()] = f"{name}.csv", partial(self._csv, name)
        return [
            widgets.form(
                page,
                "tournament",
                draft,
                self._restart,
                colours,
                form_buttons(draft, self._restart),
            ),
            widgets.downloads(page, files, enabled=bool(self.now) and not self.playback.busy),
        ]

    def main(self) -> list[Element]:
        now, error = self.now, self.playback.error
        if now is None:
            title = headline("Is poker skill or luck?", "Seating the players…")
            return [html("top", title), self._toolbar(), widgets.waiting(error, widgets.COMPILING)]
        colours = self.page.colours(now.roster.game, now.roster.labels)
        card = partial(widgets.clickable, self.page, self._pick)
        top = html("top", cards.story(now, colours), cards.numbers_of(now), problem(error))
        if self._mode == _SIDE_BY_SIDE:
            return [top, self._toolbar(), html("pair", self._side_by_side(now, colours))]
        if not self._forecast:  # Not sooner, or it would hold up the first picture.
            self._forecast = self.page.start(lambda _: forecast(now.roster, now.seed))
        legend = cards.legend(now, colours), bool(now.roster.setup.tilt) and TILTED
        hint = "Click a match to replay it" if now.round else "Each cell or box is a player"
        bracket = BracketPicture(now, colours, 1040, 322, named=16).draw()
        reported = (
            html("card reporter", cards.reporter(name, values, now.roster.rounds))
            for name, values in now.reported.items()
        )
        middle = cards.path if now.is_over else cards.stacks if now.round else cards.entrants
        return [
            top,
            self._toolbar(),
            card(
                "card bracket",
                tag("header.heading", tag("div.legend", legend), tag("div.aside", hint)),
                bracket,
            ),
            box(
                "trio",
                html("card shares", cards.shares(now, colours, self._forecast)),
                card(f"card list {middle.__name__}", middle(now, colours)),
                card("card list transitions", cards.transitions(now, colours)),
                *reported,
            ),
        ]

    def _begin(self) -> None:
        draft, page = self.draft, self.page
        settings = draft.settings | {"reporters": draft.values.get("reporters")}
        make = partial(LiveTournament, settings, draft.seed)
        self.playback: Playback[Snapshot] = Playback(make, page.refresh, SPEEDS[self._speed])
        page.own(self.playback)
        self._forecast = self._twin = None
        self._set_mode(self._mode)

    def _restart(self) -> None:
        for job in (self.playback, self._forecast, self._twin):
            if job:
                job.cancel()
        self._begin()

    def _reset(self) -> None:
        self.draft.replace(self.draft.values)  # A user's file may have been edited.
        self._restart()

    def _set_mode(self, mode: str) -> None:
        self._mode = mode
        if mode == _SIDE_BY_SIDE and not self._twin:
            settings = self.draft.settings | {"tilt": not self.draft.checked.setup.tilt}
            self._twin = self.page.start(partial(live.round_by_round, settings, self.draft.seed))

    def _set_speed(self, speed: str) -> None:
        self._speed, self.playback.speed = speed, SPEEDS[speed]

    def _csv(self, table: str) -> str:
        return csv_text(self.now.table(table)) if self.now else ""

    def _pick(self, words: list[str], x: float, y: float) -> None:
        if not self.now:
            return
        round, *more = map(int, words[1:])
        if words[0] == "picture":
            more = [place_at(2 ** (self.now.roster.rounds - round + 1), x, y)]
        self._replay(round, more[0], more[1] if len(more) > 1 else 1)

    def _toolbar(self) -> Element:
        page, playback = self.page, self.playback
        has_tilt = bool(self.draft.checked.setup.tilt)
        steps = (
            ("Level", live.LEVEL, "step-forward", "Play one blind level"),
            ("Round", live.ROUND, "skip-next", "Play to the end of the round"),
            ("Next tilt", live.TILT, "flash", "Play until somebody tilts"),
            ("Finish", live.FINISH, "flag-checkered", "Play to the champion"),
        )
        row = [widgets.play_button(playback, self.ask)]
        for label, order, icon, hint in steps:
            enabled = playback.running and (has_tilt or order != live.TILT)
            row.append(Button(label, partial(self.ask, order), icon, enabled, hint=hint))
        row.append(Button("Reset", self._reset, "restore", hint="Back to the start"))
        doing = "Pausing after this step…" if playback.order == PAUSE else "Playing…"
        return box(
            "toolbar",
            buttons(page, row),
            widgets.choice(page, SPEEDS, self._speed, self._set_speed),
            html("status", playback.busy and doing),
            widgets.choice(page, (_BRACKET, _SIDE_BY_SIDE), self._mode, self._set_mode),
        )

    def _side_by_side(self, now: Snapshot, colours: dict[str, str]) -> Markup:
        twins = self._twin.value if self._twin else None
        twin = twins[min(now.finished, len(twins) - 1)] if twins else None
        error, panels = self._twin.error if self._twin else None, []
        for has_tilt, title in ((False, "Without tilt"), (True, "With tilt")):
            each = now if bool(now.roster.setup.tilt) == has_tilt else twin
            body = problem(error) or empty(tag("i.spinner"), "Playing…")
            if each:
                colours = self.page.colours(each.roster.game, each.roster.labels)
                named = 8 if each.roster.setup.players <= 8 else 4
                body = join(
                    BracketPicture(each, colours, 510, 310, named).draw(can_pick=False),
                    cards.outcome(each, colours),
                    cards.share_chart(each, colours, None, 510, 220),
                )
            panels.append(
                tag("div.card", heading(title, has_tilt and TILTED, f"seed {now.seed}"), body)
            )
        return join(panels)


def form_buttons(draft: ScenarioDraft, changed: Callable[[], object]) -> dict[str, Button]:
    """One that draws a seed, and one that removes each kind."""

    def act(change: Callable[[], object]) -> None:
        change()
        changed()

    row = {"seed": Button("Draw a new seed", partial(act, draft.draw_seed), "dice-5")}
    for key, control in draft.controls.items():
        if control.kind and len(draft.values["population"]) > 1:
            remove = partial(act, partial(draft.remove, control.kind))
            row[key] = Button(f"Remove {control.kind}", remove, "close")
    return row
