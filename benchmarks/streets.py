"""The whole game, on four streets, in pokerlab and in OpenSpiel.

Blinds of 1 and 2, stacks of 200, and at most one raise a street. Both players pick uniformly among
fold, call and raise, but never fold when a check is free, which OpenSpiel does not allow. A raise
goes to a uniform total from the least raise to 100, or to the least if that is more.
"""

import random

import pyspiel

FOLD, CALL = 0, 1  # as OpenSpiel numbers them; any other action is a total to raise to
STACK, LEVEL = 200, 2
RULES = (
    "numPlayers=2,betting=nolimit,numRounds=4,blind=2 1,firstPlayer=2 1 1 1,numBoardCards=0 3 1 1,"
    "stack=200 200,numSuits=4,numRanks=13,numHoleCards=2"
)
draw = random.Random(1).random


def open_spiel(hands: int) -> int:
    """It is never asked for lists of cards or actions, which would be slower."""
    game = pyspiel.load_game(f"universal_poker({RULES},bettingAbstraction=fullgame)")
    deck = list(range(52))
    for _ in range(hands):
        state = game.new_initial_state()
        apply, bet = state.apply_action, LEVEL
        for places in (range(4), range(4, 7), range(7, 8), range(8, 9)):
            for place in places:
                other = place + int(draw() * (52 - place))
                deck[place], deck[other] = deck[other], deck[place]
                apply(deck[place])
            if bet == STACK:
                continue
            if places.start == 0:  # Only the button, before the flop, pays to stay in.
                first = int(draw() * 3)
                if first == FOLD:
                    apply(FOLD)
                    break
                checks = first == CALL
            else:
                checks = draw() < 0.5
            if checks:
                apply(CALL)
                if draw() < 0.5:
                    apply(CALL)
                    continue
            least = bet + LEVEL
            bet = least + int(draw() * max(STACK // 2 - least + 1, 1))
            apply(bet)
            if draw() < 0.5:
                apply(FOLD)
                break
            apply(CALL)
        assert state.is_terminal()
        state.returns()
    return hands
