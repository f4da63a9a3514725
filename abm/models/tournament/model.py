"""The knockout tournament as a Mesa model."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import pandas as pd

from pokerlab.abm.models.base.model import PlayerModel
from pokerlab.abm.models.roster import Roster
from pokerlab.abm.models.tournament.bracket import Bracket
from pokerlab.abm.models.tournament.records import Match, all_matches
from pokerlab.abm.models.tournament.scheduler import Scheduler
from pokerlab.abm.models.tournament.setup import TournamentSetup
from pokerlab.abm.models.tournament.tables import TABLES
from pokerlab.abm.rules.player import Player
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Word, checked


class Tournament(PlayerModel):
    """A Mesa model of a heads-up knockout of any game, with any mix of players.

    Args:
        game: "holdem" (the default), "simplest", a `Game`, or "FILE.py:NAME".
        population: The share of each agent, as in `{"rational": 0.25, "random": "rest"}`, which is
            the default, or "rational=0.25, random=rest".
        pace: What one step plays: a "round" (the default), or one blind "level" of it. It never
            changes the outcome.
        reporters: More columns for the data collector, as functions of the model.
        rng: The seed. Without one, one is drawn and kept as `model.seed`.
        **kwargs: Any other key of a scenario, such as `players` (4096), `stack` (10,000 chips),
            `blinds` or `tilt`. And `agent_reporters`, `agenttype_reporters` and `tables`, as for
            Mesa's collector.

    Example:
        >>> model = Tournament(players=8, rng=1)
        >>> model.run_model()
        >>> model.round, len(model.matches), model.champion.alive
        (3, 7, True)
    """

    setup: TournamentSetup

    _setup_class, _pairs_itself = TournamentSetup, True
    _column_names = (
        *("seed", "round", "level", "alive", "hands"),
        *("transitions", "hand_limit_matches", "champion_kind", "champion_starting_kind"),
    )
    _fixed = (*PlayerModel._fixed, "scheduler", "champion")

    def __init__(
        self,
        game: Any = "holdem",
        population: Any = None,
        *,
        pace: str = "round",
        reporters: Any = None,
        rng: Any = None,
        **kwargs: Any,
    ) -> None:
        self.pace = pace
        super().__init__(game, population, reporters=reporters, rng=rng, **kwargs)

    def step(self) -> None:
        """Steps the players who are in, and plays a round or a level, as `pace` says.

        A finished tournament stays as it is.
        """
        if not self.running:
            return
        if self._is_over:
            raise InputError("The tournament has its champion, so it cannot be set running again.")
        self._step_players()
        with self._playing(), self._showing_kinds(self._numbers_in()):
            if self.pace == "level":
                self.scheduler.play_level()
            else:
                self.scheduler.finish_round()
        if self._is_over:
            self._champion = self._players[int(self.scheduler.bracket.survivors[0, 0])]
            self.running = False
        self.datacollector.collect(self)

    @property
    def pace(self) -> str:
        """What the next step plays: a "round" or a "level"."""
        return self._pace

    @pace.setter
    def pace(self, pace: str) -> None:
        self._pace: str = checked("pace", pace, _PACE)

    @property
    def round(self) -> int:
        """The round that was played last, or is being played: from 1, and 0 before the start."""
        return self.scheduler.bracket.round

    @property
    def level(self) -> int:
        """The highest level that this round has reached."""
        return self.scheduler.level

    @property
    def hand_limit_matches(self) -> int:
        """Matches of finished rounds that were stopped after 1,000,000 hands."""
        return int(self.scheduler.bracket.tally["hand_limit_matches"][0])

    @property
    def matches(self) -> list[Match]:
        """Every match so far, round by round, without the byes."""
        return all_matches(self.scheduler)

    def _seat(self) -> None:
        self._field.referees.heads_up()  # Compiles now, so that any notice comes at once.
        super()._seat()
        bracket = Bracket.among(self._field, self.seed, self._numbers_in())
        self.scheduler = Scheduler(self._players, bracket, self._field)

    def _tables(self) -> dict[str, Callable[[], pd.DataFrame]]:
        return {name: partial(make, self.scheduler) for name, make in TABLES.items()}

    @property
    def _is_over(self) -> bool:
        return self.scheduler.bracket.is_over

    def _add_kind(self, roster: Roster) -> None:
        super()._add_kind(roster)
        self.scheduler.bracket.roster = roster

    def _change_kind(self, number: int, kind: int) -> None:
        self.scheduler.change_kind(number, kind)

    def _remove_player(self, player: Player) -> Player:
        player = self._player_behind(player)
        if player.alive and not self._is_over:
            if self.running or self.alive > 1:
                with self._playing():
                    self.scheduler.forfeit(player.unique_id - 1)
            else:
                self._has_lost_players = True
        return player

    def _progress(self) -> str:
        if self.champion:
            return super()._progress()
        rounds = self.scheduler.bracket.rounds
        stage = f"round {self.round} of {rounds}" if self.round else "not begun"
        return f"{stage}, {self.alive:,} of {len(self._players):,} players in"


_PACE = Word[Literal["round", "level"]]
