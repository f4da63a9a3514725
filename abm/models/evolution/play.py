"""Plays the hands of one step of an evolving population."""

from itertools import product

import numpy as np

from pokerlab.abm.simplest.game import Simplest
from pokerlab.abm.simplest.rules import payoff
from pokerlab.abm.values.arrays import Floats


def play_pairs(chances: Floats, game: Simplest, hands: int, rng: np.random.Generator) -> Floats:
    """Pairs the players at random, and returns what each earned per hand.

    `chances` has a row for each player. Of an odd number, one sits out and earns nothing.
    """
    order = rng.permutation(len(chances))
    first, second = order[:-1:2], order[1::2]
    ante, bet = float(game.ante), float(game.bet)

    # A hand can go eight ways. Drawing how often each happened is the same as dealing the hands
    # one by one, and takes no longer for a million hands than for one.
    odds, prizes = [], []
    for bets, other_bets in product((True, False), repeat=2):
        own = chances[first] if bets else 1 - chances[first]
        other = chances[second] if other_bets else 1 - chances[second]
        for higher, lower, cards in ((own, other, (2, 1)), (other, own, (1, 2))):
            odds.append((higher[:, 1:] * lower[:, :-1].cumsum(axis=1)).sum(axis=1))
            prizes.append(payoff(*cards, bets, other_bets, ante, bet))
    counts = rng.multinomial(hands, np.transpose(odds / np.sum(odds, axis=0)))

    earnings = np.zeros(len(chances))
    earnings[first] = counts @ prizes / hands
    earnings[second] = -earnings[first]
    return earnings
