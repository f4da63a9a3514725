"""Predicts a population's mean betting probabilities from theory, with a row for each step."""

import numpy as np

from pokerlab.abm.engine.user_code.cancelling import checkpoint
from pokerlab.abm.models.evolution.setup import EvolutionSetup
from pokerlab.abm.models.evolution.spaces import BettingRows, Space
from pokerlab.abm.simplest.theory.payoffs import card_totals, prospects_of_counts
from pokerlab.abm.values.arrays import Floats


def replicator(start: BettingRows, space: Space, setup: EvolutionSetup) -> Floats:
    """Solves the replicator equation, in which a share grows with its lead over the mean payoff.

    A step lasts `revision * selection / 2`, which is the pace of imitation under weak selection.
    That time has a cap, because imitation does not speed up for ever as selection grows.
    """
    from scipy.integrate import solve_ivp

    rows, counts = np.unique(start, axis=0, return_counts=True)
    chances, stakes = rows / space.certain, setup.ante + setup.bet
    ante, bet = float(setup.ante / stakes), float(setup.bet / stakes)
    pace = min(setup.revision * setup.selection / 2 * float(stakes), 2)
    deals = setup.cards * (setup.cards - 1)

    # Payoffs are linear in a strategy, so its share follows from what each card has gained so
    # far. That is one equation a card, however many strategies there are.
    def mean(gained: Floats) -> Floats:
        growth = chances @ gained
        weights = counts * np.exp(growth - growth.max())
        result: Floats = weights @ chances / weights.sum()
        return result

    def gains(_: float, gained: Floats) -> Floats:
        checkpoint()
        rates: Floats = card_totals(mean(gained), ante, bet)[1] * (pace / deals)
        return rates

    steps, nothing = np.arange(setup.steps + 1), np.zeros(setup.cards)
    solved = solve_ivp(gains, (0, setup.steps), nothing, "DOP853", steps, rtol=1e-10, atol=1e-10)
    return np.array([mean(gained) for gained in solved.y.T])


def fictitious_play(start: BettingRows, space: Space, setup: EvolutionSetup) -> Floats:
    """Returns the running average of the start and of each best response to that average."""
    game, players = setup.game, len(start)
    total, certain = start.sum(axis=0).astype(object), players * space.certain
    path = [total / certain]
    for weight in range(1, setup.steps + 1):
        checkpoint()
        total = total + players * space.best(prospects_of_counts(total, weight * certain, game))
        path.append(total / ((weight + 1) * certain))
    return np.array(path, np.float64)
