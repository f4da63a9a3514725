"""A player of World's Simplest Poker who learns how its opponent bets."""

from typing import Annotated

import mesa
import numpy as np
from pydantic import Field

from pokerlab.abm import Player, SeenHand, SeenMatch, Stream, simplest
from pokerlab.abm.simplest.rules import payoff


@simplest.strategy
class learner(Player):
    """Estimates how its opponent bets each card, and plays the best response to that.

    A card is shown only when both players chose alike, so showdowns are a selected sample: one who
    always bets sees nothing but cards that were bet. The hands without a showdown therefore count
    too. Each is shared out among the cards that the opponent may have held, in proportion to how
    likely each was to be played that way (the EM algorithm, one iteration a hand).

    Args:
        model: The model that it plays in.
        bands: The most estimates that it keeps: 10 by default. In a larger deck, neighbouring cards
            share one.
        prior: The number of hands that its first estimate, one half, weighs as much as: 1 by
            default.

    Example:
        >>> from pokerlab.abm import Tournament
        >>> Tournament("simplest", "learner=1", players=2, rng=1).agents[0].estimate
        [0.5, 0.5, 0.5]
    """

    game: simplest.Simplest

    def __init__(
        self,
        model: mesa.Model,
        bands: Annotated[int, Field(ge=1, le=1000)] = 10,
        prior: Annotated[float, Field(ge=0.001, le=10**9)] = 1.0,
    ) -> None:
        super().__init__(model)
        cards = self.game.cards
        self._prior = prior
        self._bands = np.arange(cards) * min(bands, cards) // cards  # of each card
        self._sizes = np.bincount(self._bands).astype(float)
        self._cards_before = self._sizes.cumsum() - self._sizes
        shape = 2, len(self._sizes)  # a row for the opponent's folds, and one for its bets
        self._chances = np.zeros(shape)
        self._shown = np.zeros(shape)  # by the band of the opponent's card
        self._hidden = np.zeros(shape)  # by the band of the learner's own
        self._forget()

    def _forget(self) -> None:
        self._chances[:], self._shown[:], self._hidden[:] = 0.5, self._prior / 2, 0.0

    @property
    def estimate(self) -> list[float]:
        """The opponent's probability of betting on each card, the lowest first."""
        chances: list[float] = self._chances[1, self._bands].tolist()
        return chances

    def act(self, spot: simplest.Spot, rng: Stream) -> int:
        lower = np.minimum(np.maximum(spot.card - 1 - self._cards_before, 0), self._sizes)
        higher = self._sizes - lower
        higher[self._bands[spot.card - 1]] -= 1
        gain = 0.0
        for card, other, others in ((2, 1, lower), (1, 2, higher)):
            for other_bets, weight in enumerate(self._chances @ others):
                gain += weight * payoff(card, other, True, other_bets, spot.ante, spot.bet)
                gain -= weight * payoff(card, other, False, other_bets, spot.ante, spot.bet)
        return simplest.BET if gain >= 0 else simplest.FOLD

    def after_hand(self, hand: SeenHand) -> None:
        if not hand.opponent_actions:  # With nothing left to bet, nobody acts.
            return
        action = int(hand.opponent_actions[0] == simplest.BET)
        if hand.opponent_cards is None:
            self._hidden[action, self._bands[hand.cards[0] - 1]] += 1
        else:
            self._shown[action, self._bands[hand.opponent_cards[0] - 1]] += 1

        # A hidden card is any but the learner's own, hence the two subtractions.
        chances = self._chances
        totals = chances @ self._sizes
        for row in range(2):
            weights = self._hidden[row] / (totals[row] - chances[row])
            shares = weights.sum() * self._sizes - weights
            chances[row] = self._shown[row] + chances[row] * shares
        self._chances[:] = chances / (chances[0] + chances[1])

    def after_match(self, match: SeenMatch) -> None:
        self._forget()  # The next opponent is someone else.
