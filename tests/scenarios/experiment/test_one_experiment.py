"""A folder never mixes the rows of two experiments."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

from pokerlab.abm import AgentError, InputError
from pokerlab.scenarios import load, run
from pokerlab.scenarios.experiment import folder as folders
from pokerlab.scenarios.experiment.parts import name_of

SMALL = {"players": 4, "stack": 100, "tournaments": 4, "seed": 1}

AGENT = """
import json, os
from pathlib import Path
import numpy as np
from pokerlab.abm import Player, holdem

HERE = Path(__file__).parent
{top}

class Mine(Player):
    def act(self, spot, rng):
        return holdem.FOLD if rng.random() < {rate} else holdem.CALL
"""


@pytest.fixture
def study(write, tmp_path, monkeypatch):
    """Writes an agent whose rate of folding is this expression, and gives its scenario."""

    def study(rate, top=""):
        path = write("study/mine.py", AGENT.format(top=top, rate=rate))
        monkeypatch.chdir(path.parent)
        set_rate(0.1)
        return SMALL | {"population": {f"{path}:Mine": 0.5, "random": "rest"}}

    return study


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def set_rate(rate):
    np.save("rate.npy", rate)
    for name in ("rate.txt", ".rate", "../rate.json"):
        Path(name).write_text(str(rate), "utf-8")


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rate", "top"),
    [
        ("RATE", "RATE = np.load(HERE / 'rate.npy')"),
        ("RATE", "RATE = np.loadtxt('rate.txt')"),
        ("RATE", "with open(HERE.parent / 'rate.json') as file: RATE = json.load(file)"),
        ("float((HERE / 'rate.txt').read_text())", ""),
    ],
)
def test_a_table_that_the_code_reads_is_compared_and_copied(
    study, rate, top, out, tmp_path, monkeypatch
):
    scenario = study(rate, top)
    run(scenario, out=out, workers=1)
    before = snapshot(out)
    set_rate(0.9)
    with pytest.raises(InputError, match=r"the file rate\.\w+ is not the same"):
        run(scenario, {"tournaments": 6}, out=out, workers=1)
    assert snapshot(out) == before
    set_rate(0.1)
    run(scenario, {"tournaments": 6}, out=out, workers=1)

    monkeypatch.chdir(tmp_path)
    shutil.rmtree("study")
    Path("rate.json").unlink()
    results = load(out.rename("moved"))
    for row in results.table.itertuples():
        model = results.reopen(0, row.tournament)
        model.run_model()
        assert model.hands == row.hands


@pytest.mark.slow
def test_a_table_that_only_workers_read_is_copied(study, out):
    run(study("float((HERE / 'rate.txt').read_text())"), out=out, workers=2)
    assert (out / "files" / "1" / "rate.txt").read_text("utf-8") == "0.1"


def test_a_table_that_changes_during_a_run_stops_it(study, out):
    scenario = study("float((HERE / 'rate.txt').read_text())")
    with pytest.raises(InputError, match=r"rate\.txt is not the same"):
        run(scenario, out=out, workers=1, progress=lambda done, total: done and set_rate(0.9))
    assert load(out).tournaments == 1


@pytest.mark.slow
def test_a_hidden_file_is_compared_but_not_copied(study, out):
    scenario = study("RATE", "RATE = float((HERE / '.rate').read_text())")
    results = run(scenario, out=out, workers=1)
    assert [path.name for path in out.glob("files/*/*")] == ["mine.py"]
    set_rate(0.9)
    with pytest.raises(InputError, match=r"\.rate is not the same"):
        run(scenario, out=out)
    with pytest.raises(InputError, match=r"\.rate is not the file"):
        results.reopen()


def test_code_that_plays_otherwise_for_no_visible_reason_adds_no_rows(study, out, monkeypatch):
    scenario = study("float(os.environ['RATE'])")
    monkeypatch.setitem(os.environ, "RATE", "0.1")
    run(scenario, out=out, workers=1)
    before = snapshot(out)
    monkeypatch.setitem(os.environ, "RATE", "0.9")
    with pytest.raises(InputError, match=r"different experiment .* when it is played again"):
        run(scenario, {"tournaments": 6}, out=out, workers=1)
    assert snapshot(out) == before


def as_released(folder):
    """Takes from a folder all that release 1.0.0 did not store."""
    manifest = json.loads((folder / "manifest.json").read_text("utf-8"))
    for name in ("outside_files", "working_folder", "unmarked_parts"):
        del manifest[name]
    for name in [name for name in manifest["files"] if not name.endswith(".py")]:
        del manifest["files"][name]
        (folder / name).unlink()
    (folder / "manifest.json").write_text(json.dumps(manifest), "utf-8")
    for path in list(folder.glob("parts/*")):
        pq.write_table(pq.read_table(path).replace_schema_metadata({"pokerlab_format": "1"}), path)
        path.rename(path.with_name(name_of(path.read_bytes())))


@pytest.mark.slow
def test_a_released_folder_without_its_table_resumes_only_with_that_table(study, out):
    scenario = study("RATE", "RATE = np.load('rate.npy')")
    run(scenario, out=out, workers=1)
    as_released(out)
    assert load(out).reopen().seed == 1
    set_rate(0.9)
    with pytest.raises(InputError, match="when it is played again"):
        run(scenario, {"tournaments": 6}, out=out, workers=1)
    set_rate(0.1)
    assert len(run(scenario, {"tournaments": 6}, out=out, workers=1).table) == 6
    assert np.load(out / "files" / "1" / "rate.npy") == 0.1


@pytest.mark.slow
@pytest.mark.parametrize("released", [(), ("out",), ("other",), ("out", "other")])
@pytest.mark.parametrize("change", [{"seed": 2}, {"stack": 900}, {"sweep.stack": [100, 200]}])
def test_a_part_of_another_experiment_is_refused_by_name(change, released, out, tmp_path):
    run(SMALL, out=out)
    run(SMALL, change, out=tmp_path / "other")
    for name in released:
        as_released(tmp_path / name)
    part = Path(shutil.copy(next(tmp_path.glob("other/parts/*")), out / "parts"))
    for use in (lambda: load(out), lambda: run(SMALL, out=out)):
        with pytest.raises(InputError, match=f"{part.name}.* another experiment"):
            use()
    part.unlink()
    assert len(run(SMALL, {"tournaments": 5}, out=out).table) == 5


def test_the_parts_of_one_experiment_may_be_gathered_from_two_folders(out, tmp_path):
    whole = run(SMALL, out=out).table
    run(SMALL, {"tournaments": 2}, out=tmp_path / "other")
    shutil.copytree(tmp_path / "other" / "parts", out / "parts", dirs_exist_ok=True)
    pd.testing.assert_frame_equal(load(out).table, whole)


def counting(write, values):
    """A scenario whose reporter returns these, in the order of the tournaments."""
    seeds = run(SMALL, {"tournaments": len(values)}).table["seed"]
    path = write(
        "mine.py", f"def x(model): return {dict(zip(seeds, values, strict=True))}[model.seed]"
    )
    return SMALL | {"tournaments": len(values), "reporters": f"{path}:x"}


@pytest.mark.parametrize("values", [[None, 1, 2, "n/a", *[4] * 4], ["a", None, "b", 0.5]])
def test_a_reporter_that_mixes_numbers_and_text_stops_at_the_first_such_row(values, write, out):
    scenario = counting(write, values)
    for where in (None, out):
        with pytest.raises(AgentError, match=f"x returned {values[3]!r} in tournament 3 of"):
            run(scenario, out=where, workers=1)
    assert load(out).table["x"].dropna().tolist() == [v for v in values[:3] if v is not None]


@pytest.mark.slow
@pytest.mark.parametrize(
    "values", [[None, True, 2, 0.5], [None, None, "a", None], [1, 2**70, 1, 1]]
)
def test_a_column_has_one_type_in_all_parts(values, write, out, monkeypatch):
    monkeypatch.setattr(folders, "_SECONDS_IN_A_PART", 0)
    scenario = counting(write, values)
    run(scenario, {"tournaments": 1}, out=out, workers=1)
    run(scenario, out=out, workers=1)
    assert len({pq.read_schema(path).field("x").type for path in out.glob("parts/*")}) == 1
    column = pd.read_parquet(out / "parts").sort_values("tournament")["x"]
    assert [None if pd.isna(value) else value for value in column] == values


def test_a_released_folder_whose_list_is_now_unclear_opens_as_it_was_played(out):
    run(SMALL, {"blinds": "100, 1, 500", "sweep.hands_per_level": "2, 1, 100"}, out=out)
    path = out / "manifest.json"
    path.write_text(path.read_text("utf-8").replace(", 1, ", ", 1,"), "utf-8")
    model = load(out).reopen(point=2)
    assert (model.setup.blinds, model.setup.hands_per_level) == ((100, 1, 500), 100)


@pytest.mark.slow
def test_a_stored_folder_with_marked_parts_and_a_table_opens_resumes_and_reopens(out):
    shutil.copytree(Path(__file__).parents[2] / "release" / "format_1_marked", out)
    stored = pd.read_csv(out / "summary.csv")
    pd.testing.assert_frame_equal(load(out).summary[stored.columns], stored)
    more = run(load(out).scenario, {"tournaments": 4}, out=out, workers=1)
    for row in more.table.itertuples():
        model = more.reopen(row.point, row.tournament)
        model.run_model()
        assert model.hands == row.hands
