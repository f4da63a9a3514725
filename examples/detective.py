"""A player who works out from showdowns whether its opponent is random.

Javarone assumes that players can tell. The rational player raises only with groups 1 and 2, so
a raise shown down with an unranked hand is evidence. This player then stops respecting raises.

    pokerlab duel examples/detective.py:Detective random
"""

import numpy as np

from pokerlab.abm import Player, holdem
from pokerlab.agents import rational


@holdem.strategy
class Detective(Player):
    """Folds to raises until its opponent has shown that they mean nothing."""

    def __init__(self, model, evidence_needed=1):
        super().__init__(model)
        self.evidence_needed = evidence_needed
        self.wild_raises = 0
        self.matches = 0
        self.verdicts = np.zeros(22, bool)  # for each round, whether the opponent seemed random

    @property
    def faces_random(self):
        return self.wild_raises >= self.evidence_needed

    def act(self, spot, rng):
        if self.faces_random:
            return rational(spot, rng, raise_groups=6)
        return rational(spot, rng, call_groups=4)

    def after_hand(self, hand):
        shown = hand.opponent_cards
        if hand.opponent_raises and shown and holdem.group(shown) == 9:
            self.wild_raises += 1

    def after_match(self, match):
        self.verdicts[self.matches % len(self.verdicts)] = self.faces_random
        self.matches += 1
        self.wild_raises = 0
