import math

import pandas as pd
import pytest

from pokerlab.scenarios.hands import words
from pokerlab.scenarios.hands.tilt import AfterBigPots, MeasuredTilt
from pokerlab.scenarios.measures.statistics import NO_ESTIMATE, Estimate


@pytest.mark.parametrize(
    ("rate", "reach", "hidden_pot", "verdict"),
    [
        (30, 20, 0, "ann can be said to win"),
        (-30, 20, 99, "ann can be said to lose"),
        (-30, 20, 101, "do not show who won some pots"),
        (10, 20, 0, "about 16,000 hands"),
        (1, 3, 0, "cannot be told from a player who breaks even"),
    ],
)
def test_a_verdict_on_winnings_says_no_more_than_the_hands_show(rate, reach, hidden_pot, verdict):
    rows = pd.DataFrame({"won": [rate / 100] * 1000 + [math.nan], "pot": hidden_pot})
    ends = {"adjusted_low": rate - reach, "adjusted_high": rate + reach}
    figures = pd.Series({"bb_per_100": rate, "adjusted": rate, **ends})
    assert verdict in words.on_winnings("ann", figures, rows)[-1]


@pytest.mark.parametrize(
    ("after_loss", "after_win", "reach", "verdict"),
    [
        (0.5, 0, 1, "No tilt shows in ann"),
        (0.5, 0, 8, "about 320 such losses"),
        (5, 0, 2, "this is tilt"),
        (5, 3, 4, "the loss may not be the cause"),
        (5, math.nan, 2, "the loss may not be the cause"),
        (-5, 0, 2, "5.0 points tighter"),
    ],
)
def test_a_verdict_on_tilt_says_no_more_than_the_hands_show(after_loss, after_win, reach, verdict):
    lost, won = (
        AfterBigPots(20, Estimate(each, each - reach, each + reach), [], NO_ESTIMATE)
        for each in (after_loss, after_win)
    )
    assert verdict in words.on_tilt(MeasuredTilt(20, lost, won, 0), "ann")[0]
