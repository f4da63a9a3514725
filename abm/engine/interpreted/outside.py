"""A match in which one seat is played from outside, a decision at a time, in any game.

`play_hand` asks for actions and cannot wait for one. So when the outside player is asked, the hand
is dropped, and it is played again from its deal once the action is known. The answers that were
already given are repeated from a script, and so the opponent is asked only once for each.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from pokerlab.abm.compiling.stream import Stream, new_seed
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.pairing import Pairing, open_series
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.entrants.setup import MatchSetup
from pokerlab.abm.engine.interpreted.interpreter import Interpreter
from pokerlab.abm.engine.user_code.answers import legality
from pokerlab.abm.engine.user_code.sharing import UsersCode
from pokerlab.abm.engine.user_code.watchdog import watched
from pokerlab.abm.rules.hand import GameSpot, Hand, Move, Told
from pokerlab.abm.rules.match import MAX_HANDS, button_of, level_of
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Seed, checked, is_integer

OUTSIDE = 0  # the seat


class SoFar(NamedTuple):
    """What the outside player can see of the hand that is waiting for it."""

    number: int
    button: int  # a seat
    cards: tuple[int, ...]
    board: tuple[int, ...]
    level: int
    actions: tuple[Told, ...]


def outside_lineup(setup: MatchSetup, opponents: Iterable[object]) -> Lineup:
    """A line-up whose first entrant holds the place of the outside player, who never tilts."""
    if setup.tilt is True:
        raise InputError(
            "tilt can have no effect here: by the paper's rule only a random player makes its "
            "opponent tilt, and you never do. Leave it out, or give a rule of your own."
        )

    def you(spot: GameSpot, rng: Stream) -> int:
        raise NotImplementedError("It only holds a place in the line-up.")

    lineup = Lineup(setup, [setup.game.strategy(you), *opponents])
    lineup.terms = lineup.terms._replace(can_tilt=[False, *lineup.terms.can_tilt[1:]])
    return lineup


class OutsideMatch:
    """A match against `opponent` whose seat 0 is yours: read `spot`, and answer with `act`.

    It is the first match of a duel with this `seed`, in which you are the first agent.
    `settings` are a duel's. You never tilt.
    """

    def __init__(
        self, opponent: Any, *, seed: int | None = None, keeps_hands: bool = True, **settings: Any
    ) -> None:
        self.lineup = outside_lineup(MatchSetup(**settings), [opponent])
        self.game, self._keeps_hands = self.lineup.game, keeps_hands
        users_code = UsersCode(self.lineup)
        self._is_watched = bool(users_code) and not users_code.is_interactive
        self._is_legal = legality(type(self.game))
        self.restart(new_seed() if seed is None else seed)

    def restart(self, seed: int, number: int = 0) -> None:
        """Begins the duel's match with this number, from 0, against a fresh opponent."""
        self.seed, self.number = checked("seed", seed, Seed), number
        pairing = Pairing(self.lineup.entrants[0], self.lineup.entrants[1], self.seed)
        (record,) = open_series(self.lineup, pairing, range(number, number + 1))
        self.hands: list[Hand] = []  # those that are over, with both players' cards
        kept = self.hands if self._keeps_hands else None
        self._player = _Pausing(self.lineup, record, PlayerStates(self.seed), kept)
        self._play_on()

    @property
    def spot(self) -> GameSpot | None:
        """What you see, or None once the match is over."""
        return self._player.waiting

    @property
    def rng(self) -> Stream:
        """The match's stream. A strategy that draws from it gets the numbers of the duel."""
        return self._player.match.rng

    @property
    def chips(self) -> int:
        """Yours, after the last hand that is over."""
        return self._player.match.chips

    @property
    def won(self) -> bool | None:
        """None until the match is over."""
        winner = self._player.match.winner
        return None if winner == NOBODY else winner == OUTSIDE

    @property
    def so_far(self) -> SoFar | None:
        return None if self.spot is None else self._player.so_far()

    def act(self, action: int) -> None:
        """Plays on to your next decision. An illegal action raises, and changes nothing."""
        spot = self.spot
        if spot is None:
            why = "an error has stopped it" if self.won is None else "it is over"
            raise InputError(f"The match takes no more actions: {why}.")
        if not (is_integer(action) and self._is_legal(spot, int(action))):
            legal = self.game.describe_legal(spot)
            raise InputError(f"{action!r} is not a legal action here. Legal: {legal}.")
        self._player.answer(Move(OUTSIDE, spot, int(action)))
        self._play_on()

    def _play_on(self) -> None:
        if not self._is_watched:
            return self._player.play_on()
        with watched() as self._player.watch:
            return self._player.play_on()


class _Asked(BaseException):
    """Like KeyboardInterrupt, it passes through a game's `except Exception`."""


class _Pausing(Interpreter):
    """Stops where the outside player has to act."""

    def __init__(
        self, lineup: Lineup, record: np.void, states: PlayerStates, hands: list[Hand] | None
    ) -> None:
        super().__init__(lineup, record, states, hands)
        self.waiting: GameSpot | None = None
        self._script: list[tuple[Move, int, int]] = []  # each with the stream's state after it
        self._at_the_deal = self.match.rng.state0, self.match.rng.state1

    def answer(self, move: Move) -> None:
        self._script.append((move, self.match.rng.state0, self.match.rng.state1))

    def play_on(self) -> None:
        match, rng = self.match, self.match.rng
        self.waiting, (rng.state0, rng.state1) = None, self._at_the_deal
        self.new_hand()
        while match.winner == NOBODY and self.waiting is None:
            self.play(MAX_HANDS)

    def so_far(self) -> SoFar:
        game, match = self._lineup.game, self.match
        button = button_of(match.first_button, match.hands)
        public = self.moves if game.first_seat_name else []  # Or else both act at once.
        level, actions = level_of(self._lineup.terms, match.hands), tuple(map(game.told, public))
        return SoFar(match.hands + 1, button, self.cards[button], self.board, level, actions)

    def _play_hands(self, until: int) -> None:
        """One at a time, so that the record stands at the deal of the hand that is dropped."""
        match = self.match
        try:
            while match.winner == NOBODY and match.hands < until:
                super()._play_hands(match.hands + 1)
                self._script, self._at_the_deal = [], (match.rng.state0, match.rng.state1)
        except _Asked:
            pass

    def _act(self, spot: GameSpot, rng: Stream, seat: int) -> int:
        if len(self.moves) < len(self._script):
            move, rng.state0, rng.state1 = self._script[len(self.moves)]
            self.moves.append(move)
            return move.action
        if seat == OUTSIDE:
            self.waiting = spot
            raise _Asked
        action = super()._act(spot, rng, seat)
        self.answer(self.moves[-1])
        return action
