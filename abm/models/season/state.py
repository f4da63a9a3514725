"""A season on arrays: its players, their money and their tournaments. The Mesa model drives it.

A player has a number, which is never given again, and a place, which a newcomer may take over.
"""

import numpy as np

from pokerlab.abm.models.base.field import FieldState
from pokerlab.abm.models.base.matches import results_of
from pokerlab.abm.models.base.transitions import Cause
from pokerlab.abm.models.roster import Roster
from pokerlab.abm.models.season.history import ENTRY, Played, SeasonHistory, checksum
from pokerlab.abm.models.season.prizes import payouts
from pokerlab.abm.models.season.setup import SeasonSetup
from pokerlab.abm.models.tournament.bracket import Bracket
from pokerlab.abm.rules.moods import CALM
from pokerlab.abm.rules.record import NOBODY, Ending
from pokerlab.abm.values.arrays import Bools, Floats, Ints, Records
from pokerlab.abm.values.reading import MAX_SEED

_ACCOUNT = np.dtype(
    [
        *[(name, "f8") for name in ("bankroll", "winnings")],
        *[(name, "i8") for name in ("place", "joined", "left", "tournaments", "titles")],
    ]
)
_ROUNDING = 1e-9  # of a buy-in, so that a bankroll of 0.3 pays for three of 0.1


