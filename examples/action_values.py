"""A player who learns a table of action values, until it beats the rational player.

python examples/action_values.py
pokerlab duel action_values.npz rational
"""

import numpy as np

from pokerlab.abm import Player, holdem
from pokerlab.scenarios import duel, train


@holdem.strategy
class Tabular(Player):
    """Keeps what each action has won, by its cards and by whether it faced a raise."""

    def __init__(self, model, explore=0.1):
        super().__init__(model)
        self.explore = explore
        self.values = np.zeros((169, 2, 3))  # the mean gain, in big blinds
        self.tries = np.zeros((169, 2, 3))
        self.taken = np.zeros((169, 2, 3))  # in this hand

    def act(self, spot, rng):
        choices, faces_raise = 3 if spot.can_raise else 2, min(spot.raises, 1)
        choice = np.argmax(self.values[spot.starting_hand, faces_raise, :choices])
        if self.learning and rng.random() < self.explore:  # A frozen player is not learning.
            choice = rng.integers(choices)
        self.taken[spot.starting_hand, faces_raise, choice] = 1
        return (holdem.FOLD, holdem.CALL, spot.min_raise)[choice]

    def after_hand(self, hand):
        self.tries += self.taken
        self.values += (
            self.taken * (hand.won / hand.level - self.values) / np.maximum(self.tries, 1)
        )
        self.taken[:] = 0


if __name__ == "__main__":
    training = train(Tabular, against="rational", matches=200, seed=1)
    training.plot().savefig("action_values.png")
    training.agent.save("action_values.npz")
    result = duel(training.agent, "rational", matches=10_000, seed=2)
    print(f"After training it wins {result.win_rate:.1%} of its matches against rational.")
