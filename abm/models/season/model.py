"""The season as a Mesa model."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from pokerlab.abm.engine.user_code.cancelling import checkpoint
from pokerlab.abm.models.base.model import PlayerModel
from pokerlab.abm.models.roster import Roster
from pokerlab.abm.models.season.networks import Links, graph_of
from pokerlab.abm.models.season.reopening import SeasonTournament
from pokerlab.abm.models.season.revision import revise
from pokerlab.abm.models.season.setup import MAX_MONEY, SeasonSetup
from pokerlab.abm.models.season.state import SeasonState, generator_of, opening_kinds
from pokerlab.abm.models.season.tables import COLUMNS, TABLES, check_names, gini
from pokerlab.abm.models.tournament.model import Tournament
from pokerlab.abm.rules.attributes import set_owned
from pokerlab.abm.rules.moods import CALM
from pokerlab.abm.rules.player import Player
from pokerlab.abm.values.arrays import Bools, Ints
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Real, Whole, checked


class Season(PlayerModel):
    """A Mesa model of the same players in one knockout after another. A step is a tournament.

    Args:
        game: "holdem" (the default), "simplest", a `Game`, or "FILE.py:NAME".
        population: The share of each agent, as for `Tournament`.
        reporters: More columns for the data collector, as functions of the model.
        rng: The seed. Without one, one is drawn and kept as `model.seed`.
        **kwargs: Any key of a tournament, and those of a season, such as `players` (256), `steps`
            (200), `bankroll` (50), `buy_in` (1), `rake` (0), `prizes`, `revision` and `network`.
            And `agent_reporters`, `agenttype_reporters` and `tables`, as for Mesa's collector.

    Example:
        >>> model = Season(players=10, steps=3, rake=0.1, rng=1)
        >>> model.run_model()
        >>> round(model.house), round(model.wealth())
        (3, 497)
    """

    setup: SeasonSetup

    _setup_class, _column_names, _pairs_itself = SeasonSetup, COLUMNS, True
    _fixed = (*PlayerModel._fixed, "pace", "champion")
    _no_newcomers = (
        "A season has a fixed number of places. With newcomers=True it fills one that falls free. "
        "Or give the class a place that is taken, with player.kind = TheClass. An agent that does "
        "not play should subclass mesa.Agent."
    )

    def step(self) -> None:
        """Steps the players who are in, and plays a tournament. Then newcomers arrive, tilt may
        end, and some players revise. A finished season stays as it is."""
        if not self.running:
            return
        if self._is_over:
            raise InputError("The season has had all its steps, so it cannot be set running again.")
        checkpoint()
        self._step_players()
        rng = generator_of(self.seed, self.steps_played + 1)
        with self._playing():
            if self.alive < 2:  # Only a user's removals, or writes, can bring that about here.
                self._replace_the_broke(rng)
            if self.alive >= 2:
                self._play(rng)
        if self._is_over or self.alive < 2:
            self.running = False
        self.datacollector.collect(self)

    def reopen(self, step: int) -> Tournament:
        """Plays one of the season's tournaments again from its seed, to look into its matches.

        Args:
            step: The tournament's number, from 1.

        Returns:
            A finished `Tournament`, whose players have the ids that they have in the season.

        Example:
            >>> model = Season(players=8, steps=2, rng=1)
            >>> model.run_model()
            >>> model.reopen(2).champion.unique_id == model.champion.unique_id
            True
        """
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
    def broke(self) -> int:
        """How many times so far a player has gone broke, whether or not it was replaced."""
        return self._state.gone_broke

    @property
    def tilted(self) -> int:
        """How many of the players who can pay are tilted now."""
        return int(np.sum(self._field.moods["mood"][self._numbers_in()] != CALM))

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
    def champion_kind(self) -> str | None:
        """The kind that the latest tournament's champion had at its end."""
        if not self.steps_played:
            return None
        final = self._state.history.tournaments[-1].results[-1]
        return self.kinds[int(final["kinds"][final["winner"]])]

    def wealth(self, kind: str | None = None) -> float:
        """Returns the sum of the bankrolls of the players who are now of `kind`, or else of all.

        Example:
            >>> Season(players=8, bankroll=50, rng=1).wealth("rational")
            100.0
        """
        bankrolls = self._state.bankrolls
        chosen = bankrolls if kind is None else bankrolls[self._are(kind)[self._state.is_held]]
        return float(chosen.sum())

    def _are(self, kind: str) -> Bools:
        """Returns, for each place in the season, whether its player is now of this kind."""
        return np.asarray(self._field.kinds[self._state.numbers] == self._place_of(kind))

    def _seat(self) -> None:
        setup, roster = self.setup, self._field.roster
        check_names(roster)
        self._field.referees.heads_up()  # Compiles now, so that any notice comes at once.
        self.network, self._links = None, None
        if setup.network is not None:
            self.network = graph_of(setup.network, setup.players, self.seed)
            self._links = Links(self.network)
        self._nodes = list(self.network or range(setup.players))
        self._state = SeasonState(setup, self._field)
        self._fill_places(np.arange(setup.players), opening_kinds(roster, self.seed))

    def _columns(self) -> dict[str, object]:
        wealth = {f"{kind}_wealth": partial(Season.wealth, kind=kind) for kind in self.kinds}
        return super()._columns() | wealth

    def _tables(self) -> dict[str, Callable[[], pd.DataFrame]]:
        return {name: partial(make, self._state) for name, make in TABLES.items()}

    def _numbers_in(self) -> Ints:
        """Returns the numbers of the players who can pay the next buy-in, in order of place."""
        return self._state.numbers[self._state.can_pay]

    def _play(self, rng: np.random.Generator) -> None:
        state = self._state
        with self._showing_kinds(state.numbers):
            entries = state.play(rng)
            state.recover(rng)
        rounds = (len(entries) - 1).bit_length()
        reached = np.minimum(rounds + 1 - entries["finish"], rounds)
        for number, round in zip(entries["player"].tolist(), reached.tolist(), strict=True):
            self._players[number].__dict__["round_reached"] = round
        self._champion = self._players[int(entries["player"][entries["finish"].argmin()])]
        for number in state.numbers[state.is_held & ~state.can_pay].tolist():
            self._set_alive(number, False)
        self._replace_the_broke(rng)
        with self._showing_kinds(state.numbers):
            revise(state, self._links, rng)

    def _replace_the_broke(self, rng: np.random.Generator) -> None:
        state = self._state
        if not self.setup.newcomers or not len(places := np.flatnonzero(~state.can_pay)):
            return
        for number in state.numbers[places[state.is_held[places]]].tolist():
            state.remove(number)
            self._players[number].remove()
            self._field.states.forget(number)
        counts = np.array(self._field.roster.counts)
        self._fill_places(places, rng.choice(len(counts), len(places), p=counts / counts.sum()))

    def _fill_places(self, places: Ints, kinds: Ints) -> None:
        numbers = self._last_id + np.arange(len(places))
        self._state.admit(places, numbers)  # First, since a new player may read its bankroll.
        self._make_players(kinds)
        for number, place in zip(numbers.tolist(), places.tolist(), strict=True):
            set_owned(self._players[number], pos=self._nodes[place])

    # What a user does to a player

    @property
    def _is_over(self) -> bool:
        return self.steps_played >= self.setup.steps

    def _assign(self, player: Player, agent: object) -> None:
        self._number_of_member(player)
        super()._assign(player, agent)

    def _add_kind(self, roster: Roster) -> None:
        check_names(roster)
        super()._add_kind(roster)
        kind = roster.labels[-1]
        self._collector.add_column(
            f"{kind}_wealth", partial(Season.wealth, kind=kind), lambda step: 0.0
        )

    def _remove_player(self, player: Player) -> Player:
        if not self._state.has_left(player.unique_id - 1):
            player = self._player_behind(player)
            self._state.remove(player.unique_id - 1)
            self._set_alive(player.unique_id - 1, False)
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
        self._set_alive(number, bool(state.can_pay[state.accounts["place"][number]]))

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
