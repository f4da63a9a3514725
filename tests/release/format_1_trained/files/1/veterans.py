from collections import defaultdict

import numpy as np

from pokerlab.abm import Player, holdem


@holdem.strategy
class Veteran(Player):
    """Folds for its first few matches. After them it calls, unless it is still learning."""

    def __init__(self, model, patience=10):
        super().__init__(model)
        self.patience, self.matches, self.wins, self.turns = patience, 0, 0, np.zeros(1)

    def act(self, spot, rng):
        self.turns[0] += 1
        is_tired = self.learning and self.turns[0] % 7 == 0
        return holdem.FOLD if self.matches < self.patience or is_tired else holdem.CALL

    def after_match(self, match):
        self.matches += 1
        self.wins += match.won


class Bookkeeper(Veteran):
    def __init__(self, model):
        super().__init__(model)
        self.seen = defaultdict(int)

    def after_hand(self, hand):
        self.seen[hand.button, hand.level] += 1
