import numpy as np
import pandas as pd
import pytest


def simulated_rows(rng, hands, rates=0.0, tilt=0.0, quits=0.0, big=0.1):
    """Rows of players who each have a table, with true win rates in big blinds per 100.

    Only a hand played can be a big pot. After losing 20, `vpip` is `tilt` higher for 12 hands,
    and the player leaves for good with the chance `quits`. `big` is the share of big pots among
    the hands played, and their sizes have a heavy tail.
    """
    hands = np.asarray(hands)
    shape = count, longest = len(hands), hands.max()
    position = (np.arange(longest) + rng.integers(6, size=(count, 1))) % 6
    usual = rng.uniform(0.1, 0.35, (count, 1)) + 0.03 * (5 - position)
    size = np.where(rng.random(shape) < big, 10 * np.exp(rng.uniform(0, 2.7, shape)), 2.0)
    stake, draws = size * rng.choice([-1, 1], shape), rng.random(shape)
    vpip = draws < usual
    left = np.zeros(count)
    for hand in range(longest if tilt else 0):
        vpip[:, hand] = draws[:, hand] < usual[:, hand] + tilt * (left > 0)
        left = np.where(vpip[:, hand] & (stake[:, hand] <= -20), 12, left - 1)
    won = vpip * stake + np.broadcast_to(rates, count)[:, None] / 100
    quit_ = (won <= -20) & (rng.random(shape) < quits)
    is_dealt = (np.arange(longest) < hands[:, None]) & (quit_.cumsum(axis=1) == quit_)
    player = pd.Categorical.from_codes(np.nonzero(is_dealt)[0], [f"p{n}" for n in range(count)])
    columns = {"position": position, "vpip": vpip, "won": won, "adjusted": won}
    return pd.DataFrame({name: each[is_dealt] for name, each in columns.items()}).assign(
        hand=np.arange(len(player)),
        player=player,
        table=player,
        time=np.datetime64("NaT", "s"),
        unit=pd.Categorical.from_codes(np.zeros(len(player), int), ["chips"]),
        seats=6,
        decided=True,
        starting_hand=-1,
        **dict.fromkeys(["priced", "went_on", "pfr", "raises", "calls", "folds"], 0),
    )


@pytest.fixture
def simulate():
    return simulated_rows
