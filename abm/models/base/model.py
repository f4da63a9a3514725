"""The Mesa model that has the players: it makes, plays, steps, changes and counts them."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, ClassVar, NamedTuple, NoReturn

import numpy as np
import pandas as pd

from pokerlab.abm.compiling.garbage import without_garbage_collection
from pokerlab.abm.compiling.stream import derive
from pokerlab.abm.engine.entrants.player_objects import new_player
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.models.base.field import FieldState
from pokerlab.abm.models.base.matches import (
    RESULT,
    joined,
    match_table,
    places_in,
    results_of,
    turns_of,
)
from pokerlab.abm.models.base.prepared import prepare
from pokerlab.abm.models.base.referees import Referees
from pokerlab.abm.models.base.seats import count_columns, open_given_tables, table_terms_of
from pokerlab.abm.models.base.strategies import agent_named, strategy_of
from pokerlab.abm.models.base.transitions import transition_table
from pokerlab.abm.models.reporters import call_in
from pokerlab.abm.models.roster import FieldSetup, Roster
from pokerlab.abm.models.seeded import SeededModel
from pokerlab.abm.rules.attributes import set_owned
from pokerlab.abm.rules.deal import MAX_SEATS
from pokerlab.abm.rules.player import Player
from pokerlab.abm.values.arrays import Ints, Records
from pokerlab.abm.values.errors import InputError, unknown

_OWN_STREAMS = -100  # The part of the model's seed from which players without a memory draw.


class Decided(NamedTuple):
    """The winner and the loser of a match."""

    winner: Player
    loser: Player


class PlayerModel(SeededModel):
    """A field of players, for a format of your own. Subclass it, and write `step`.

    A step hands pairs to `play`, or tables to `play_tables`. To end the run, name a `champion` or
    set `running` to False. The model steps its players before each step, and collects after it.

    Args:
        game: "holdem" (the default), "simplest", a `Game`, or "FILE.py:NAME".
        population: The share of each agent, as in `{"rational": 0.25, "random": "rest"}`, which is
            the default, or "rational=0.25, random=rest".
        reporters: More columns for the data collector, as functions of the model.
        rng: The seed. Without one, one is drawn and kept as `model.seed`.
        **kwargs: `players` (64), and any key of a match, such as `stack`, `blinds` or `tilt`. And
            `agent_reporters`, `agenttype_reporters` and `tables`, as for Mesa's collector.

    Example:
        >>> class KingOfTheHill(PlayerModel):
        ...     def step(self):
        ...         [(winner, loser)] = self.play([self.players_in()[:2]])
        ...         loser.remove()
        ...         if self.alive == 1:
        ...             self.champion = winner
        >>> model = KingOfTheHill(players=8, rng=1)
        >>> model.run_model()
        >>> len(model.datacollector.get_table_dataframe("matches"))
        7
    """

    setup: FieldSetup

    # A built-in model sets these, and may override `_seat`, `_columns` and `_tables`.
    _setup_class: ClassVar[type[FieldSetup]] = FieldSetup
    _column_names: ClassVar[tuple[str, ...]] = (
        *("step", "seed", "alive", "hands", "transitions"),
        *("champion_kind", "champion_starting_kind"),
    )
    _pairs_itself: ClassVar[bool] = False  # It refuses `play` and `play_tables`.
    _fixed: ClassVar[tuple[str, ...]] = ("rng",)
    _no_newcomers = (
        "The field is drawn when the model is made. Name the class in population, or give it a "
        "seat that is taken, with player.kind = TheClass. An agent that does not play should "
        "subclass mesa.Agent."
    )

    _is_playing = False
    _champion: Player | None = None

    def __init__(
        self,
        game: Any = "holdem",
        population: Any = None,
        *,
        reporters: Any = None,
        rng: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(rng, kwargs)
        if population is not None:
            kwargs["population"] = population
        self._prepared = prepare(self._setup_class, {"game": game, **kwargs})
        self._begin(FieldState(self._prepared.referees, PlayerStates(self.seed, self)), reporters)

    def step(self) -> None:
        """Plays the next part of the run. A subclass says what that is."""
        if type(self).step is PlayerModel.step:  # A subclass's own step may call this one.
            raise InputError(
                f"{type(self).__name__} has no step of its own. Subclass PlayerModel, and write a "
                "step(self) that calls self.play(pairs)."
            )

    def play(self, pairs: Iterable[Iterable[Player]]) -> list[Decided]:
        """Plays a round: a match for each pair, with the players' memories, traits and tilt.

        Args:
            pairs: Pairs of this model's players who are still in. One who is in several pairs
                plays them in the order given.

        Returns:
            The `winner` and the `loser` of each pair, in the order given.

        Example:
            >>> model = PlayerModel(players=2, rng=1)
            >>> [(winner, loser)] = model.play([model.players_in()])
            >>> {winner.unique_id, loser.unique_id}
            {1, 2}
        """
        self._refuse_if_built_in()
        numbers = self._numbers_of(pairs, sizes=range(2, 3))
        if not numbers:
            return []
        field, seats, step = self._field, np.array(numbers), self.steps_played
        round, results = len(self._rounds) + 1, np.empty(len(seats), RESULT)
        with self._playing(), self._showing_kinds(np.unique(seats)):
            for places in turns_of(seats):
                matches = field.open_matches(seats[places], derive(self.seed, round), places)
                field.play(matches, step, round, places=places)
                field.note_recoveries(matches, step, round)
                results[places] = results_of(matches)
        self._end_round(results, np.unique(seats))
        return [
            Decided(self._players[pair[winner]], self._players[pair[1 - winner]])
            for pair, winner in zip(numbers, results["winner"].tolist(), strict=True)
        ]

    def play_tables(
        self,
        tables: Iterable[Iterable[Player]],
        hands: int,
        *,
        chips: Mapping[Player, int] | None = None,
        ante: float = 0.0,
        rake: float = 0.0,
        rake_cap: float | None = None,
    ) -> list[dict[Player, int]]:
        """Plays a round at tables of 2 to 9, with the players' memories, traits and moods.

        The model's `streets` and `blinds` hold, and each call begins at the first level.

        Args:
            tables: The players of each table, clockwise from the button. Nobody sits at two.
            hands: How many each table plays, at most 1,000,000.
            chips: What each player sits down with, which is `stack` for any who is not named. They
                then keep what they win, and whoever has nothing is not dealt in. Without it every
                hand starts from `stack`.
            ante: What everyone pays before the deal, as a share of the big blind.
            rake: The house's share of each pot that saw a flop.
            rake_cap: The most that the house takes from a pot, in big blinds. None for no cap.

        Returns:
            For each table, a dictionary of the chips that each player has won. A loss is negative.

        Example:
            >>> model = PlayerModel(players=6, streets=4, blinds=100, rng=1)
            >>> [winnings] = model.play_tables([model.players_in()], hands=50)
            >>> len(winnings), sum(winnings.values())
            (6, 0)
        """
        self._refuse_if_built_in()
        terms = table_terms_of(self.setup, chips is not None, ante, rake, rake_cap)
        groups = self._numbers_of(tables, sizes=range(2, MAX_SEATS + 1))
        given = self._chips_by_number({} if chips is None else chips)
        if not groups:
            return []
        field, round = self._field, len(self._rounds) + 1
        seed = derive(self.seed, round)
        records, seats = open_given_tables(groups, seed, hands, given)
        field.referees.say_who_is_heads_up(seats.shape[1])
        with self._playing(), self._showing_kinds(numbers := np.concatenate(groups)):
            field.sit_down(seats)
            changes = field.referees.tables(terms).play(records, seats, field.states)
            played = int(records["hands"].sum())
            field.stand_up(seats, changes, played, step=self.steps_played, round=round)
        self._end_round(np.empty(0, RESULT), numbers)
        return [
            {self._players[number]: won for number, won in zip(group, winnings, strict=False)}
            for group, winnings in zip(groups, seats["winnings"].tolist(), strict=True)
        ]

    def players_in(self) -> list[Player]:
        """Returns the players who are still in, seat by seat. The seats are drawn at random."""
        self._notice_removals()
        return [self._players[number] for number in self._numbers_in().tolist()]

    def share(self, kind: str) -> float:
        """Returns the share of the players still in who are now of `kind`, or NaN if none is in."""
        chosen = self._field.kinds[self._numbers_in()] == self._place_of(kind)
        return float(chosen.mean()) if len(chosen) else math.nan

    def mood_of(self, player: Player) -> str:
        """Returns the name of the mood that `player` is in, such as "calm" or "tilted"."""
        if not isinstance(player, Player) or player.model is not self:
            raise InputError(f"{player!r} is not one of this model's players.")
        return self._field.roster.moods[int(self._field.moods["mood"][player.unique_id - 1])]

    def mood_share(self, mood: str) -> float:
        """Returns the share of the players still in who are now in `mood`, or NaN if none is in."""
        if mood not in (moods := self._field.roster.moods):
            raise unknown("mood", mood, moods)
        chosen = self._field.moods["mood"][self._numbers_in()] == moods.index(mood)
        return float(chosen.mean()) if len(chosen) else math.nan

    def mind_of(self, player: Player) -> Player:
        """Returns the object that plays for `player`: itself, unless it was given another class."""
        mind = getattr(player.strategy, "__self__", None)
        return mind if isinstance(mind, Player) else player

    def reset_rng(self, rng: object = None) -> NoReturn:
        raise InputError(
            "Every match draws from the seed that the model was made with. For other luck, make a "
            "new model with another rng."
        )

    @property
    def steps_played(self) -> int:
        """The steps so far, with the one that is being played."""
        return self._steps_begun

    @property
    def alive(self) -> int:
        """How many players are still in."""
        if self.running and not self._is_playing:
            self._notice_removals()
        return len(self._numbers_in())

    @property
    def hands(self) -> int:
        """The hands played so far, in all matches and at all tables."""
        return self._field.hands

    @property
    def transitions(self) -> int:
        """How many times so far a player has changed its kind, its mood or its traits."""
        return self._field.transitions.count

    @property
    def champion(self) -> Player | None:
        """The player who won, or None until the end. Naming one ends the run."""
        return self._champion

    @champion.setter
    def champion(self, player: Player | None) -> None:
        if player is not None:
            [[number]] = self._numbers_of([[player]], sizes=range(1, 2))
            player, self.running = self._players[number], False
        self._champion = player

    @property
    def champion_kind(self) -> str | None:
        """The champion's kind at the end."""
        return self._champion.kind if self._champion else None

    @property
    def champion_starting_kind(self) -> str | None:
        """The kind that the champion entered as, whatever it has become since."""
        return self._champion.starting_kind if self._champion else None

    # The start

    def _begin(self, field: FieldState, reporters: object) -> None:
        self._field, roster = field, field.roster
        self._players: dict[int, Player] = {}  # by number, with those who were removed
        self._rounds: list[tuple[int, Records]] = []  # the step and the results of each `play`
        self.setup, self.game, self.kinds = roster.setup, roster.game, roster.labels
        self._seat()
        self._start_collecting(self._columns(), reporters, self._tables())

    def _seat(self) -> None:
        """Makes the first players."""
        self._make_players(self._field.roster.seated([self.seed])[0])

    def _make_players(self, kinds: Ints) -> Ints:
        """Enters a player of each of these kinds, and returns their numbers."""
        field, numbers = self._field, self._last_id + np.arange(len(kinds))
        field.admit(numbers, kinds)
        self._admit(len(kinds))
        streams, states, known = derive(self.seed, _OWN_STREAMS), field.states, field.roster.kinds
        # Pausing the garbage collector halves the time. It stays on for a large field, which needs
        # the memory that earlier models have left.
        with (
            self._playing(),
            without_garbage_collection() if len(kinds) <= 2**13 else nullcontext(),
        ):
            for number, own in zip(numbers.tolist(), kinds.tolist(), strict=True):
                if (kind := known[own]).remembers:
                    player = states.of(number, kind, in_model=True)
                else:
                    strategy = strategy_of(states, number, kind)
                    player = new_player(Player, self, kind, derive(streams, number), strategy)
                self._players[number] = player
        return numbers

    def _columns(self) -> dict[str, object]:
        """Returns the collector's columns, each as an attribute's name or a function."""
        named = {name: "steps_played" if name == "step" else name for name in self._column_names}
        shares = {f"{kind}_share": partial(PlayerModel.share, kind=kind) for kind in self.kinds}
        roster = self._field.roster  # Under any other rule the kinds show who is tilted.
        for mood in roster.moods if roster.names_its_moods else ():
            name = f"{mood}_mood_share" if mood in self.kinds else f"{mood}_share"
            shares[name] = partial(PlayerModel.mood_share, mood=mood)
        return {**named, **shares}

    def _tables(self) -> dict[str, Callable[[], pd.DataFrame]]:
        """Returns the collector's tables, each as a call that makes it."""
        return {
            "players": self._player_table,
            "matches": self._match_table,
            "transitions": self._transition_table,
        }

    def _player_table(self) -> pd.DataFrame:
        numbers, results = np.array(list(self._players)), self._results()[0]
        winners = results["players"][np.arange(len(results)), results["winner"]]
        columns = {
            "alive": self._field.alive[numbers],
            "matches": np.bincount(results["players"].ravel(), minlength=len(numbers)),
            "wins": np.bincount(winners, minlength=len(numbers)),
        }
        if (counts := self._field.counts[numbers])["hands"].any():
            columns |= count_columns(counts)
        return self._field.player_table(numbers, columns)

    def _match_table(self) -> pd.DataFrame:
        results, rounds = self._results()
        steps = np.array([step for step, _ in self._rounds], np.int64)[rounds - 1]
        where = {"step": steps, "round": rounds, "place": places_in(rounds)}
        return match_table(self._field.roster, results, where)

    def _transition_table(self) -> pd.DataFrame:
        return transition_table(self._field.roster, self._field.transitions.rows)

    def _results(self) -> tuple[Records, Ints]:
        return joined([results for _, results in self._rounds], RESULT)

    # Play

    def _refuse_if_built_in(self) -> None:
        if self._pairs_itself:
            raise InputError(
                f"A {type(self).__name__} pairs its players itself. To choose who meets, subclass "
                "PlayerModel. To ask who is better, call duel(first.kind, second.kind)."
            )

    def _end_round(self, results: Records, numbers: Ints) -> None:
        self._rounds.append((self.steps_played, results))
        for number in numbers.tolist():
            set_owned(self._players[number], round_reached=len(self._rounds))

    def _numbers_in(self) -> Ints:
        """Returns the numbers of the players who are still in."""
        return np.flatnonzero(self._field.alive)

    def _numbers_of(self, groups: Iterable[Iterable[Player]], sizes: range) -> list[list[int]]:
        """Returns each group's player numbers, or raises if the group cannot play now."""
        if self._is_playing:
            raise InputError("Hands are being played. Call this between steps, or in a step().")
        self._notice_removals()
        found = []
        for group in groups:
            players = list(group) if isinstance(group, Iterable) else [group]
            numbers = list(map(self._number_of, players))
            for number in numbers:
                if not self._field.alive[number]:
                    raise InputError(f"Player {number + 1} is out, and nobody comes back.")
            if len(numbers) not in sizes or len(set(numbers)) < len(numbers):
                wanted = "pairs of two different players, as in play([(first, second)])"
                if len(sizes) > 1:
                    wanted = f"tables, each a list of {sizes[0]} to {sizes[-1]} different players"
                raise InputError(f"{players} cannot play each other. Give a list of {wanted}.")
            found.append(numbers)
        return found

    def _number_of(self, player: object) -> int:
        if not (isinstance(player, Player) and self._may_change(player)):
            raise InputError(
                f"{player!r} is not one of this model's players, which players_in() gives."
            )
        return player.unique_id - 1

    def _chips_by_number(self, chips: Mapping[Player, int]) -> Mapping[int, int]:
        """Returns what each player would sit down with. `chips` may name players who are out."""
        if not isinstance(chips, Mapping):
            raise InputError(
                f"chips = {chips!r}: it should be a dictionary of each player's chips."
            )
        given = {self._number_of(player): each for player, each in chips.items()}
        return defaultdict(lambda: self.setup.stack, given)

    def _place_of(self, kind: str) -> int:
        if kind not in self.kinds:
            raise unknown("kind", getattr(kind, "__name__", kind), self.kinds)
        return self.kinds.index(kind)

    @contextmanager
    def _playing(self) -> Iterator[None]:
        """Marks hands as being played, during which no player may be changed or removed."""
        was_playing, self._is_playing = self._is_playing, True
        try:
            yield
        finally:
            self._is_playing = was_playing

    @contextmanager
    def _showing_kinds(self, numbers: Ints) -> Iterator[None]:
        """Updates the Mesa agents of those of these players whose kinds change in the block."""
        before = self._field.kinds[numbers]
        yield
        for number in numbers[self._field.kinds[numbers] != before].tolist():
            self._show_kind(number)

    def _show_kind(self, number: int) -> None:
        kind = self._field.roster.kinds[self._field.kinds[number]]
        strategy = strategy_of(self._field.states, number, kind)
        set_owned(self._players[number], kind=kind.label, strategy=strategy)

    def _set_alive(self, number: int, alive: bool) -> None:
        self._field.alive[number] = alive
        set_owned(self._players[number], alive=alive)

    def _before_step(self) -> None:
        if not self._pairs_itself:  # A built-in `step` does it, after what a subclass does first.
            self._step_players()

    def _step_players(self) -> None:
        players = self.players_in()
        if not any(kind.remembers for kind in self._field.roster.kinds):  # Spares many calls.
            players = [player for player in players if "step" in player.__dict__]
        for player in players:
            if player.alive:  # An earlier one's step may have removed it.
                mind = self.mind_of(player)
                call_in(self, player.starting_kind, player.step)
                if mind is not player and type(mind).step is not Player.step and player.alive:
                    set_owned(mind, round_reached=player.round_reached)
                    call_in(self, mind.starting_kind, mind.step)

    # What a user does to a player

    @property
    def _is_over(self) -> bool:
        return not self.running

    def _traits_of(self, player: Player) -> Mapping[str, float]:
        """Returns the player's traits: those of its kind, its tilt rule and its tilted kinds."""
        field, number = self._field, player.unique_id - 1
        kinds = field.roster.traits_of(int(field.own_kinds[number]))
        return {n: field.states.kind_of(number, k).parameters[n] for k in kinds for n in k.traits}

    def _may_change(self, agent: Player) -> bool:
        """Whether `agent` is one of the model's players, and no hand is being played.

        The players that a replay makes do not count as the model's.
        """
        player = self._players.get(vars(agent).get("unique_id", 0) - 1)
        if self._is_playing or player is None:
            return False
        return agent is player or agent is self.mind_of(player)

    def _player_behind(self, agent: Player) -> Player:
        """Returns the player that `agent` is or plays for, or raises if it may not change now."""
        if not self._may_change(agent):
            raise InputError(
                "A player can be changed or removed between the model's steps, or in a step(). "
                "To change it in the middle of a match, write a tilt rule."
            )
        return self._players[agent.unique_id - 1]

    def _assign(self, player: Player, agent: object) -> None:
        field, number = self._field, self._player_behind(player).unique_id - 1
        self._refuse_if_over()
        roster, kind = field.roster.including(agent_named(field.roster, agent))
        field.states.check_traits(roster, kind, np.array([number]))
        if roster.kinds[kind].remembers:
            with self._playing():  # If it cannot be made, nothing changes.
                field.states.of(number, roster.kinds[kind])
        if roster is not field.roster:
            self._add_kind(roster)
        self._change_kind(number, kind)
        self._show_kind(number)

    def _add_kind(self, roster: Roster) -> None:
        """Switches to a roster whose last kind is new to the model, and adds its column."""
        self._add_share(roster.labels[-1], PlayerModel.share, lambda step: 0.0)
        self._field.referees = Referees(roster)

    def _change_kind(self, number: int, kind: int) -> None:
        """Makes `kind` the player's own from its next hand."""
        self._field.intervene(number, kind, step=self.steps_played)

    def _remove_player(self, player: Player) -> Player:
        player = self._player_behind(player)
        self._set_alive(player.unique_id - 1, False)
        return player

    # Displays

    def _progress(self) -> str:
        if champion := self.champion:
            return f"won by player {champion.unique_id}, {champion.kind}"
        return f"step {self.steps_played:,}, {self.alive:,} of {len(self._players):,} players in"

    def _facts(self) -> dict[str, object]:
        roster, setup = self._field.roster, self.setup
        now = np.bincount(self._field.kinds[self._numbers_in()], None, len(self.kinds))
        facts: dict[str, object] = {
            "game": self.game.name(),
            "stack": f"{setup.stack:,}",
            "blinds": ", ".join(map(str, setup.levels)),
            "tilt": roster.rule.label if roster.has_own_rule else "on" if setup.tilt else "off",
        }
        for kind, start, left in zip(self.kinds, roster.counts, now.tolist(), strict=True):
            facts[f"{kind} players"] = f"{left:,} in, {start:,} at the start"
        return facts | {"hands": f"{self.hands:,}", "transitions": f"{self.transitions:,}"}
