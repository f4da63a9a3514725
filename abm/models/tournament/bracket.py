"""The knockout on arrays, for many tournaments at once. The Mesa model is a view of one.

Players are numbered by their seats, which are drawn at random, unless they bring numbers of their
own from a season. Neighbours meet.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Self

import numpy as np

from pokerlab.abm.compiling.jit import compiled
from pokerlab.abm.compiling.stream import derive
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.models.base.field import FieldState
from pokerlab.abm.models.base.moods import MOODS, bring_mood, update_players
from pokerlab.abm.models.roster import Roster
from pokerlab.abm.models.tournament.setup import is_coin
from pokerlab.abm.rules.match import MAX_HANDS, open_match
from pokerlab.abm.rules.record import MATCH, Ending
from pokerlab.abm.values.arrays import Bools, Ints, Records

# What each tournament's finished rounds add up to.
TALLY = np.dtype(
    (np.record, [(name, np.int64) for name in ("hands", "hand_limit_matches", "coin_matches")])
)


class Bracket:
    """The state of one knockout for each seed. Its arrays have a row for each tournament."""

    def __init__(self, roster: Roster, seeds: Sequence[int]) -> None:
        own_kinds = roster.seated(seeds)
        seats = np.tile(np.arange(own_kinds.shape[1], dtype=np.int32), (len(seeds), 1))
        self._begin(roster, seeds, seats, own_kinds, own_kinds.copy())
        self._moods: Records = np.zeros(own_kinds.shape, MOODS)

    @classmethod
    def among(cls, field: FieldState, seed: int, seats: Ints) -> Self:
        """Returns one knockout of a model's players, whose matches `field` will play."""
        bracket, survivors = cls.__new__(cls), seats.astype(np.int32)[None]
        bracket._begin(field.roster, [seed], survivors, field.own_kinds, field.kinds)
        bracket._moods = field.moods
        return bracket

    def _begin(
        self, roster: Roster, seeds: Sequence[int], seats: Ints, own_kinds: Ints, kinds: Ints
    ) -> None:
        self.roster, self._seeds = roster, np.array(seeds, np.int64)
        self.survivors, self._own_kinds, self._kinds = seats, own_kinds, kinds
        self.rounds = (seats.shape[1] - 1).bit_length()
        self.tally = np.zeros(len(seeds), TALLY)
        self.transitions = np.zeros(len(seeds), np.int64)
        self.round = 0
        self.matches = np.zeros((len(seeds), 0), MATCH)

    # These add the row when they are read. A stored view of a field's array would become a separate
    # array when the model is copied.

    @property
    def own_kinds(self) -> Ints:
        return np.atleast_2d(self._own_kinds)

    @property
    def kinds(self) -> Ints:
        return np.atleast_2d(self._kinds)

    @property
    def moods(self) -> Records:
        return np.atleast_2d(self._moods)

    @property
    def is_over(self) -> bool:
        return bool(self.survivors.shape[1] == 1)

    @property
    def champion_kinds(self) -> Ints:
        return np.take_along_axis(self.kinds, self.survivors, axis=1)[:, 0]

    def snapshot(self, field: FieldState) -> Self:
        """Returns a copy that reads its kinds from a snapshot of its field."""
        twin = copy(self)
        twin._own_kinds, twin._kinds, twin._moods = field.own_kinds, field.kinds, field.moods
        return twin

    def run(self, referee: Referee) -> None:
        """Plays every round, with no Mesa model."""
        states = PlayerStates(self._seeds.tolist(), players=self.roster.setup.players)
        for _ in self.round_by_round(referee, states):
            pass

    def round_by_round(self, referee: Referee, states: PlayerStates) -> Iterator[Records]:
        """Plays to the end, and yields each round's transitions while `matches` has that round."""
        while not self.is_over:
            self.pair()
            yield self.play(referee, states)
            self.advance()

    def pair(self) -> None:
        """Opens the next round."""
        self.round += 1
        # Not np.zeros: clearing the records would take as long as filling them does.
        self.matches = np.empty((len(self._seeds), 2 ** (self.rounds - self.round)), MATCH)
        players = (
            self.survivors,
            self.own_kinds,
            self.kinds,
            self.moods,
            bool(self.roster.setup.tilt),
        )
        coins = np.array([is_coin(self.roster, own) for own in range(len(self.roster.kinds))])
        _pair(self.matches, *players, coins, self._seeds, self.round, self.roster.terms.stack)

    def play(self, referee: Referee, states: PlayerStates, until: int = MAX_HANDS) -> Records:
        """Plays this round's matches to their end or to hand `until`. Returns the transitions."""
        transitions = referee.play(self.matches.reshape(-1), states, until)
        tournaments = transitions["match"] // self.matches.shape[1]
        self.transitions += np.bincount(tournaments, minlength=len(self._seeds))
        update_players(self.roster, self.matches, self.kinds, self.moods)
        return transitions

    def advance(self) -> None:
        """Sends the winners on, once every match of the round has one."""
        self.survivors = np.empty(self.matches.shape, np.int32)
        _advance(self.matches, self.survivors, self.tally)


@compiled
def _pair(
    matches: Records,
    survivors: Ints,
    own_kinds: Ints,
    kinds: Ints,
    moods: Records,
    has_tilt: bool,
    coins: Bools,
    seeds: Ints,
    round: int,
    stack: int,
) -> None:
    """Deals the survivors out over the matches as evenly as can be. One who is alone has a bye."""
    alive, places = survivors.shape[1], matches.shape[1]
    for tournament in range(len(seeds)):
        round_seed = derive(seeds[tournament], round)
        for place in range(places):
            match = matches[tournament, place]
            first, last = 2 * place, 2 * place + 1
            if alive < 2 * places:
                first, last = place * alive // places, (place + 1) * alive // places - 1
            for seat in range(2):
                player = survivors[tournament, last if seat else first]
                match.players[seat] = player
                match.own_kinds[seat] = own_kinds[tournament, player]
                match.opening_kinds[seat] = kinds[tournament, player]
                # Without tilt all are alike, and to read only one spares the processor's cache.
                bring_mood(match, seat, moods[tournament, player] if has_tilt else moods[0, 0])
            open_match(match, derive(round_seed, place), stack)

            is_mirror = match.kinds[0] == match.kinds[1]
            if first == last:
                match.winner, match.ending = 0, Ending.BYE.value
            elif is_mirror and coins[match.own_kinds[0]] and coins[match.own_kinds[1]]:
                match.winner, match.ending = match.first_button, Ending.COIN.value


@compiled
def _advance(matches: Records, survivors: Ints, tallies: Records) -> None:
    for tournament in range(len(matches)):
        tally = tallies[tournament]
        for place in range(matches.shape[1]):
            match = matches[tournament, place]
            survivors[tournament, place] = match.players[match.winner]
            tally.hands += match.hands
            tally.hand_limit_matches += match.ending == Ending.HAND_LIMIT.value
            tally.coin_matches += match.ending == Ending.COIN.value
