"""The knockout tournament as a Mesa model."""

from functools import partial
from typing import Any, Literal, Self

import numpy as np

from pokerlab.abm.engine.minds import Minds, new_player
from pokerlab.abm.models.reporters import read_reporters
from pokerlab.abm.models.seeded import Collector, SeededModel
from pokerlab.abm.models.tournament.bracket import Bracket
from pokerlab.abm.models.tournament.records import Match, all_matches
from pokerlab.abm.models.tournament.scheduler import Scheduler
from pokerlab.abm.models.tournament.setup import Roster, TournamentSetup
from pokerlab.abm.models.tournament.tables import TABLES
from pokerlab.abm.rules.player import Player
from pokerlab.abm.values.errors import unknown
from pokerlab.abm.values.reading import Word, checked


class Tournament(SeededModel):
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
    """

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
        self._begin(Roster(TournamentSetup(game=game, **kwargs)), pace, reporters)

    @classmethod
    def _of(cls, roster: Roster, seed: int) -> Self:
        """For a sweep, whose workers have the field's agents but not the files they came from."""
        model = cls.__new__(cls)
        SeededModel.__init__(model, seed, {})
        model._begin(roster, "round", None)
        return model

    def _begin(self, roster: Roster, pace: str, reporters: Any) -> None:
        self.setup, self.game, self.kinds = roster.setup, roster.game, roster.labels
        self.pace: str = checked("pace", pace, _PACE)

        columns: dict[str, Any] = {name: name for name in _COLUMNS}
        columns |= {f"{kind}_share": partial(Tournament.share, kind=kind) for kind in self.kinds}
        columns |= read_reporters(reporters, taken=columns)

        bracket, minds = Bracket(roster, [self.seed]), Minds(self.seed, self)
        for seat, own in enumerate(bracket.own_kinds[0].tolist()):
            if roster.kinds[own].remembers:
                minds.of(seat, roster.kinds[own], in_model=True)
            else:
                new_player(Player, self, roster.kinds[own], self.seed + seat)
        self._agents_are_made()
        self.scheduler = Scheduler(self.agents, bracket, minds)
        tables = {name: partial(make, self.scheduler) for name, make in TABLES.items()}
        # Only `step` collects: with a row from here too, Mesa 3.3's batch_run misses the last one.
        self.datacollector = Collector(columns, tables)

    def step(self) -> None:
        """Plays a round or a level, as `pace` says. A finished tournament stays as it is."""
        if not self.running:
            return
        if self.pace == "level":
            self.scheduler.tick()
        else:
            self.scheduler.finish_round()
        self.running = not self.scheduler.bracket.is_over
        self.datacollector.collect(self)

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
        return self.scheduler.players[int(bracket.survivors[0, 0])] if bracket.is_over else None

    @property
    def champion_kind(self) -> str | None:
        champion = self.champion
        if champion is None:
            return None
        return self.kinds[int(self.scheduler.bracket.champion_kinds[0])]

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


_PACE = Word[Literal["round", "level"]]
_COLUMNS = (
    *("seed", "round", "level", "alive", "hands"),
    *("transitions", "hand_limit_matches", "champion_kind"),
)