class SeasonState:
    def __init__(self, setup: SeasonSetup, field: FieldState) -> None:
        self.setup, self.field = setup, field
        self.history = SeasonHistory()
        self.numbers = np.zeros(setup.players, np.int64)  # the latest player in each place
        self.accounts = np.zeros(0, _ACCOUNT)  # by number, with room for more
        # For each place, the buy-ins won in each of the latest steps. NaN where it did not play.
        self.recent_winnings = np.full((setup.players, min(setup.memory, setup.steps)), np.nan)
        self.money_in = self.money_out = self.house = 0.0
        self.gone_broke = 0

    @property
    def step(self) -> int:
        """The tournaments played so far."""
        return len(self.history.tournaments)

    @property
    def is_held(self) -> Bools:
        """For each place, whether its player has not left."""
        return np.asarray(self.accounts["left"][self.numbers] == NOBODY)

    @property
    def can_pay(self) -> Bools:
        """For each place, whether its player is still there and can pay the buy-in."""
        bankrolls = self.accounts["bankroll"][self.numbers]
        return np.asarray(self.is_held & (bankrolls >= self.setup.buy_in * (1 - _ROUNDING)))

    @property
    def bankrolls(self) -> Floats:
        """The bankrolls of the players who have not left."""
        return np.asarray(self.accounts["bankroll"][self.numbers[self.is_held]])

    def has_left(self, number: int) -> bool:
        return bool(self.accounts["left"][number] != NOBODY)

    def admit(self, places: Ints, numbers: Ints) -> None:
        if numbers[-1] >= len(self.accounts):
            size = int(numbers[-1]) + 1 + len(self.accounts) // 2
            self.accounts = np.resize(self.accounts, size)
        self.accounts[numbers] = (self.setup.bankroll, 0.0, 0, self.step, NOBODY, 0, 0)
        self.accounts["place"][numbers], self.numbers[places] = places, numbers
        self.recent_winnings[places] = np.nan
        self.money_in += self.setup.bankroll * len(numbers)

    def remove(self, number: int) -> None:
        """Notes that a player has left, and has taken its bankroll along."""
        self.accounts["left"][number] = self.step
        self.money_out += float(self.accounts["bankroll"][number])

    def set_bankroll(self, number: int, bankroll: float) -> None:
        gain = bankroll - float(self.accounts["bankroll"][number])
        self.money_in += max(gain, 0)
        self.money_out += max(-gain, 0)
        self.accounts["bankroll"][number] = bankroll

    def play(self, rng: np.random.Generator) -> Records:
        """Plays one tournament among all who can pay, and returns their entries."""
        setup, accounts, field = self.setup, self.accounts, self.field
        places = rng.permutation(np.flatnonzero(self.can_pay))
        seed, numbers = int(rng.integers(MAX_SEED)), self.numbers[places]
        entries = np.zeros(len(places), ENTRY)
        entries["player"], entries["kind"] = numbers, field.kinds[numbers]
        entries["own_kind"] = field.own_kinds[numbers]
        moods = field.moods[numbers]
        before, noted, hands = accounts["bankroll"][numbers], field.transitions.count, field.hands
        accounts["bankroll"][numbers] = entries["bankroll"] = np.maximum(before - setup.buy_in, 0)
        try:
            rounds = self._play_rounds(seed, numbers)
        except BaseException:  # A tournament that fails, or is interrupted, costs nobody anything.
            accounts["bankroll"][numbers], field.kinds[numbers] = before, entries["kind"]
            field.transitions.count, field.hands, field.moods[numbers] = noted, hands, moods
            raise

        results = np.concatenate(list(map(results_of, rounds)))
        entries["finish"] = _finishes(results, numbers)
        prizes = payouts(setup.prizes, len(places), setup.rake)
        won = prizes[entries["finish"]]
        accounts["bankroll"][numbers] += won * setup.buy_in
        accounts["winnings"][numbers] += (won - 1) * setup.buy_in
        accounts["tournaments"][numbers] += 1
        accounts["titles"][numbers] += entries["finish"] == 0
        self.house += setup.rake * setup.buy_in * len(places)
        latest = self.recent_winnings[:, self.step % self.recent_winnings.shape[1]]
        latest[:], latest[places] = np.nan, won - 1
        self.gone_broke += len(places) - int(self.can_pay.sum())
        brought = moods if setup.tilt and setup.tilt_lasts == "season" else None
        played = Played(seed, entries, results, prizes * setup.buy_in, checksum(rounds), brought)
        self.history.tournaments.append(played)
        return entries

    def recover(self, rng: np.random.Generator) -> None:
        """Ends tilt after a tournament: for all, or by chance if it lasts the season."""
        field, numbers = self.field, self.numbers[self.is_held]
        tilted = numbers[field.moods["mood"][numbers] != CALM]
        if self.setup.tilt_lasts == "season":
            tilted = tilted[rng.random(len(tilted)) < self.setup.recovery]
        field.change_kinds(tilted, field.own_kinds[tilted], step=self.step, cause=Cause.RECOVERY)
        if self.setup.tilt_lasts != "season":  # The counts of hands start again too.
            field.moods[numbers] = 0

    def _play_rounds(self, seed: int, numbers: Ints) -> list[Records]:
        bracket, rounds = Bracket.among(self.field, seed, numbers), []
        while not bracket.is_over:
            bracket.pair()
            rounds.append(matches := bracket.matches[0])
            self.field.play(matches, self.step + 1, bracket.round)
            self.field.note_recoveries(matches, self.step + 1, bracket.round)
            bracket.advance()
        return rounds


def opening_kinds(roster: Roster, seed: int) -> Ints:
    """Draws the kind of each place's first player, whose number is that of the place."""
    return generator_of(seed, 0).permutation(
        np.repeat(np.arange(len(roster.counts)), roster.counts)
    )


def generator_of(seed: int, step: int) -> np.random.Generator:
    """Returns the generator for one step of a season.

    It is not the model's own `rng`, so that what users draw from that changes no tournament.
    """
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(step,)))


def _finishes(results: Records, numbers: Ints) -> Ints:
    """Returns the finish of each of these players, from results that end with the final."""
    rows = np.flatnonzero(results["ending"] != Ending.BYE)
    losers = results["players"][rows, 1 - results["winner"][rows]]
    order, finishes = np.argsort(numbers), np.zeros(len(numbers), np.int64)
    seats = order[np.searchsorted(numbers, losers, sorter=order)]
    finishes[seats] = np.frexp(len(results) - rows)[1]
    return finishes
