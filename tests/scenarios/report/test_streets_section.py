import pandas as pd
import pytest

from pokerlab.scenarios import reproduce


@pytest.mark.slow
def test_the_rise_with_the_streets_is_shown_beside_a_player_who_never_folds_for_nothing(
    tmp_path, undrawn
):
    values = {"matches": 20_000, "players": 64}
    report = reproduce(only="streets", values=values, seed=1, out=tmp_path, workers=1)
    rows = pd.read_csv(tmp_path / "data" / "streets.csv")
    rates = rows.set_index(["free_fold", "tilt", "streets"])["win_rate"]
    assert len(rates) == len(report.as_json()["streets"]) == 16
    assert rates[True, False, 1] < rates[True, False, 2] < 0.97 < rates[True, False, 4]
    assert rates[True, True, 4] < rates[True, False, 4]
    assert rates[False, False, 4] < 0.6
    assert f"{rates[False, False, 4]:.1%}" in report.page.read_text(encoding="utf-8")
