"""From a strategy as a user writes it to its probability of betting on each card, and back."""

from collections.abc import Iterable, Mapping, Sequence, Set
from fractions import Fraction
from itertools import combinations
from typing import Annotated, Any

from pydantic import Field

from pokerlab.abm.errors import InputError
from pokerlab.abm.kinds.kind import kind_of
from pokerlab.abm.settings import Exact, Whole, checked
from pokerlab.abm.simplest.game import Simplest

Vector = tuple[Fraction, ...]  # the probability of betting on each card, the lowest first
Probability = Annotated[Exact, Field(ge=0, le=1)]

NEVER, ALWAYS = Fraction(0), Fraction(1)


def vector_of(strategy: Any, game: Simplest) -> Vector:
    """Reads an agent such as "cutoff:2", a Python set of cards, or a probability for each card."""
    if isinstance(strategy, Set):
        return betting_set(strategy, game)
    if isinstance(strategy, Iterable) and not isinstance(strategy, str | Mapping):
        return checked_vector(list(strategy), game, "The strategy")
    kind = kind_of(strategy, game)
    if kind.numbers is None:
        raise InputError(
            f"{kind.label} has no fixed probability of betting on each card, so it has no exact "
            "payoff. Use cutoff, set, bluff, constant, random, nash, or a function marked "
            "@simplest.betting."
        )
    return checked_vector(kind.numbers, game, kind.label)


def checked_vector(values: Sequence[Any], game: Simplest, owner: str) -> Vector:
    if len(values) != game.cards:
        raise InputError(
            f"{owner} needs a probability for each of the {game.cards:,} cards in the deck, but "
            f"has {len(values):,}. Give one for each card, or change cards."
        )
    return tuple(
        value
        if type(value) is Fraction and 0 <= value.numerator <= value.denominator
        else checked(f"The probability for card {card}", value, Probability)
        for card, value in enumerate(values, 1)
    )


def checked_card(card: Any, game: Simplest, name: str) -> int:
    number: int = card if type(card) is int else checked(name, card, Whole)
    if not 1 <= number <= game.cards:
        raise InputError(
            f"{name}: there is no card {number} in a deck of {game.cards:,}. Choose from 1 to "
            f"{game.cards:,}, or change cards."
        )
    return number


def betting_set(cards: Iterable[Any], game: Simplest) -> Vector:
    chosen = {checked_card(card, game, "set") for card in cards}
    return tuple(ALWAYS if card in chosen else NEVER for card in range(1, game.cards + 1))


def all_sets(cards: int) -> list[tuple[int, ...]]:
    """In the order of the paper's table: the smaller sets first."""
    deck = range(1, cards + 1)
    return [chosen for size in range(cards + 1) for chosen in combinations(deck, size)]


def spelled(agent: str, *arguments: object) -> str:
    """The text that names this agent everywhere, such as "set:1,3"."""
    return f"{agent}:{','.join(map(str, arguments))}"
