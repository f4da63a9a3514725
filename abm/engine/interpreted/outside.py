"""A match in which one seat is played from outside, a decision at a time, in any game.

When that seat is asked, the hand is dropped. It is played again once the action is known.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from pokerlab.abm.compiling.stream import Stream, new_seed
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.pairing import Pairing, open_series
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.entrants.setup import MatchSetup
from pokerlab.abm.engine.interpreted.scripted import DropHand, ScriptedInterpreter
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
    """Returns a line-up whose first entrant stands for the outside player, who never tilts."""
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
    """A match in which your own code plays seat 0: read `spot`, and answer with `act`.

    It is the first match of a duel with this seed, in which you are the first agent. You never
    tilt.

    Args:
        opponent: An agent, as `duel` takes it.
        seed: The number that decides all the luck. By default one is drawn, and kept as `seed`.
        keeps_hands: Whether finished hands are kept in `hands`. By default they are.
        **settings: The keys of a match, such as `game`, `stack`, `blinds` and `tilt`.

    Example:
        >>> from pokerlab.abm.holdem import FOLD
        >>> match = OutsideMatch("always_call", stack=50, seed=1)
        >>> while match.spot is not None:
        ...     match.act(FOLD)
        >>> match.won, match.chips
        (False, 0)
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
        """Begins another match, against a fresh opponent.

        Args:
            seed: The seed of the duel that the match belongs to.
            number: The match's place in that duel, from 0, which is the default.
        """
        self.seed, self.number = checked("seed", seed, Seed), number
        pairing = Pairing(self.lineup.entrants[0], self.lineup.entrants[1], self.seed)
        (record,) = open_series(self.lineup, pairing, range(number, number + 1))
        self.hands: list[Hand] = []  # those that are over, with both players' cards
        kept = self.hands if self._keeps_hands else None
        self._interpreter = _Pausing(self.lineup, record, PlayerStates(self.seed), kept)
        self._play_on()

    @property
    def spot(self) -> GameSpot | None:
        """What you see, or None once the match is over."""
        return self._interpreter.waiting

    @property
    def rng(self) -> Stream:
        """The match's stream. A strategy that draws from it gets the numbers of the duel."""
        return self._interpreter.match.rng

    @property
    def chips(self) -> int:
        """Your chips after the last hand that is over."""
        return self._interpreter.match.chips

    @property
    def won(self) -> bool | None:
        """Whether you won the match, or None until it is over."""
        winner = self._interpreter.match.winner
        return None if winner == NOBODY else winner == OUTSIDE

    @property
    def so_far(self) -> SoFar | None:
        return None if self.spot is None else self._interpreter.so_far()

    def act(self, action: int) -> None:
        """Takes your action, and plays on to your next decision or to the end of the match.

        Args:
            action: An action that is legal in `spot`. Any other raises, and changes nothing.
        """
        spot = self.spot
        if spot is None:
            why = "an error has stopped it" if self.won is None else "it is over"
            raise InputError(f"The match takes no more actions: {why}.")
        if not (is_integer(action) and self._is_legal(spot, int(action))):
            legal = self.game.describe_legal(spot)
            raise InputError(f"{action!r} is not a legal action here. Legal: {legal}.")
        self._interpreter.add_to_script(Move(OUTSIDE, spot, int(action)))
        self._play_on()

    def _play_on(self) -> None:
        if not self._is_watched:
            return self._interpreter.play_on()
        with watched() as self._interpreter.watch:
            return self._interpreter.play_on()


class _Pausing(ScriptedInterpreter):
    """Stops where the outside player has to act, and keeps that spot in `waiting`."""

    waiting: GameSpot | None = None

    def play_on(self) -> None:
        self.waiting = None
        self.rewind()
        while self.match.winner == NOBODY and self.waiting is None:
            self.play(MAX_HANDS)

    def so_far(self) -> SoFar:
        game, match = self._lineup.game, self.match
        button = button_of(match.first_button, match.hands)
        public = self.moves if game.first_seat_name else []  # Or else both act at once.
        level, actions = level_of(self._lineup.terms, match.hands), tuple(game.told(public))
        return SoFar(match.hands + 1, button, self.cards[button], self.board, level, actions)

    def _decide(self, spot: GameSpot, rng: Stream, seat: int) -> int:
        if seat == OUTSIDE:
            self.waiting = spot
            raise DropHand
        return super()._decide(spot, rng, seat)
