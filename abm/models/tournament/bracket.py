"""The knockout on arrays, for many tournaments at once. The Mesa model is a view of one.

Players are numbered by their seats, which are drawn at random, unless they bring numbers of their
own from a season. Neighbours meet.
"""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from pokerlab.abm.compiling.jit import compiled
from pokerlab.abm.compiling.stream import STREAM, below, derive, start
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.models.tournament.setup import Roster
from pokerlab.abm.rules.match import MAX_HANDS, open_match
from pokerlab.abm.rules.record import MATCH, NOBODY, Ending
from pokerlab.abm.values.arrays import Bools, Ints, Records

_SEATING = 0  # The part of a tournament's seed that seats it. Round r takes part r.

# What each tournament's finished rounds add up to.
TALLY = np.dtype(
    (np.record, [(name, np.int64) for name in ("hands", "hand_limit_matches", "coin_matches")])
)


class Bracket:
    """One tournament for each seed. Arrays have a row for each tournament."""

    def __init__(self, roster: Roster, seeds: Sequence[int]) -> None:
        unseated = np.repeat(np.arange(len(roster.counts), dtype=np.int16), roster.counts)
        own_kinds = np.tile(unseated, (len(seeds), 1))
        _seat(own_kinds, np.array(seeds, np.int64), np.zeros(1, STREAM))
        seats = np.tile(np.arange(len(unseated), dtype=np.int32), (len(seeds), 1))
        self._begin(roster, seeds, seats, own_kinds, own_kinds.copy())

    @classmethod
    def among(cls, roster: Roster, seed: int, seats: Ints, own_kinds: Ints, kinds: Ints) -> Self:
        """One tournament, of the players whose numbers are in `seats`. It writes to `kinds`."""
        bracket = cls.__new__(cls)
        bracket._begin(roster, [seed], seats.astype(np.int32)[None], own_kinds[None], kinds[None])
        return bracket

    def _begin(
        self, roster: Roster, seeds: Sequence[int], seats: Ints, own_kinds: Ints, kinds: Ints
    ) -> None:
        self.roster, self._seeds = roster, np.array(seeds, np.int64)
        self.survivors, self.own_kinds, self.kinds = seats, own_kinds, kinds
        self.rounds = (seats.shape[1] - 1).bit_length()
        self.tally = np.zeros(len(seeds), TALLY)
        self.transitions = np.zeros(len(seeds), np.int64)
        self.round = 0
        self.matches = np.zeros((len(seeds), 0), MATCH)

    @property
    def is_over(self) -> bool:
        return bool(self.survivors.shape[1] == 1)

    @property
    def champion_kinds(self) -> Ints:
        return np.take_along_axis(self.kinds, self.survivors, axis=1)[:, 0]

    def check_traits(self, states: PlayerStates) -> None:
        """Refuses a draw that its parameter cannot take."""
        for own in range(len(self.roster.kinds)):
            if self.roster.traits_of(own):
                states.check_traits(self.roster, own, np.flatnonzero(self.own_kinds == own))

    def run(self, referee: Referee) -> None:
        """Plays every round, with no Mesa model."""
        states = PlayerStates(self._seeds.tolist(), players=self.roster.setup.players)
        for _ in self.round_by_round(referee, states):
            pass

    def round_by_round(self, referee: Referee, states: PlayerStates) -> Iterator[Records]:
        """Plays to the end. It gives each round's transitions, while `matches` are that round's."""
        while not self.is_over:
            self.pair()
            yield self.play(referee, states)
            self.advance()

    def pair(self) -> None:
        """Opens the next round."""
        self.round += 1
        # Not np.zeros: clearing the records would take as long as filling them does.
        self.matches = np.empty((len(self._seeds), 2 ** (self.rounds - self.round)), MATCH)
        players = self.survivors, self.own_kinds, self.kinds
        coins = np.array([self.roster.is_coin(own) for own in range(len(self.roster.kinds))])
        _pair(self.matches, *players, coins, self._seeds, self.round, self.roster.terms.stack)

    def play(self, referee: Referee, states: PlayerStates, until: int = MAX_HANDS) -> Records:
        """Plays this round's matches to their end or to hand `until`. Returns the transitions."""
        transitions = referee.play(self.matches.reshape(-1), states, until)
        tournaments = transitions["match"] // self.matches.shape[1]
        self.transitions += np.bincount(tournaments, minlength=len(self._seeds))
        if len(transitions) or self.roster.setup.tilt_lasts == "match":
            _update_kinds(self.matches, self.kinds, self.roster.setup.tilt_lasts == "match")
        return transitions

    def advance(self) -> None:
        """Sends the winners on, once every match of the round has one."""
        self.survivors = np.empty(self.matches.shape, np.int32)
        _advance(self.matches, self.survivors, self.tally)


@compiled
def _seat(kinds: Ints, seeds: Ints, streams: Records) -> None:
    """Fisher and Yates's shuffle."""
    rng = streams[0]
    for tournament in range(len(seeds)):
        start(rng, derive(seeds[tournament], _SEATING))
        seats = kinds[tournament]
        for seat in range(len(seats) - 1, 0, -1):
            other = below(rng, seat + 1)
            seats[seat], seats[other] = seats[other], seats[seat]


@compiled
def _pair(
    matches: Records,
    survivors: Ints,
    own_kinds: Ints,
    kinds: Ints,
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
                match.opening_moods[seat] = match.opening_kinds[seat] != match.own_kinds[seat]
                match.earlier_hands[seat] = match.opening_tilted_at[seat] = 0
            open_match(match, derive(round_seed, place), stack)

            is_mirror = match.kinds[0] == match.kinds[1]
            if first == last:
                match.winner, match.ending = 0, Ending.BYE.value
            elif is_mirror and coins[match.own_kinds[0]] and coins[match.own_kinds[1]]:
                match.winner, match.ending = match.first_button, Ending.COIN.value


@compiled
def _update_kinds(matches: Records, kinds: Ints, tilt_ends_with_match: bool) -> None:
    for tournament in range(len(matches)):
        for match in matches[tournament]:
            recovers = tilt_ends_with_match and match.winner != NOBODY
            for seat in range(2):
                kind = match.own_kinds[seat] if recovers else match.kinds[seat]
                kinds[tournament, match.players[seat]] = kind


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
