"""The same hand in other engines, each driven from Python as fast as we know how.

Blinds of 1 and 2, stacks of 200, one betting round with at most one raise. Both players pick
uniformly among fold, call and raise, but never fold when a check is free, which OpenSpiel does not
allow. A raise goes to a uniform total from 4 to 100.
"""

import random
import warnings
from collections.abc import Callable, Iterator

import pokerkit
import pyspiel
import treys

FOLD, CALL = 0, 1  # as OpenSpiel numbers them; any other action is a total to raise to
draw = random.Random(1).random


def betting() -> Iterator[int]:
    first = int(draw() * 3)
    if first == FOLD:
        yield FOLD
        return
    if first == CALL:
        yield CALL
        if draw() < 0.5:
            yield CALL
            return
    yield 4 + int(draw() * 97)
    yield FOLD if draw() < 0.5 else CALL


def open_spiel(hands: int) -> int:
    """It is never asked for lists of cards or actions, which would be slower."""
    game = pyspiel.load_game(
        "universal_poker(betting=nolimit,bettingAbstraction=fullgame,numPlayers=2,numRounds=2,"
        "blind=2 1,firstPlayer=2 1,numBoardCards=0 5,maxRaises=255 0,stack=200 200,numSuits=4,"
        "numRanks=13,numHoleCards=2)"
    )
    deck = list(range(52))

    def deal(apply: Callable[[int], None], places: range) -> None:
        for place in places:
            other = place + int(draw() * (52 - place))
            deck[place], deck[other] = deck[other], deck[place]
            apply(deck[place])

    for _ in range(hands):
        state = game.new_initial_state()
        apply = state.apply_action
        deal(apply, range(4))
        for action in betting():
            apply(action)
        if action != FOLD:
            deal(apply, range(4, 9))
            while not state.is_terminal():
                apply(CALL)
        state.returns()
    return hands


def poker_kit(hands: int) -> int:
    """It has four streets, so the players check the last three."""
    game = pokerkit.NoLimitTexasHoldem(tuple(pokerkit.Automation), True, 0, (1, 2), 2)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for _ in range(hands):
            state = game((200, 200), 2)
            for action in betting():
                if action == FOLD:
                    state.fold()
                elif action == CALL:
                    state.check_or_call()
                else:
                    state.complete_bet_or_raise_to(action)
            while state.status:
                state.check_or_call()
    return hands


def treys_evaluator(hands: list[list[str]]) -> Callable[[], int]:
    evaluator = treys.Evaluator()
    ready = [[treys.Card.new(name) for name in hand] for hand in hands]

    def evaluate() -> int:
        for hand in ready:
            evaluator.evaluate(hand[:2], hand[2:])
        return len(ready)

    return evaluate
