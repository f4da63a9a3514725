import re

import pytest

from pokerlab.abm import InputError
from pokerlab.scenarios import duel, league, run, skill_index, write_phh

PAIR = "rational", "random"


@pytest.mark.parametrize(
    "call",
    [
        lambda **more: duel(*PAIR, matches=7, **more),
        lambda **more: league(PAIR, matches=7, **more),
        lambda **more: skill_index(*PAIR, players=4, matches=7, **more),
        lambda **more: write_phh("hands.phhs", *PAIR, matches=7, stack=50, **more),
        lambda **more: run({"players": 4, "tournaments": 7}, **more),
    ],
)
def test_progress_true_shows_a_bar_and_false_none(call, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    call(progress=True)
    out, err = capsys.readouterr()
    assert out == ""
    assert re.search(r"━ (\d+)/\1 ", err)
    call(progress=False)
    assert capsys.readouterr() == ("", "")
    with pytest.raises(InputError, match="should be True, or a function"):
        call(progress="yes")
