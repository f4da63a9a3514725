"""World's Simplest Poker as a `Game`."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import wraps
from typing import Annotated, Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from pokerlab.abm.rules.game import Game
from pokerlab.abm.simplest import rules as hand
from pokerlab.abm.simplest.choices import ENCODING
from pokerlab.abm.simplest.rules import BET, FOLD, Rules, Spot, bet_by_card
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import MAX_CHIPS, Exact, Whole, checked

MAX_CARDS = 100_000
_MAX_TERM = 10**6  # of the bet over the ante, so that no level can overflow

Probability = Annotated[Exact, Field(ge=0, le=1)]
_Stake = Annotated[Exact, Field(gt=0, le=MAX_CHIPS)]
Ante = Annotated[_Stake, Field(description="What both players put in before the deal")]
Bet = Annotated[_Stake, Field(description="What a bet costs on top of the ante")]


class Simplest(Game):
    """World's Simplest Poker: each player gets one card, and both bet or fold at the same moment.

    In a match the level is the ante, and a bet is `bet / ante` antes.

    Args:
        cards: The size of the deck, from 2 to 100,000: 3 by default.
        ante: What both players put in before the deal: 1 by default.
        bet: What a bet costs on top of the ante: 1 by default. Either may be a fraction.

    Example:
        >>> Simplest(cards=10, bet="5/2").bet
        Fraction(5, 2)
    """

    cards: Whole = Field(default=3, ge=2, le=MAX_CARDS, description="The size of the deck")
    ante: Ante = Fraction(1)
    bet: Bet = Fraction(1)

    spot = Spot
    actions: ClassVar[dict[int, str]] = {FOLD: "FOLD", BET: "BET"}
    play_hand = staticmethod(hand.play_hand)

    edge_cases = ({"cards": 2}, {"cards": 50, "bet": "5/2"})
    sparring_partners = ("random",)
    skilled_agent, level_name, first_seat_name = "nash", "ante", ""
    observation_range = (0.0, 1.0)

    def __init__(self, /, **values: Any) -> None:
        super().__init__(**values)
        if max((self.bet / self.ante).as_integer_ratio()) > _MAX_TERM:
            raise InputError(
                f"bet / ante should be a ratio of whole numbers up to {_MAX_TERM:,}. Give the "
                "stakes with fewer digits, or as fractions such as 1/3."
            )

    def rules(self) -> Rules:
        return Rules(self.cards, *(self.bet / self.ante).as_integer_ratio())

    def describe_action(self, spot: Spot, action: int) -> str:
        return f"bets {spot.bet:,}" if action == BET else "folds"

    def pot_in(self, spot: Spot) -> int:
        return 2 * spot.ante

    def observation_of(self, spot: Spot) -> NDArray[np.float32]:
        numbers = np.zeros(ENCODING.size, np.float32)
        ENCODING.observe(spot, np.zeros(0, np.int64), numbers)
        return numbers


strategy = Simplest.strategy


def betting(agent: Callable[..., Iterable[object]]) -> Callable[..., tuple[Fraction, ...]]:
    """Marks an agent that is a probability of betting on each card.

    Such an agent serves the exact theory as well as matches.

    Args:
        agent: A function that takes the game, and returns a probability for each card, the lowest
            first. Its keyword defaults are its parameters.

    Returns:
        The agent, whose answers are now checked and turned into fractions.

    Example:
        >>> @betting
        ... def top_card(game):
        ...     return [card == game.cards for card in range(1, game.cards + 1)]
        >>> print(*top_card(Simplest()))
        0 0 1
    """

    @wraps(agent)
    def checked_agent(game: Simplest, *values: object, **named: object) -> tuple[Fraction, ...]:
        return checked_vector(agent(game, *values, **named), game, agent.__name__)

    return Simplest.prepared(bet_by_card)(checked_agent)


def checked_vector(given: Iterable[object], game: Simplest, owner: str) -> tuple[Fraction, ...]:
    """Returns a probability for each card, as fractions. True and False stand for 1 and 0."""
    values = [int(each) if isinstance(each, bool | np.bool_) else each for each in given]
    if len(values) != game.cards:
        raise InputError(
            f"{owner} needs a probability for each of the {game.cards:,} cards in the deck, but "
            f"has {len(values):,}. Give one for each card, or change cards."
        )
    return tuple(
        value
        if type(value) is Fraction and 0 <= value.numerator <= value.denominator
        else checked(f"{owner}: the probability for card {card}", value, Probability)
        for card, value in enumerate(values, 1)
    )
