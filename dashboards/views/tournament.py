"""The Tournament view: set one up, and watch it unfold."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from markupsafe import Markup
from pydantic import Field

from pokerlab.abm.models.roster import Roster
from pokerlab.abm.values.errors import InputError, PokerlabError
from pokerlab.abm.values.reading import Settings, Whole
from pokerlab.dashboards.state import tournament as live
from pokerlab.dashboards.state.changes import ChangeDraft, describe_change, script
from pokerlab.dashboards.state.drafts import Values, put
from pokerlab.dashboards.state.forecasts import forecaster
from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.playback import PAUSE
from pokerlab.dashboards.state.scenario_draft import runs_for
from pokerlab.dashboards.state.tournament import Change, LiveTournament, Snapshot
from pokerlab.dashboards.views import tournament_cards as cards
from pokerlab.dashboards.views.live import LiveView
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.bracket import TILTED, BracketPicture, place_at
from pokerlab.dashboards.widgets.controls import Button, Element, Files, box, html
from pokerlab.dashboards.widgets.markup import heading, headline, join, problem, tag
from pokerlab.scenarios.skill_or_luck.forecast import Forecast

_BRACKET, _SIDE_BY_SIDE = "Bracket", "With and without tilt"


class _Place(Settings):
    round: Whole = Field(default=0, ge=0)
    hand: Whole | None = Field(default=None, ge=1)  # None at the end of the round
    compare: bool = False
    changes: tuple[Change, ...] = ()


class TournamentView(LiveView[Snapshot]):
    first_scenario = "tilt"
    tables = ("steps", "matches", "players", "transitions")

    chosen: tuple[int, int, int] | None = None  # for Replay: a round, a place in it, and a hand
    _compares = False
    _changes: tuple[Change, ...] = ()
    _changer: ChangeDraft | None = None
    _forecast: Job[Forecast | None] | None = None

    @property
    def roster(self) -> Roster:
        assert self.draft.roster
        return self.draft.roster

    def maker(self, place: Values) -> Callable[[], LiveTournament]:
        at, arguments = _Place(**place), self.draft.arguments
        if at.round > self.roster.rounds or (at.hand and not at.round):
            raise InputError(f"This tournament has no round {at.round}.")
        moments = [(each.round, each.hand or math.inf) for each in at.changes]
        moments.append((at.round, at.hand or math.inf))
        if moments != sorted(moments):
            raise InputError("The changes of kind should be in order, and in the past.")
        for change in at.changes:
            self.roster.including(change.kind)  # It refuses an agent that cannot play here.
        if self._forecast:
            self._forecast.cancel()
        self._forecast, self._compares, self.chosen = None, at.compare, None
        own = self.page.library.agents(type(self.roster.game))
        kinds = list(dict.fromkeys([*self.roster.labels, *own]))
        self._changer = ChangeDraft(kinds, self._changer.values if self._changer else {})
        self._changes = at.changes
        return partial(LiveTournament, arguments, at.round, at.hand, at.compare, at.changes)

    def place_of(self, now: Snapshot) -> Values:
        place: Values = {"round": now.round, "hand": now.hand, "compare": self._compares}
        return place | {"changes": list(map(list, self._changes))}

    def edited(self) -> None:
        def forget_changes(values: Values) -> None:
            for change in self._changes:
                if change.kind not in self.roster.labels:
                    values.get("agents", {}).pop(change.kind, None)

        if self._changes:
            with suppress(PokerlabError):  # A broken file, which `begin` reports.
                self.draft.change(forget_changes)
        self.begin({"compare": True} if self._compares else {})

    def made_with(self) -> Values:
        changes = enumerate(self._changes, 1)
        return self.values | {f"change {n}": describe_change(each) for n, each in changes}

    def files(self) -> Files:
        files = dict(super().files())
        if not self._changes:
            return files
        del files["Scenario"]
        return {
            "Script": ("tournament.py", partial(script, self.draft.arguments, self._changes))
        } | files

    def sidebar(self) -> list[Element]:
        page, changer = self.page, self._changer
        can = bool(self.now) and self.playback.running and not self.is_busy
        hint = "From the next hand on. The tournament has to be paused"
        change = Button("Change", self._change, "account-convert", can, hint=hint)
        step_in = changer and box(
            "step-in",
            html("buttons-title", "Change a player's kind"),
            widgets.form(page, "change", changer, lambda: None),
            widgets.buttons(page, [change]),
        )
        return [self.form(), step_in, self.downloads()]

    def main(self) -> list[Element]:
        now, error, page = self.now, self.playback.error, self.page
        if now is None:
            title = headline("Is poker skill or luck?", not error and "Seating the players…")
            return [html("top", title), self._toolbar(), widgets.waiting(error, widgets.COMPILING)]
        colours = page.colours(now.roster.game, now.roster.labels)
        card = partial(widgets.clickable, page, self._pick)
        top = html("top", cards.story(now, colours), cards.numbers_of(now), problem(error))
        if now.twin:
            return [top, self._toolbar(), html("pair twins", self._side_by_side(now, now.twin))]
        if not self._forecast:  # Not sooner, or it would hold up the first picture.
            work = forecaster(self.draft, now.seed)
            self._forecast = page.start(lambda _: work())
        legend = cards.legend(now, colours), bool(now.roster.setup.tilt) and TILTED
        hint = "Click a match to replay it" if now.round else "Each cell or box is a player"
        bracket = BracketPicture(now, colours, page.width, 312, 16 if page.width > 860 else 8)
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
                bracket.draw(),
            ),
            box(
                "trio",
                html("card shares", cards.shares(now, colours, self._forecast)),
                *(html("card trait", cards.trait(*each, colours)) for each in now.traits.items()),
                card(f"card list {middle.__name__}", middle(now, colours)),
                card("card list transitions", cards.transitions(now, colours)),
                *reported,
            ),
        ]

    def _change(self) -> None:
        """Plays the tournament anew from its seed with this change, as its address would."""
        if not (self.now and self._changer) or self.is_busy:
            return
        self._refuse_new_code()
        change, place = self._changer.change_at(self.now), self.place()
        spec = self.page.library.agents(type(self.roster.game)).get(change.kind, change.kind)
        if spec != change.kind and change.kind not in self.roster.labels:
            self.draft.change(lambda values: put("agents", change.kind, "use")(values, spec))
        self.page.leave()
        self.begin(place | {"changes": [*place.get("changes", ()), list(change)]})

    def _refuse_new_code(self) -> None:
        if edited := self.draft.code.edited():
            raise InputError(
                f"This plays the tournament anew up to here, and {' and '.join(edited)} has "
                "changed. Press Reset first."
            )

    def _set_mode(self, mode: str) -> None:
        """Shows one tournament or two, played anew to this moment so that both have one code."""
        place = {name: value for name, value in self.place().items() if name != "compare"}
        if mode == _SIDE_BY_SIDE:
            settings = {
                k: v for k, v in self.draft.arguments.items() if k not in ("rng", "reporters")
            }
            runs_for(self.draft.model, settings | {"tilt": not self.roster.setup.tilt}, None)
            place["compare"] = True
        if (mode == _SIDE_BY_SIDE) != self._compares:
            self._refuse_new_code()
            self.begin(place)

    def _pick(self, words: list[str], x: float, y: float) -> None:
        if not self.now:
            return
        round, *more = map(int, words[1:])
        if words[0] == "picture":
            more = [place_at(2 ** (self.now.roster.rounds - round + 1), x, y)]
        self.ask(PAUSE)
        self.chosen = round, more[0], more[1] if len(more) > 1 else 1
        self.tabs.show("replay")

    def _toolbar(self) -> Element:
        has_tilt, mode = bool(self.roster.setup.tilt), _SIDE_BY_SIDE if self._compares else _BRACKET
        by_level = not live.goes_by_round(self.now.roster if self.now else self.roster)
        hint = "Play one level" if by_level else "A player has a step(), so this goes by round"
        steps = (
            self.step_button("Level", live.NEXT_LEVEL, "step-forward", hint, by_level),
            self.step_button("Round", live.NEXT_ROUND, "skip-next", "Play to the end of the round"),
            self.step_button(
                "Next tilt", live.NEXT_TILT, "flash", "Play until one tilts", has_tilt
            ),
        )
        modes = widgets.choice(self.page, (_BRACKET, _SIDE_BY_SIDE), mode, self._set_mode)
        return self.toolbar(steps, modes)

    def _side_by_side(self, now: Snapshot, twin: Snapshot) -> Markup:
        panels, width = [], max(self.page.width // 2 - 12, 280)
        for each in (twin, now) if now.roster.setup.tilt else (now, twin):
            colours, has_tilt = (
                self.page.colours(each.roster.game, each.roster.labels),
                each.roster.setup.tilt,
            )
            named = 16 if each.roster.setup.players <= 16 else 4
            values = self.made_with() | ({} if each is now else {"tilt": has_tilt})
            title = "With tilt" if has_tilt else "Without tilt"
            panels.append(
                tag(
                    "div.card",
                    heading(
                        title, bool(has_tilt) and TILTED, tag("span.printed", cards.moment(each))
                    ),
                    BracketPicture(each, colours, width, 300, named).draw(can_pick=False),
                    cards.outcome(each, colours),
                    cards.share_chart(each, colours, None, width, 210),
                    tag("div.made-with", widgets.made_with(values, self.code)),
                )
            )
        return join(panels)
