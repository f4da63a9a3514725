"""Turns a strategy as a user writes it into its probability of betting on each card, and back."""

from collections.abc import Iterable, Mapping, Set
from fractions import Fraction
from itertools import combinations

from pokerlab.abm.kinds.kind import kind_of
from pokerlab.abm.simplest.game import Simplest, checked_vector
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Whole, checked

Vector = tuple[Fraction, ...]  # the probability of betting on each card, the lowest first

NEVER, ALWAYS = Fraction(0), Fraction(1)


def vector_of(strategy: object, game: Simplest) -> Vector:
    """Reads an agent such as "cutoff:2", a Python set of cards, or a probability for each card."""
    if isinstance(strategy, Set):
        return betting_set(strategy, game)
    if isinstance(strategy, Iterable) and not isinstance(strategy, str | Mapping):
        return checked_vector(strategy, game, "The strategy")
    kind = kind_of(strategy, game)
    if kind.numbers is None:
        raise InputError(
            f"{kind.label} has no fixed probability of betting on each card, so it has no exact "
            "payoff. Use cutoff, set, bluff, constant, random, nash, or a function marked "
            "@simplest.betting."
        )
    return tuple(kind.numbers)


def checked_card(card: object, game: Simplest, name: str) -> int:
    number: int = card if type(card) is int else checked(name, card, Whole)
    if not 1 <= number <= game.cards:
        raise InputError(
            f"{name}: there is no card {number} in a deck of {game.cards:,}. Choose from 1 to "
            f"{game.cards:,}, or change cards."
        )
    return number


def betting_set(cards: Iterable[object], game: Simplest) -> Vector:
    chosen = {checked_card(card, game, "set") for card in cards}
    return tuple(ALWAYS if card in chosen else NEVER for card in range(1, game.cards + 1))


def all_sets(cards: int) -> list[tuple[int, ...]]:
    """Returns every betting set in the order of the paper's table, the smaller ones first."""
    deck = range(1, cards + 1)
    return [chosen for size in range(cards + 1) for chosen in combinations(deck, size)]


def strategy_name(agent: str, *arguments: object) -> str:
    """Returns the text that names this agent everywhere, such as "set:1,3"."""
    return f"{agent}:{','.join(map(str, arguments))}"
