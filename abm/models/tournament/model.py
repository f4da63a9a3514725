"""The knockout tournament as a Mesa model."""

from functools import partial
from typing import Any, ClassVar, Literal, Self

import numpy as np

from pokerlab.abm.models.players import PlayerModel
from pokerlab.abm.models.tournament.bracket import Bracket
from pokerlab.abm.models.tournament.records import Match, all_matches
from pokerlab.abm.models.tournament.scheduler import Scheduler
from pokerlab.abm.models.tournament.setup import Roster, TournamentSetup
from pokerlab.abm.models.tournament.tables import TABLES
from pokerlab.abm.rules.player import Player
from pokerlab.abm.values.errors import InputError, unknown
from pokerlab.abm.values.reading import Word, checked


class Tournament(PlayerModel):
    """A heads-up knockout of any game, with any mix of players.

    Args:
        game: "holdem", "simplest", a `Game`, or "FILE.py:NAME".
        population: The share of each agent, as in `{"rational": 0.25, "random": "rest"}` or
            "rational=0.25, random=rest".
        pace: What one step plays: a "round", or one blind "level" of it. It never changes the
            outcome.
        reporters: More columns for the data collector, as functions of the model.
        rng: The seed. Without one, one is drawn and kept as `model.seed`.
        **kwargs: Any other key of a scenario, such as `players`, `stack`, `blinds` or `tilt`.
            And `agent_reporters`, `agenttype_reporters` and `tables`, as for Mesa's collector.
    """

    _fixed: ClassVar[tuple[str, ...]] = (*PlayerModel._fixed, "scheduler")
    _no_newcomers = (
        "The bracket is drawn when the tournament is made. Name the class in population, or give "
        "it a seat that is taken, with player.kind = TheClass. An agent that does not play should "
        "subclass mesa.Agent."
    )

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
        super().__init__(rng, kwargs)
        if population is not None:
            kwargs["population"] = population
        self._begin(self._drawn(Roster(TournamentSetup(game=game, **kwargs))), pace, reporters)

    @classmethod
    def _of(cls, roster: Roster, seed: int) -> Self:
        """For a sweep, whose workers have the field's agents but not the files they came from."""
        model = cls.__new__(cls)
        PlayerModel.__init__(model, seed, {})
        model._begin(model._drawn(roster), "round", None)
        return model

    def _drawn(self, roster: Roster) -> Bracket:
        """Seats the field, and makes its players."""
        bracket = Bracket(roster, [self.seed])
        bracket.check_traits(self._states)
        self._make_players([roster.kinds[own] for own in bracket.own_kinds[0].tolist()])
        return bracket

    def _begin(self, bracket: Bracket, pace: str, reporters: Any) -> None:
        roster = bracket.roster
        self.setup, self.game, self.kinds = roster.setup, roster.game, roster.labels
        self.pace = pace

        columns: dict[str, Any] = {name: name for name in _COLUMNS}
        columns |= {f"{kind}_share": partial(Tournament.share, kind=kind) for kind in self.kinds}

        self.scheduler = Scheduler(self._players, bracket, self._states)
        tables = {name: partial(make, self.scheduler) for name, make in TABLES.items()}
        self._open(columns, reporters, tables)

    def step(self) -> None:
        """Steps the players who are in, and plays a round or a level, as `pace` says.

        A finished tournament stays as it is.
        """
        if not self.running:
            return
        if self._is_over:
            raise InputError("The tournament has its champion, so it cannot be set running again.")
        self._notice_removals()
        self._step_players(np.flatnonzero(self.scheduler.alive).tolist())
        with self._playing():
            if self.pace == "level":
                self.scheduler.tick()
            else:
                self.scheduler.finish_round()
        if self._is_over:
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
    def alive(self) -> int:
        return int(self.scheduler.alive.sum())

    @property
    def transitions(self) -> int:
        """How many times so far a player has changed kind."""
        return int(self.scheduler.bracket.transitions[0])

    @property
    def hands(self) -> int:
        """Played so far, in all matches."""
        return sum(int(records["hands"].sum()) for records in self.scheduler.rounds)

    @property
    def hand_limit_matches(self) -> int:
        """Matches of finished rounds that were stopped after 1,000,000 hands."""
        return int(self.scheduler.bracket.tally["hand_limit_matches"][0])

    @property
    def champion(self) -> Player | None:
        """None until the end."""
        bracket = self.scheduler.bracket
        return self.scheduler.numbered[int(bracket.survivors[0, 0])] if bracket.is_over else None

    @property
    def champion_kind(self) -> str | None:
        champion = self.champion
        if champion is None:
            return None
        return self.kinds[int(self.scheduler.bracket.champion_kinds[0])]

    @property
    def champion_starting_kind(self) -> str | None:
        """The kind that the champion entered as, whatever it has become since."""
        champion = self.champion
        if champion is None:
            return None
        return self.kinds[int(self.scheduler.starting_kinds[champion.unique_id - 1])]

    @property
    def matches(self) -> list[Match]:
        """Every match so far, round by round, without the byes."""
        return all_matches(self.scheduler)

    def share(self, kind: str) -> float:
        """The share of the players still alive who are now of this kind."""
        if kind not in self.kinds:
            raise unknown("kind", getattr(kind, "__name__", kind), self.kinds)
        kinds = self.scheduler.bracket.kinds[0][self.scheduler.alive]
        return float(np.mean(kinds == self.kinds.index(kind)))

    @property
    def _lineup(self) -> Roster:
        return self.scheduler.bracket.roster

    @property
    def _is_over(self) -> bool:
        return self.scheduler.bracket.is_over

    def _own_kind(self, number: int) -> int:
        return int(self.scheduler.bracket.own_kinds[0, number])

    def _change_kind(self, number: int, lineup: Roster, kind: int) -> None:
        self.scheduler.change_kind(number, lineup, kind)

    def _let_go(self, player: Player) -> Player:
        player = self._player_behind(player)
        if player.alive and not self._is_over:
            if self.running or self.alive > 1:
                with self._playing():
                    self.scheduler.forfeit(player.unique_id - 1)
            else:
                self._is_dismantled = True
        return player

    def _progress(self) -> str:
        if champion := self.champion:
            return f"won by player {champion.unique_id}, {champion.kind}"
        rounds = self.scheduler.bracket.rounds
        stage = f"round {self.round} of {rounds}" if self.round else "not begun"
        return f"{stage}, {self.alive:,} of {len(self._players):,} players in"

    def _facts(self) -> dict[str, object]:
        roster, setup = self._lineup, self._lineup.setup
        now = np.bincount(
            self.scheduler.bracket.kinds[0][self.scheduler.alive], None, len(self.kinds)
        )
        facts: dict[str, object] = {
            "game": self.game.name(),
            "stack": f"{setup.stack:,}",
            "blinds": ", ".join(map(str, setup.blinds)),
            "tilt": roster.rule.label if roster.has_own_rule else "on" if setup.tilt else "off",
        }
        for kind, start, left in zip(self.kinds, roster.counts, now.tolist(), strict=True):
            facts[f"{kind} players"] = f"{left:,} in, {start:,} at the start"
        return facts | {"hands": f"{self.hands:,}", "transitions": f"{self.transitions:,}"}


_PACE = Word[Literal["round", "level"]]
_COLUMNS = (
    *("seed", "round", "level", "alive", "hands"),
    *("transitions", "hand_limit_matches", "champion_kind", "champion_starting_kind"),
)
