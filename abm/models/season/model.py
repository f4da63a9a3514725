"""The season as a Mesa model."""

import math
from functools import partial
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field

from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.engine.user_code.cancelling import checkpoint
from pokerlab.abm.models.players import PlayerModel, show_kind
from pokerlab.abm.models.season.history import Cause
from pokerlab.abm.models.season.networks import Links, graph_of
from pokerlab.abm.models.season.reopening import SeasonTournament
from pokerlab.abm.models.season.revision import revise
from pokerlab.abm.models.season.setup import MAX_MONEY, SeasonSetup
from pokerlab.abm.models.season.state import SeasonState, luck_of, opening_kinds
from pokerlab.abm.models.season.tables import COLUMNS, TABLES, check_names, gini
from pokerlab.abm.models.tournament.model import Tournament
from pokerlab.abm.models.tournament.setup import Roster
from pokerlab.abm.rules.attributes import keep
from pokerlab.abm.rules.player import Player
from pokerlab.abm.values.arrays import Bools, Ints
from pokerlab.abm.values.errors import InputError, unknown
from pokerlab.abm.values.reading import Real, Whole, checked


class Season(PlayerModel):
    """The same players in one knockout after another. A step is a tournament.

    Args:
        game: "holdem", "simplest", a `Game`, or "FILE.py:NAME".
        population: The share of each agent, as for `Tournament`.
        reporters: More columns for the data collector, as functions of the model.
        rng: The seed. Without one, one is drawn and kept as `model.seed`.
        **kwargs: Any key of a tournament, and those of `SeasonSetup`, such as `steps`, `bankroll`,
            `rake`, `prizes`, `revision` and `network`. And `agent_reporters`,
            `agenttype_reporters` and `tables`, as for Mesa's collector.
    """

    setup: SeasonSetup

    _fixed: ClassVar[tuple[str, ...]] = (*PlayerModel._fixed, "pace")
    _no_newcomers = (
        "A season has a fixed number of places. With newcomers=True it fills one that falls free. "
        "Or give the class a place that is taken, with player.kind = TheClass. An agent that does "
        "not play should subclass mesa.Agent."
    )

    def __init__(
        self,
        game: Any = "holdem",
        population: object = None,
        *,
        reporters: object = None,
        rng: object = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(rng, kwargs)
        if population is not None:
            kwargs["population"] = population
        setup = SeasonSetup(game=game, **kwargs)
        roster = Roster(setup)
        self._begin(setup, roster, Referee(roster), reporters)

    @classmethod
    def _of(cls, setup: SeasonSetup, roster: Roster, referee: Referee, seed: int) -> Self:
        """For a sweep, whose workers have the field's agents but not the files they came from."""
        model = cls.__new__(cls)
        PlayerModel.__init__(model, seed, {})
        model._begin(setup, roster, referee, None)
        return model

    def _begin(
        self, setup: SeasonSetup, roster: Roster, referee: Referee, reporters: object
    ) -> None:
        check_names(roster)
        self.setup, self.game, self.kinds = setup, roster.game, roster.labels
        self.network, self._links = None, None
        if setup.network is not None:
            self.network = graph_of(setup.network, setup.players, self.seed)
            self._links = Links(self.network)
        self._nodes = list(self.network or range(setup.players))
        self._state = state = SeasonState(setup, roster, referee, self._states)
        self._welcome(np.arange(setup.players), opening_kinds(roster, self.seed))

        columns: dict[str, object] = {"step": "steps_played"} | {name: name for name in COLUMNS[1:]}
        columns |= {f"{kind}_share": partial(Season.share, kind=kind) for kind in self.kinds}
        columns |= {f"{kind}_wealth": partial(Season.wealth, kind=kind) for kind in self.kinds}
        tables = {name: partial(make, state, self._players) for name, make in TABLES.items()}
        self._open(columns, reporters, tables)

    def step(self) -> None:
        """Steps the players who are in, and plays a tournament. Then newcomers arrive, tilt may
        end, and some players revise. A finished season stays as it is."""
        if not self.running:
            return
        if self._is_over:
            raise InputError("The season has had all its steps, so it cannot be set running again.")
        checkpoint()
        self._notice_removals()
        state = self._state
        self._step_players(state.numbers[state.can_pay].tolist())
        rng = luck_of(self.seed, state.step + 1)
        with self._playing():
            if self.alive < 2:  # Only a user's removals, or writes, can bring that about here.
                self._replace_the_broke(rng)
            if self.alive >= 2:
                self._play(rng)
        if self._is_over or self.alive < 2:
            self.running = False
        self.datacollector.collect(self)

    def reopen(self, step: int) -> Tournament:
        """The tournament of this step, from 1, as a finished `Tournament` with the same ids."""
        step = checked("step", step, Whole)
        if not 1 <= step <= self.steps_played:
            raise InputError(
                f"There is no tournament {step}: {self.steps_played} have been played, and they "
                "count from 1."
            )
        return SeasonTournament(self._state, self.seed, step)

    @property
    def steps_played(self) -> int:
        return self._state.step

    @property
    def alive(self) -> int:
        """How many players can pay the next buy-in."""
        return int(self._state.can_pay.sum())

    @property
    def broke(self) -> int:
        """How many times so far a player has gone broke, whether or not it was replaced."""
        return self._state.gone_broke

    @property
    def tilted(self) -> int:
        """How many of the players who can pay are tilted now."""
        numbers = self._state.numbers[self._state.can_pay]
        return int(np.sum(self._state.kinds[numbers] != self._state.own_kinds[numbers]))

    @property
    def house(self) -> float:
        """The rake so far."""
        return self._state.house

    @property
    def money_in(self) -> float:
        """All that players have brought. It is `wealth() + house + money_out`."""
        return self._state.money_in

    @property
    def money_out(self) -> float:
        """What players took with them when they left."""
        return self._state.money_out

    @property
    def gini(self) -> float:
        """The inequality of the bankrolls: 0 if all are equal, and near 1 if one has it all."""
        return gini(self._state.bankrolls)

    @property
    def hands(self) -> int:
        """Played so far, in all tournaments."""
        return self._state.hands

    @property
    def transitions(self) -> int:
        """How many times so far a player has changed its kind or its traits."""
        return self._state.history.transitions

    @property
    def champion_kind(self) -> str | None:
        """Of the latest tournament, at its end."""
        if not self.steps_played:
            return None
        final = self._state.history.tournaments[-1].results[-1]
        return self.kinds[int(final["kinds"][final["winner"]])]

    def share(self, kind: str) -> float:
        """The share of the players who can pay that are now of this kind. NaN if none can."""
        chosen = self._are(kind)[self._state.can_pay]
        return float(chosen.mean()) if len(chosen) else math.nan

    def wealth(self, kind: str | None = None) -> float:
        """The sum of the bankrolls of the players who are now of this kind, or of all."""
        bankrolls = self._state.bankrolls
        chosen = bankrolls if kind is None else bankrolls[self._are(kind)[self._state.is_held]]
        return float(chosen.sum())

    def _are(self, kind: str) -> Bools:
        """For each place."""
        if kind not in self.kinds:
            raise unknown("kind", getattr(kind, "__name__", kind), self.kinds)
        return np.asarray(self._state.kinds[self._state.numbers] == self.kinds.index(kind))

    def _play(self, rng: np.random.Generator) -> None:
        state = self._state
        numbers, kinds = state.numbers, state.kinds[state.numbers]
        entries = state.play(rng)
        rounds = (len(entries) - 1).bit_length()
        reached = np.minimum(rounds + 1 - entries["finish"], rounds)
        for number, round in zip(entries["player"].tolist(), reached.tolist(), strict=True):
            self._players[number].__dict__["round_reached"] = round
        for number in state.numbers[state.is_held & ~state.can_pay].tolist():
            keep(self._players[number], alive=False)
        state.recover(rng)
        self._show_kinds(numbers, kinds)
        self._replace_the_broke(rng)
        numbers, kinds = state.numbers, state.kinds[state.numbers]
        revise(state, self._links, rng)
        self._show_kinds(numbers, kinds)

    def _show_kinds(self, numbers: Ints, before: Ints) -> None:
        state = self._state
        for number in numbers[state.kinds[numbers] != before].tolist():
            show_kind(self._players[number], state.roster.kinds[state.kinds[number]], self._states)

    def _replace_the_broke(self, rng: np.random.Generator) -> None:
        state = self._state
        if not self.setup.newcomers or not len(places := np.flatnonzero(~state.can_pay)):
            return
        for number in state.numbers[places[state.is_held[places]]].tolist():
            state.let_go(number)
            self._players[number].remove()
            self._states.forget(number)
        counts = np.array(state.roster.counts)
        self._welcome(places, rng.choice(len(counts), len(places), p=counts / counts.sum()))

    def _welcome(self, places: Ints, kinds: Ints) -> None:
        roster, numbers = self._state.roster, self._last_id + np.arange(len(places))
        for own in np.unique(kinds).tolist():
            self._states.check_traits(roster, own, numbers[kinds == own])
        self._state.admit(places, numbers, kinds)
        self._make_players([roster.kinds[own] for own in kinds.tolist()])
        for number, place in zip(numbers.tolist(), places.tolist(), strict=True):
            keep(self._players[number], pos=self._nodes[place])

    # What a user does to a player

    @property
    def _lineup(self) -> Roster:
        return self._state.roster

    @property
    def _is_over(self) -> bool:
        return self.steps_played >= self.setup.steps

    def _own_kind(self, number: int) -> int:
        return int(self._state.own_kinds[number])

    def _assign(self, player: Player, agent: object) -> None:
        self._number_of_member(player)
        super()._assign(player, agent)

    def _make_room(self, lineup: Roster) -> None:
        check_names(lineup)
        super()._make_room(lineup)
        kind = lineup.labels[-1]
        self._collector.add_column(
            f"{kind}_wealth", partial(Season.wealth, kind=kind), lambda step: 0.0
        )
        self._state.roster, self._state.referee = lineup, Referee(lineup)

    def _change_kind(self, number: int, lineup: Roster, kind: int) -> None:
        state, old = self._state, self._state.kinds[number]
        if old != kind:
            state.history.note(
                state.step,
                np.array([number]),
                old_kind=old,
                new_kind=kind,
                cause=Cause.INTERVENTION,
            )
        state.own_kinds[number] = state.kinds[number] = kind
        show_kind(self._players[number], lineup.kinds[kind], self._states)

    def _let_go(self, player: Player) -> Player:
        if not self._state.has_left(player.unique_id - 1):
            player = self._player_behind(player)
            self._state.let_go(player.unique_id - 1)
            keep(player, alive=False)
        return self._players[player.unique_id - 1]

    def _bankroll_of(self, player: Player) -> float:
        return float(self._state.accounts["bankroll"][player.unique_id - 1])

    def _set_bankroll(self, player: Player, value: object) -> None:
        if not self._may_change(player):
            raise InputError(
                "In a season, bankroll is the player's money, and can be written between steps or "
                "in a step(). If a class has its own use for the name, choose another."
            )
        state, number = self._state, self._number_of_member(player)
        state.set_bankroll(number, checked("bankroll", value, _MONEY))
        keep(self._players[number], alive=bool(state.can_pay[state.accounts["place"][number]]))

    def _number_of_member(self, player: Player) -> int:
        number = self._player_behind(player).unique_id - 1
        if self._state.has_left(number):
            raise InputError(f"Player {number + 1} has left the season, and nobody comes back.")
        return number

    # Displays

    def _progress(self) -> str:
        return f"step {self.steps_played:,} of {self.setup.steps:,}, {self.alive:,} players in"

    def _facts(self) -> dict[str, object]:
        facts: dict[str, object] = {"game": self.game.name(), "rake": f"{self.setup.rake:.1%}"}
        for kind in self.kinds:
            count = int(self._are(kind)[self._state.can_pay].sum())
            facts[f"{kind} players"] = f"{count:,} in, with {self.wealth(kind):,.2f}"
        facts |= {"gone broke": f"{self.broke:,}", "house": f"{self.house:,.2f}"}
        return facts | {"gini": f"{self.gini:.3f}", "transitions": f"{self.transitions:,}"}


_MONEY = Annotated[Real, Field(ge=0, le=MAX_MONEY)]
