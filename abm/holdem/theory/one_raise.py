"""The equilibrium of a hand with one street and one raise. Amounts are in big blinds.

The button folds, limps or raises. After a limp the big blind checks or raises, and a raise is
folded to or called. Each player's cards are missing from the other's range.
"""

from typing import NamedTuple

import numpy as np

from pokerlab.abm.holdem.equities import DEALS, EQUITY, HOLDS
from pokerlab.abm.holdem.theory.one_core import on_one_core
from pokerlab.abm.holdem.theory.regret import RegretLearner
from pokerlab.abm.values.arrays import Floats

SMALL_BLIND = 0.5

_GIVEN = DEALS / DEALS.sum(axis=1, keepdims=True)  # [hand, other]: the other's chance, given it
_EDGE = _GIVEN * (2 * EQUITY - 1)  # what the row's hand gains at showdown for each chip it stakes

# Each raise is made this often by mistake, so that one which nobody makes has a sensible answer.
_TREMBLE = 1e-5


class OneRaise(NamedTuple):
    """The play of both seats. Each array has a probability by action, and then by starting hand."""

    opens: Floats  # the button folds, limps, or raises to each size
    answers_limp: Floats  # the big blind checks, or raises to each size
    big_blind_calls: Floats  # a raise to each size
    button_calls: Floats  # a raise to each size, having limped


@on_one_core()
def solve_one_raise(sizes: Floats, steps: int = 2000) -> OneRaise:
    """Solves the hand in which a raise is to one of these totals."""
    count, stakes = len(sizes), sizes[:, None]
    opens, answers = RegretLearner((count + 2, 169)), RegretLearner((count + 1, 169))
    big_blind_calls, button_calls = RegretLearner((2, count, 169)), RegretLearner((2, count, 169))
    for step in range(1, steps + 1):
        weight = float(step) ** 3  # The late steps count the most.
        replies = _fold_or_call(answers.now[1:] + _TREMBLE, stakes)
        limps = _EDGE @ answers.now[0] + (button_calls.now * replies).sum(axis=(0, 1))
        raises = _raising(big_blind_calls.now[1], stakes)
        button_calls.learn(replies, weight * opens.now[1] + _TREMBLE)
        opens.learn(np.vstack([np.full(169, -SMALL_BLIND), limps, raises]), weight)

        big_blind_calls.learn(_fold_or_call(opens.now[2:] + _TREMBLE, stakes), weight)
        limped = opens.now[1] + _TREMBLE
        answers.learn(
            np.vstack([_EDGE @ limped, _raising(button_calls.now[1], stakes, limped)]), weight
        )
    calls = big_blind_calls.average()[1], button_calls.average()[1]
    return OneRaise(opens.average(), answers.average(), *calls)


def exploitability(play: OneRaise, sizes: Floats) -> float:
    """Returns what a best response with these sizes gains a hand, taking each seat in turn."""
    stakes, (folded, limped) = sizes[:, None], play.opens[:2]
    limps = _EDGE @ play.answers_limp[0]
    limps += _fold_or_call(play.answers_limp[1:], stakes).max(axis=0).sum(axis=0)
    button = np.vstack([limps, _raising(play.big_blind_calls, stakes)]).max(axis=0)
    after_limp = np.vstack([_EDGE @ limped, _raising(play.button_calls, stakes, limped)])
    big_blind = SMALL_BLIND * _GIVEN @ folded + after_limp.max(axis=0)
    big_blind += _fold_or_call(play.opens[2:], stakes).max(axis=0).sum(axis=0)
    return float(HOLDS @ (button.clip(min=-SMALL_BLIND) + big_blind)) / 2


def _fold_or_call(raises: Floats, stakes: Floats) -> Floats:
    """Returns what each answer to each raise adds to a hand's value."""
    return np.stack([-raises @ _GIVEN.T, stakes * (raises @ _EDGE.T)])


def _raising(calls: Floats, stakes: Floats, present: Floats | float = 1.0) -> Floats:
    """Returns what each raise gains a hand, if the other's hands are `present` so often."""
    stolen: Floats = (present * (1 - calls)) @ _GIVEN.T
    shown: Floats = (present * calls) @ _EDGE.T
    return stolen + stakes * shown
