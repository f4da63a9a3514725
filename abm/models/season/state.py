"""A season on arrays: its players, their money and their tournaments. The Mesa model drives it.

A player has a number, which is never given again, and a place, which a newcomer may take over.
"""

import numpy as np

from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.models.season.history import ENTRY, RESULT, Cause, Played, SeasonHistory, checksum
from pokerlab.abm.models.season.prizes import payouts
from pokerlab.abm.models.season.setup import SeasonSetup
from pokerlab.abm.models.tournament.bracket import Bracket
from pokerlab.abm.models.tournament.setup import Roster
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
    def __init__(
        self, setup: SeasonSetup, roster: Roster, referee: Referee, states: PlayerStates
    ) -> None:
        self.setup, self.roster, self.referee, self.states = setup, roster, referee, states
        self.history = SeasonHistory()
        self.numbers = np.zeros(setup.players, np.int64)  # of each place's last holder
        # These three are by number, with room for more.
        self.accounts = np.zeros(0, _ACCOUNT)
        self.own_kinds, self.kinds = np.zeros(0, np.int16), np.zeros(0, np.int16)
        # For each place, the buy-ins won in each of the latest steps. NaN where it did not play.
        self.form = np.full((setup.players, min(setup.memory, setup.steps)), np.nan)
        self.money_in = self.money_out = self.house = 0.0
        self.hands = self.gone_broke = 0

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
        """For each place."""
        bankrolls = self.accounts["bankroll"][self.numbers]
        return np.asarray(self.is_held & (bankrolls >= self.setup.buy_in * (1 - _ROUNDING)))

    @property
    def bankrolls(self) -> Floats:
        """Of the players who have not left."""
        return np.asarray(self.accounts["bankroll"][self.numbers[self.is_held]])

    def has_left(self, number: int) -> bool:
        return bool(self.accounts["left"][number] != NOBODY)

    def admit(self, places: Ints, numbers: Ints, kinds: Ints) -> None:
        if numbers[-1] >= len(self.accounts):
            size = int(numbers[-1]) + 1 + len(self.accounts) // 2
            self.accounts = np.resize(self.accounts, size)
            self.own_kinds, self.kinds = (
                np.resize(self.own_kinds, size),
                np.resize(self.kinds, size),
            )
        self.accounts[numbers] = (self.setup.bankroll, 0.0, 0, self.step, NOBODY, 0, 0)
        self.accounts["place"][numbers], self.numbers[places] = places, numbers
        self.own_kinds[numbers] = self.kinds[numbers] = kinds
        self.form[places] = np.nan
        self.money_in += self.setup.bankroll * len(numbers)

    def let_go(self, number: int) -> None:
        """It takes its money with it."""
        self.accounts["left"][number] = self.step
        self.money_out += float(self.accounts["bankroll"][number])

    def set_bankroll(self, number: int, bankroll: float) -> None:
        gain = bankroll - float(self.accounts["bankroll"][number])
        self.money_in += max(gain, 0)
        self.money_out += max(-gain, 0)
        self.accounts["bankroll"][number] = bankroll

    def play(self, rng: np.random.Generator) -> Records:
        """One tournament, among all who can pay. Returns their entries."""
        setup, accounts = self.setup, self.accounts
        places = rng.permutation(np.flatnonzero(self.can_pay))
        seed, numbers = int(rng.integers(MAX_SEED)), self.numbers[places]
        entries = np.zeros(len(places), ENTRY)
        entries["player"], entries["kind"] = numbers, self.kinds[numbers]
        entries["own_kind"] = self.own_kinds[numbers]
        before, noted = accounts["bankroll"][numbers], self.history.transitions
        accounts["bankroll"][numbers] = entries["bankroll"] = np.maximum(before - setup.buy_in, 0)
        try:
            rounds = self._play_rounds(seed, numbers)
        except BaseException:  # A tournament that fails, or is interrupted, costs nobody anything.
            accounts["bankroll"][numbers], self.kinds[numbers] = before, entries["kind"]
            self.history.transitions = noted
            raise

        results = np.concatenate([each[list(RESULT.names or ())].astype(RESULT) for each in rounds])
        entries["finish"] = _finishes(results, numbers)
        prizes = payouts(setup.prizes, len(places), setup.rake)
        won = prizes[entries["finish"]]
        accounts["bankroll"][numbers] += won * setup.buy_in
        accounts["winnings"][numbers] += (won - 1) * setup.buy_in
        accounts["tournaments"][numbers] += 1
        accounts["titles"][numbers] += entries["finish"] == 0
        self.house += setup.rake * setup.buy_in * len(places)
        latest = self.form[:, self.step % self.form.shape[1]]
        latest[:], latest[places] = np.nan, won - 1
        self.hands += int(results["hands"].sum())
        self.gone_broke += len(places) - int(self.can_pay.sum())
        played = Played(seed, entries, results, prizes * setup.buy_in, checksum(rounds))
        self.history.tournaments.append(played)
        return entries

    def recover(self, rng: np.random.Generator) -> None:
        numbers = self.numbers[self.is_held]
        tilted = numbers[self.kinds[numbers] != self.own_kinds[numbers]]
        if self.setup.tilt_lasts == "season":
            tilted = tilted[rng.random(len(tilted)) < self.setup.recovery]
        old, new = self.kinds[tilted], self.own_kinds[tilted]
        self.history.note(self.step, tilted, old_kind=old, new_kind=new, cause=Cause.RECOVERY)
        self.kinds[tilted] = new

    def _play_rounds(self, seed: int, numbers: Ints) -> list[Records]:
        bracket, rounds = Bracket.among(self.roster, seed, numbers, self.own_kinds, self.kinds), []
        for transitions in bracket.round_by_round(self.referee, self.states):
            rounds.append(bracket.matches[0])
            if len(transitions):
                self._note_tilt(bracket.round, bracket.matches[0], transitions)
        return rounds

    def _note_tilt(self, round: int, matches: Records, found: Records) -> None:
        players, tilts = matches["players"], found["new_kind"] == self.roster.terms.tilt_into
        self.history.note(
            self.step + 1,
            players[found["match"], found["seat"]],
            other=players[found["match"], 1 - found["seat"]],
            round=round,
            cause=np.where(tilts, Cause.TILT, Cause.RECOVERY),
            **{name: found[name] for name in ("hand", "old_kind", "new_kind")},
        )
        if self.setup.tilt_lasts == "match":
            tilted = matches["kinds"] != matches["own_kinds"]
            self.history.note(
                self.step + 1,
                players[tilted],
                round=round,
                cause=Cause.RECOVERY,
                old_kind=matches["kinds"][tilted],
                new_kind=matches["own_kinds"][tilted],
            )


def opening_kinds(roster: Roster, seed: int) -> Ints:
    """For each place, which is also the number of its first player."""
    return luck_of(seed, 0).permutation(np.repeat(np.arange(len(roster.counts)), roster.counts))


def luck_of(seed: int, step: int) -> np.random.Generator:
    """Not the model's own `rng`, so that what users draw from that changes no tournament."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(step,)))


def _finishes(results: Records, numbers: Ints) -> Ints:
    """Of these players. The results end with the final, and each round has half the one before."""
    rows = np.flatnonzero(results["ending"] != Ending.BYE)
    losers = results["players"][rows, 1 - results["winner"][rows]]
    order, finishes = np.argsort(numbers), np.zeros(len(numbers), np.int64)
    seats = order[np.searchsorted(numbers, losers, sorter=order)]
    finishes[seats] = np.frexp(len(results) - rows)[1]
    return finishes
