"""Folders that a release wrote. If only a replay fails, a rule has changed."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from pokerlab.abm import InputError
from pokerlab.abm.models.tournament.runs import TournamentRuns
from pokerlab.scenarios import load, run
from pokerlab.scenarios.report.plan import plan_of
from pokerlab.scenarios.report.store import open_store

HERE = Path(__file__).parent


def copy_without(name, keys, tmp_path):
    """The folder as it would be had these keys not existed when it was written."""
    folder = shutil.copytree(HERE / name, tmp_path / "copy")
    manifest = json.loads((folder / "manifest.json").read_text("utf-8"))
    for point in manifest["points"]:
        for *path, last in (key.split(".") for key in keys):
            table = point["settings"]
            for part in path:
                table = table[part]
            del table[last]
    (folder / "manifest.json").write_text(json.dumps(manifest), "utf-8")
    return folder


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "new_keys", "columns"),
    [
        ("format_1", [], ["champion_kind", "hands", "transitions", "bluffs_called"]),
        ("format_1", ["small_blind", "tilt_lasts", "agents.rational.limp"], ["hands"]),
        ("format_1_evolution", [], ["exploitability", "commonest"]),
        ("format_1_evolution", ["ante", "hands"], ["exploitability"]),
        ("format_1_season", [], ["gini", "house", "hands", "rational_wealth"]),
        ("format_1_cash", [], ["house", "hands", "transitions", "tight_bb_per_100"]),
        ("format_1_multi_table", [], ["champion_starting_kind", "hands", "transitions"]),
        ("format_1_format", [], ["champion_starting_kind", "hands"]),
        ("format_1_trained", [], ["champion_kind", "hands"]),
    ],
)
def test_a_folder_of_format_1_opens_resumes_and_reopens(name, new_keys, columns, tmp_path):
    folder = copy_without(name, new_keys, tmp_path)
    results, stored = load(folder), pd.read_csv(HERE / name / "summary.csv")
    played = [name for name in stored if not name.endswith(("_low", "_high"))]
    pd.testing.assert_frame_equal(results.summary[played], stored[played])
    assert len(results.table) == stored["tournaments"].sum()
    assert results.plot().axes

    more = run(results.scenario, {"tournaments": 5}, out=folder, workers=1)
    assert len(more.table) == len(load(folder).table) == 5 * len(stored)
    for row in more.table.itertuples():
        model = more.reopen(row.point, row.tournament)
        model.run_model()
        last = model.datacollector.get_model_vars_dataframe().iloc[-1]
        assert [last[column] for column in columns] == [getattr(row, c) for c in columns]


@pytest.mark.parametrize(
    ("key", "value", "reason"),
    [
        ("small_blind", 1, "small_blind is 0.5 there, and 1.0 here"),
        ("agents.rational.limp", False, "limp is true there, and false here"),
    ],
)
def test_a_key_that_a_folder_lacks_has_its_default_there(key, value, reason, tmp_path):
    folder = copy_without("format_1", [key], tmp_path)
    with pytest.raises(InputError, match=reason):
        run(load(folder).scenario, {key: value}, out=folder)


def test_a_full_report_finds_the_sweeps_of_a_release_though_there_are_new_keys(
    tmp_path, monkeypatch
):
    def home(reading):
        return open_store(tmp_path, plan_of(True, None, reading), 1)[0].parent.name

    def add_key(method, value):
        before = getattr(TournamentRuns, method)
        monkeypatch.setattr(TournamentRuns, method, lambda self: before(self) | {"rake": value})

    add_key("defaults", 0)
    add_key("describe", 0)
    assert (home({}), home({"agents.rational.call_groups": 4})) == ("898120ca05", "ab31902811")
    add_key("describe", 0.1)
    assert home({}) != "898120ca05"
