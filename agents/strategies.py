"""The built-in agents that prepare a table or play both games, as functions of a spot.

Each plays card for card as the agent of its name, which it also stands for in a duel or a model.
"""

from pokerlab.abm import Stream, holdem, simplest
from pokerlab.abm.engine import by_spot, table_for_the_game
from pokerlab.abm.simplest import BET, FOLD
from pokerlab.agents.holdem import push_fold as shoving
from pokerlab.agents.holdem.nash import nash as holdem_nash
from pokerlab.agents.holdem.random import random as holdem_random
from pokerlab.agents.simplest.nash import nash as simplest_nash

_charts = table_for_the_game(shoving.push_fold)
_equilibrium = table_for_the_game(simplest_nash)


def _push_fold(spot: holdem.Spot, rng: Stream) -> int:
    """Goes all-in or folds in hold'em, by the equilibrium for the effective stack.

    Its charts depend on the game, so only a strategy that is being played can call it.

    Args:
        spot: What the player sees.
        rng: The random stream of the match.

    Returns:
        `FOLD`, `CALL`, or the total to raise to, in chips.

    Example:
        >>> @holdem.strategy
        ... def short_stack(spot, rng):
        ...     return push_fold(spot, rng) if spot.stack < 10 * spot.level else holdem.CALL
    """
    return shoving.act(spot, rng, _charts())


def _nash(spot: simplest.Spot, rng: Stream) -> int:
    """Plays the equilibrium of the game that the spot is from: hold'em or Simplest Poker.

    In Simplest Poker that depends on the stakes, so only a strategy that is being played can call
    it there.

    Args:
        spot: What the player sees.
        rng: The random stream of the match.

    Returns:
        An action that is legal in this spot.

    Example:
        >>> from pokerlab.abm import OutsideMatch
        >>> spot = OutsideMatch("always_call", seed=1).spot
        >>> nash(spot._replace(cards=holdem.read_cards("As Ad")), Stream(1)) == holdem.FOLD
        False
    """
    return BET if rng.random() < _equilibrium()[spot.card - 1] else FOLD


def _bluff(
    spot: simplest.Spot, rng: Stream, probabilities: tuple[float, ...] = (1 / 3, 1 / 3, 1.0)
) -> int:
    """Bets on each card of Simplest Poker with a probability of its own.

    Args:
        spot: What the player sees.
        rng: The random stream of the match.
        probabilities: One for each card, the lowest first: (1/3, 1/3, 1) by default.

    Returns:
        `BET` or `FOLD`.

    Example:
        >>> from pokerlab.abm import OutsideMatch
        >>> spot = OutsideMatch("random", game="simplest", seed=1).spot
        >>> bluff(spot._replace(card=1), Stream(1), probabilities=(1, 0, 1)) == BET
        True
    """
    if len(probabilities) != spot.cards:
        raise ValueError("bluff needs a probability for each card")
    return BET if rng.random() < probabilities[spot.card - 1] else FOLD


def _constant(spot: simplest.Spot, rng: Stream, probability: float = 0.5) -> int:
    """Bets with one probability in Simplest Poker, whatever its card.

    Args:
        spot: What the player sees.
        rng: The random stream of the match.
        probability: The chance that it bets, from 0 to 1: 0.5 by default.

    Returns:
        `BET` or `FOLD`.

    Example:
        >>> from pokerlab.abm import OutsideMatch
        >>> spot = OutsideMatch("random", game="simplest", seed=1).spot
        >>> constant(spot, Stream(1), probability=0) == FOLD
        True
    """
    return BET if rng.random() < probability else FOLD


def _coin(spot: simplest.Spot, rng: Stream) -> int:
    """Takes each kind of action with equal chances, in hold'em or in Simplest Poker.

    Args:
        spot: What the player sees.
        rng: The random stream of the match.
        free_fold: In hold'em, whether it may fold when a check is free. By default it may.
        raise_cap: In hold'em, the most that it raises to, as a share of the effective stack: 0.5 by
            default.

    Returns:
        An action that is legal in this spot.

    Example:
        >>> from pokerlab.abm import OutsideMatch
        >>> spot = OutsideMatch("random", game="simplest", seed=1).spot
        >>> random(spot, Stream(1)) in (BET, FOLD)
        True
    """
    return BET if rng.random() < 0.5 else FOLD


def _cutoff(spot: simplest.Spot, rng: Stream, card: int = 2) -> int:
    """Bets on every card of Simplest Poker from one card up.

    Args:
        spot: What the player sees.
        rng: The random stream of the match.
        card: The lowest card that it bets on: 2 by default.

    Returns:
        `BET` or `FOLD`.

    Example:
        >>> from pokerlab.abm import OutsideMatch
        >>> spot = OutsideMatch("random", game="simplest", seed=1).spot
        >>> [cutoff(spot._replace(card=card), Stream(1)) == BET for card in (1, 2, 3)]
        [False, True, True]
    """
    return BET if rng.random() < (spot.card >= card) else FOLD


def _set(spot: simplest.Spot, rng: Stream, cards: tuple[int, ...] = (1, 3)) -> int:
    """Bets on the listed cards of Simplest Poker, and folds the others.

    Args:
        spot: What the player sees.
        rng: The random stream of the match.
        cards: The cards that it bets on: (1, 3) by default.

    Returns:
        `BET` or `FOLD`.

    Example:
        >>> from pokerlab.abm import OutsideMatch
        >>> spot = OutsideMatch("random", game="simplest", seed=1).spot
        >>> [set(spot._replace(card=card), Stream(1)) == BET for card in (1, 2, 3)]
        [True, False, True]
    """
    return BET if rng.random() < (spot.card in cards) else FOLD


bluff = by_spot("bluff", {simplest.Spot: _bluff})
constant = by_spot("constant", {simplest.Spot: _constant})
cutoff = by_spot("cutoff", {simplest.Spot: _cutoff})
nash = by_spot("nash", {holdem.Spot: holdem_nash, simplest.Spot: _nash})
push_fold = by_spot("push_fold", {holdem.Spot: _push_fold})
random = by_spot("random", {holdem.Spot: holdem_random, simplest.Spot: _coin})
set = by_spot("set", {simplest.Spot: _set})
