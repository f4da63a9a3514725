"""Plays a hand again from its deal, with the answers that were already given.

A game's `play_hand` can neither wait for an answer nor go back. So a hand is dropped where it
stands, and repeated from a script. Nobody is asked twice for one decision.
"""

import numpy as np

from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.interpreted.interpreter import Interpreter
from pokerlab.abm.rules.hand import GameSpot, Hand, Move
from pokerlab.abm.rules.record import NOBODY


class DropHand(BaseException):
    """Ends play, with the record at the hand's deal. A game's `except Exception` lets it pass."""


class ScriptedInterpreter(Interpreter):
    """Keeps the present hand's moves in `script`, each with the random stream's state after it."""

    def __init__(
        self, lineup: Lineup, record: np.void, states: PlayerStates, hands: list[Hand] | None
    ) -> None:
        super().__init__(lineup, record, states, hands)
        self._new_script()

    def add_to_script(self, move: Move) -> None:
        self.script.append((move, self.match.rng.state0, self.match.rng.state1))

    def rewind(self) -> None:
        """Goes back to the deal of the present hand. Play then repeats the script, and goes on."""
        self.match.rng.state0, self.match.rng.state1 = self._at_the_deal
        self.new_hand()

    def _new_script(self) -> None:
        self.script: list[tuple[Move, int, int]] = []
        self._at_the_deal = self.match.rng.state0, self.match.rng.state1

    def _play_hands(self, until: int) -> None:
        match = self.match
        try:
            while match.winner == NOBODY and match.hands < until:
                super()._play_hands(match.hands + 1)  # So that the record is always at a deal.
                self._new_script()
        except DropHand:
            pass

    def _act(self, spot: GameSpot, rng: Stream, seat: int) -> int:
        if len(self.moves) == len(self.script):
            return self._decide(spot, rng, seat)
        move, rng.state0, rng.state1 = self.script[len(self.moves)]
        self.moves.append(move)
        return move.action

    def _decide(self, spot: GameSpot, rng: Stream, seat: int) -> int:
        """Asks for an action that the script does not have yet, and adds it."""
        action = super()._act(spot, rng, seat)
        self.add_to_script(self.moves[-1])
        return action
