"""The knockout on arrays, for many tournaments at once. The Mesa model is a view of one.

Players are numbered by their seats, which are drawn at random. Neighbours meet.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.engine.jit import compiled
from pokerlab.abm.engine.lineup import Lineup
from pokerlab.abm.engine.match import MATCH, MAX_HANDS, NOBODY, Ending, open_match
from pokerlab.abm.engine.minds import Minds
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.engine.stream import STREAM, below, derive, start
from pokerlab.abm.errors import InputError
from pokerlab.abm.kinds.population import head_counts, shares_of
from pokerlab.abm.setups import TournamentSetup

_SEATING = 0  # The part of a tournament's seed that seats it. Round r takes part r.

# What each tournament's finished rounds add up to.
TALLY = np.dtype(
    (np.record, [(name, np.int64) for name in ("hands", "hand_limit_matches", "coin_matches")])
)


class Field(Lineup):
    """The line-up of a tournament, with the head count of each kind."""

    setup: TournamentSetup

    def __init__(self, setup: TournamentSetup) -> None:
        super().__init__(setup, setup.population)
        labels = [self.labels[kind] for kind in self.entrants]
        for label in labels:
            if labels.count(label) > 1:
                raise InputError(f"population: {label} is named twice.")
        shares = shares_of(list(zip(labels, setup.population.values(), strict=True)))
        self.counts = head_counts(shares, setup.players) + [0] * (len(self.kinds) - len(shares))
        entries = zip(labels, shares, self.counts, strict=False)
        self.rounded_away = [label for label, share, count in entries if share and not count]
        self.rounds = (setup.players - 1).bit_length()

    def is_coin(self, own: int) -> bool:
        """Whether a mirror match of such players may be left to a coin."""
        return self.setup.mirror == "coin" and not self.has_own_rule and not self.has_memory(own)


class Bracket:
    """One tournament for each seed. Arrays have a row for each tournament."""

    def __init__(self, field: Field, referee: Referee, seeds: Sequence[int]) -> None:
        self.field, self._referee = field, referee
        self._seeds = np.array(seeds, np.int64)
        self._coins = np.array([field.is_coin(own) for own in range(len(field.kinds))])
        unseated = np.repeat(np.arange(len(field.counts), dtype=np.int16), field.counts)
        self.own_kinds = np.tile(unseated, (len(seeds), 1))
        _seat(self.own_kinds, self._seeds, np.zeros(1, STREAM))
        self.kinds = self.own_kinds.copy()
        self.survivors = np.tile(np.arange(len(unseated), dtype=np.int32), (len(seeds), 1))
        self.tally = np.zeros(len(seeds), TALLY)
        self.transitions = np.zeros(len(seeds), np.int64)
        self.round = 0
        self.matches = np.zeros((len(seeds), 0), MATCH)

    @property
    def is_over(self) -> bool:
        return bool(self.survivors.shape[1] == 1)

    @property
    def champion_kinds(self) -> NDArray[np.int16]:
        return np.take_along_axis(self.kinds, self.survivors, axis=1)[:, 0]

    def run(self) -> None:
        """Plays every round. For a field in which nobody remembers."""
        while not self.is_over:
            self.pair()
            self.play(Minds(0))
            self.advance()

    def pair(self) -> None:
        """Opens the next round."""
        self.round += 1
        # Not np.zeros: clearing the records would take as long as filling them does.
        self.matches = np.empty((len(self._seeds), 2 ** (self.field.rounds - self.round)), MATCH)
        players = self.survivors, self.own_kinds, self.kinds
        _pair(self.matches, *players, self._coins, self._seeds, self.round, self.field.terms.stack)

    def play(self, minds: Minds, until: int = MAX_HANDS) -> NDArray[Any]:
        """Plays this round's matches to their end or to hand `until`. Returns the transitions."""
        transitions = self._referee.play(self.matches.reshape(-1), minds, until)
        tournaments = transitions["match"] // self.matches.shape[1]
        self.transitions += np.bincount(tournaments, minlength=len(self._seeds))
        if len(transitions) or self.field.setup.tilt_lasts == "match":
            _update_kinds(self.matches, self.kinds, self.field.setup.tilt_lasts == "match")
        return transitions

    def advance(self) -> None:
        """Sends the winners on, once every match of the round has one."""
        self.survivors = np.empty(self.matches.shape, np.int32)
        _advance(self.matches, self.survivors, self.tally)


@compiled
def _seat(kinds: Any, seeds: Any, streams: Any) -> None:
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
    matches: Any,
    survivors: Any,
    own_kinds: Any,
    kinds: Any,
    coins: Any,
    seeds: Any,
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
            open_match(match, derive(round_seed, place), stack)

            is_mirror = match.kinds[0] == match.kinds[1]
            if first == last:
                match.winner, match.ending = 0, Ending.BYE.value
            elif is_mirror and coins[match.own_kinds[0]] and coins[match.own_kinds[1]]:
                match.winner, match.ending = match.first_button, Ending.COIN.value


@compiled
def _update_kinds(matches: Any, kinds: Any, tilt_ends_with_match: bool) -> None:
    for tournament in range(len(matches)):
        for match in matches[tournament]:
            recovers = tilt_ends_with_match and match.winner != NOBODY
            for seat in range(2):
                kind = match.own_kinds[seat] if recovers else match.kinds[seat]
                kinds[tournament, match.players[seat]] = kind


@compiled
def _advance(matches: Any, survivors: Any, tallies: Any) -> None:
    for tournament in range(len(matches)):
        tally = tallies[tournament]
        for place in range(matches.shape[1]):
            match = matches[tournament, place]
            survivors[tournament, place] = match.players[match.winner]
            tally.hands += match.hands
            tally.hand_limit_matches += match.ending == Ending.HAND_LIMIT.value
            tally.coin_matches += match.ending == Ending.COIN.value
