"""One hand of World's Simplest Poker: a card each, and one choice made at the same moment."""

from fractions import Fraction
from typing import NamedTuple, TypeVar

from pokerlab.abm.compiling.jit import inlined
from pokerlab.abm.compiling.stream import Stream, fair_word, pick
from pokerlab.abm.rules.hand import FOLD as FOLD
from pokerlab.abm.rules.table import Seat, Table
from pokerlab.abm.values.arrays import Floats

BET = -1  # Like FOLD it is neither 0 nor 1, so that compiled code cannot take a bool for an action.

Stake = TypeVar("Stake", int, float, Fraction)


class Rules(NamedTuple):
    cards: int
    bet_numerator: int  # the bet in antes, as a fraction
    bet_denominator: int


class Spot(NamedTuple):
    """All that a player may see when it has to act. Amounts are in chips.

    Example:
        >>> from pokerlab.abm import simplest
        >>> @simplest.strategy
        ... def upper_half(spot, rng):
        ...     return simplest.BET if spot.card > spot.cards / 2 else simplest.FOLD
    """

    card: int  # from 1 to `cards`; the higher card wins
    cards: int  # the size of the deck
    ante: int
    bet: int  # what betting costs on top of the ante
    stack: int  # at the start of the hand
    opponent_stack: int
    starting_stack: int  # at the start of the match
    level: int  # the ante, before a short stack caps it
    hand: int  # the hand's number in the match, from 1
    opponent: int = 0  # its `unique_id`
    mood: int = 0  # this player's own, from a tilt rule


@inlined
def payoff(
    card: int, other_card: int, bets: int, other_bets: int, ante: Stake, bet: Stake
) -> Stake:
    """Returns what a player gains on one deal. It takes ints, fractions and arrays alike.

    A bet against a fold wins the ante. Two folds show down for the ante, and two bets for the
    ante and the bet.
    """
    higher = 2 * (card > other_card) - 1
    return ante * (1 * bets - 1 * other_bets) + (bets == other_bets) * higher * (ante + bets * bet)


@inlined
def play_hand(first: Seat, second: Seat, table: Table, rng: Stream) -> int:
    """Plays one hand, and returns the chips that `first` gains."""
    rules = table.rules
    place, rest = pick(fair_word(rng, rules.cards * (rules.cards - 1)), rules.cards)
    other_place = pick(rest, rules.cards - 1)[0]
    first_card, second_card = 1 + place, 1 + other_place + (other_place >= place)
    table.dealt((first_card,), (second_card,))

    all_in = min(first.stack, second.stack)
    ante = min(table.level, all_in)
    bet = min(_bet_at(table.level, rules), all_in - ante)
    first_bets = second_bets = False
    if bet > 0:
        first_bets = first.ask(_spot(first_card, ante, bet, first, second, table), rng) == BET
        second_bets = second.ask(_spot(second_card, ante, bet, second, first, table), rng) == BET
    if first_bets == second_bets:
        table.showdown()
    return payoff(first_card, second_card, first_bets, second_bets, ante, bet)


def bet_by_card(spot: Spot, rng: Stream, chances: Floats) -> int:
    """Bets on card `i` with the `i`-th of these probabilities."""
    return BET if rng.random() < chances[spot.card - 1] else FOLD


@inlined
def _bet_at(level: int, rules: Rules) -> int:
    """Returns the bet at this level in whole chips, with halves rounded up."""
    return (2 * level * rules.bet_numerator + rules.bet_denominator) // (2 * rules.bet_denominator)


@inlined
def _spot(card: int, ante: int, bet: int, player: Seat, opponent: Seat, table: Table) -> Spot:
    return Spot(
        card=card,
        cards=table.rules.cards,
        ante=ante,
        bet=bet,
        stack=player.stack,
        opponent_stack=opponent.stack,
        starting_stack=table.starting_stack,
        level=table.level,
        hand=table.hand,
        opponent=opponent.player,
        mood=player.mood,
    )
