import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time

import filelock
import pandas as pd
import pytest

from pokerlab.abm import InputError, PokerlabError
from pokerlab.abm.models.tournament.runs import TournamentRuns
from pokerlab.scenarios import load, load_table, run
from pokerlab.scenarios.experiment import folder as folders
from pokerlab.scenarios.experiment import locks

SCENARIO = """
players = 32
tournaments = 20
tilt = true

[population]
"mine.py:caller" = 0.25
random = "rest"

[sweep]
stack = [200, 500]
"""

MINE = """
from actions import CALL
from pokerlab.abm import holdem

@holdem.strategy
def caller(spot, rng):
    return CALL
"""


@pytest.fixture
def scenario(write):
    write("study/actions.py", "from pokerlab.abm.holdem import CALL")
    write("study/mine.py", MINE)
    return write("study/scenario.toml", SCENARIO)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def played(monkeypatch):
    """The seeds that are played from now on. Each batch also goes to a part of its own."""
    seeds, play = [], TournamentRuns.__call__

    def counted(self, batch):
        seeds.extend(batch)
        return play(self, batch)

    monkeypatch.setattr(TournamentRuns, "__call__", counted)
    monkeypatch.setattr(folders, "_SECONDS_IN_A_PART", 0)
    return seeds


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def same(one, other):
    pd.testing.assert_frame_equal(one.table, other.table)
    pd.testing.assert_frame_equal(one.summary, other.summary, check_exact=True)


@pytest.mark.slow
def test_a_folder_holds_the_rows_a_summary_a_manifest_and_the_users_files(scenario, out):
    results = run(scenario, out=out)
    manifest = json.loads((out / "manifest.json").read_text("utf-8"))
    assert (manifest["format"], manifest["rules_version"], manifest["seed"]) == (1, 1, results.seed)
    assert {"pokerlab", "mesa", "numba"} <= set(manifest["versions"])
    assert manifest["points"][0]["settings"]["mirror"] == "coin"
    for name in ("mine.py", "actions.py"):
        assert (out / "files" / "1" / name).read_bytes() == scenario.with_name(name).read_bytes()

    table, summary = load_table(out), pd.read_csv(out / "summary.csv")
    assert table["stack"].tolist() == [200] * 20 + [500] * 20
    assert table["seed"].is_unique
    by_point = table.groupby("point")
    assert summary["mean_transitions"].tolist() == pytest.approx(by_point["transitions"].mean())
    titles = by_point["champion_kind"].apply(lambda kinds: (kinds == "caller").sum())
    assert summary["caller_champions"].tolist() == titles.tolist()
    same(load(out), run(scenario, seed=results.seed))


@pytest.mark.slow
def test_any_row_reopens_in_the_mesa_model_from_the_folder_alone(scenario, out, tmp_path):
    run(scenario, out=out)
    shutil.rmtree(scenario.parent)
    results = load(out.rename(tmp_path / "moved"))
    row, model = results.table.iloc[27], results.reopen(point=1, tournament=7)
    model.run_model()
    assert (model.seed, model.hands, model.champion.kind) == (
        row.seed,
        row.hands,
        row.champion_kind,
    )

    (tmp_path / "moved" / "files" / "1" / "mine.py").write_text("raise SystemExit", "utf-8")
    assert len(load_table(tmp_path / "moved")) == 40  # Loading runs no code.
    with pytest.raises(InputError, match="is not the file that the sweep was played with"):
        results.reopen()


@pytest.mark.slow
def test_the_same_run_again_plays_nothing_and_more_tournaments_add_the_missing(
    scenario, out, played
):
    first = run(scenario, out=out)
    same(run(scenario, {"HANDS-PER-LEVEL": "10", "description": "again"}, out=out), first)
    assert len(played) == 40
    more = run(scenario, {"tournaments": 35}, out=out)
    assert (len(set(played)), len(played)) == (70, 72)  # One of each point is played again.
    same(run(scenario, {"tournaments": 20}, out=out), first)
    same(load(out), more)
    same(more, run(scenario, {"tournaments": 35}, seed=first.seed, workers=1))
    assert pd.read_csv(out / "summary.csv")["tournaments"].tolist() == [35, 35]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"seed": 2}, "seed is 1 there, and 2 here"),
        ({"tilt": False}, "tilt is true there, and false here"),
        ({"sweep.stack": [200, 600]}, "stack is 500 there, and 600 here"),
        ({"sweep.stack": [200]}, "number of points"),
        ({"agents.random.free_fold": False}, "agents.random.free_fold is true there"),
        ("mine.py", "the file mine.py is not the same"),
        ("actions.py", "the file actions.py is not the same"),
    ],
)
def test_a_different_experiment_is_refused_and_the_folder_untouched(scenario, out, values, reason):
    run(scenario, seed=1, out=out)
    before = snapshot(out)
    if isinstance(values, str):
        with scenario.with_name(values).open("a", encoding="utf-8") as file:
            file.write("\nEDITED = True\n")
    with pytest.raises(InputError, match=f"different experiment .*{reason}"):
        run(scenario, None if isinstance(values, str) else values, out=out)
    assert snapshot(out) == before


@pytest.mark.slow
def test_a_folder_that_another_run_is_writing_is_refused(scenario, out):
    run(scenario, out=out)
    with filelock.FileLock(out / ".lock"):
        before = snapshot(out)
        with pytest.raises(InputError, match="Another run is writing"):
            run(scenario, {"tournaments": 30}, out=out)
        assert snapshot(out) == before


@pytest.mark.slow
def test_a_file_system_without_locks_takes_one_run_at_a_time(out, no_locks):
    def run_beside(done, total):
        if not done:
            left.append((out / ".lease").read_bytes())
            with pytest.raises(InputError, match="Another run is writing"):
                run(values, out=out)

    values, left = {"players": 4, "tournaments": 5, "seed": 1}, []
    same(run(values, out=out, progress=run_beside), run(values))
    (out / ".lease").write_bytes(left[0])  # as a killed run leaves it
    assert run(values, {"tournaments": 6}, out=out).tournaments == 6


def test_a_paused_run_stops_once_another_has_taken_its_folder(out, no_locks):
    def pause(done, total):
        if done and not after:
            (out / ".lease").unlink()  # as the other run does when it finds the lease lapsed
            run(values, {"tournaments": 9}, out=out, workers=1)
            after.update(contents())

    def contents():
        return {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}

    values, after = {"players": 4, "tournaments": 5, "seed": 1}, {}
    with pytest.raises(PokerlabError, match="Another run took over"):
        run(values, out=out, workers=1, progress=pause)
    assert contents() == after
    assert load(out).tournaments == 9


@pytest.fixture
def no_locks(monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK))

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)
    monkeypatch.setattr(locks, "_LEASE_SECONDS", 0.9)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("summary.csv", "mine", "no manifest.json"),
        ("manifest.json", '{"name": "a web app"}', "not a manifest of pokerlab's"),
        ("manifest.json", '{"format": 1, "se', "Cannot read"),
        ("manifest.json", '{"format": 2}', "Upgrade pokerlab"),
    ],
)
def test_other_peoples_files_are_never_overwritten(write, out, name, content, message):
    write(f"out/{name}", content)
    with pytest.raises(InputError, match=message):
        run("skill", out=out)
    assert snapshot(out) == {out / name: content.encode()}


@pytest.mark.slow
def test_a_damaged_part_is_named_and_only_its_rows_are_played_again(scenario, out, played, caplog):
    whole = run(scenario, seed=1, out=out).table
    part = next((out / "parts").iterdir())
    lost, content = len(pd.read_parquet(part)), bytearray(part.read_bytes())
    content[len(content) // 3] ^= 1
    part.write_bytes(content)
    with pytest.raises(InputError, match=f"{part.name} is damaged"):
        load(out)
    pd.testing.assert_frame_equal(run(scenario, out=out).table, whole)
    assert len(played) == 40 + lost + 2 < 80  # and a stored one of each point
    assert (out / "damaged" / part.name).read_bytes() == content


@pytest.mark.slow
def test_a_full_disk_gets_a_clear_message_and_keeps_what_was_written(scenario, out, played):
    def fill_the_disk(done, total):
        if done >= 15:
            full.setattr(os, "fsync", no_space)

    def no_space(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.MonkeyPatch.context() as full, pytest.raises(PokerlabError, match="No space left"):
        run(scenario, seed=1, out=out, workers=1, progress=fill_the_disk)
    assert load(out).tournaments == 20
    same(run(scenario, out=out), run(scenario, seed=1))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")
def test_ctrl_c_and_kill_lose_nothing_and_change_no_result(out):
    values = {"tournaments": 4000, "players": 2048, "stack": 2000}
    command = [sys.executable, "-m", "pokerlab.scenarios", "run", "tilt", "--out", str(out)]
    command += [part for name, value in values.items() for part in ("--set", f"{name}={value}")]
    command += ["--workers", "2"]
    # A shell makes its background jobs deaf to Ctrl-C, and their children would inherit that.
    options = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), "text": True}
    stored = 0
    for stop, status in ((signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130)):
        parts = len(list(out.glob("parts/*")))
        with subprocess.Popen(command, stderr=subprocess.PIPE, **options) as process:
            while len(list(out.glob("parts/*"))) == parts:
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.01)
            process.send_signal(stop)
            errors = process.communicate()[1]
        assert (process.returncode, "Traceback" in errors) == (status, False)
        before, stored = stored, load(out).tournaments
        assert before < stored < 4000
    assert "run the same command" in errors
    values["tournaments"] = stored + 100  # The rest is there so that no run ends by itself.
    resumed = run("tilt", values, out=out)
    same(resumed, run("tilt", values, seed=resumed.seed))


def test_python_objects_cannot_be_stored(out):
    with pytest.raises(InputError, match=r"Put it in a \.py file"):
        run({"reporters": {"n": lambda model: 1}}, out=out)


def test_reporters_may_return_numbers_text_bools_and_nothing(write, out):
    source = """
    def mixed(model): return None if model.seed % 2 else model.seed % 5
    def text(model): return None if model.seed % 3 else "=A1"
    def flag(model): return None if model.seed % 2 else True
    def players(model): return model.agents
    """
    path = write("mine.py", source)
    values = {"players": 2, "tournaments": 12, "seed": 1}
    values["reporters"] = [f"{path}:{name}" for name in ("mixed", "text", "flag")]
    results = run(values, out=out, workers=1)
    even = [seed for seed in results.table["seed"] if seed % 2 == 0]
    assert results.points[0].mean("mixed").value == sum(s % 5 for s in even) / len(even)
    assert results.points[0].mean("flag").value == 1
    assert set(results.table["text"].dropna()) == {"=A1"}
    pd.testing.assert_frame_equal(load(out).summary, results.summary)
    with pytest.raises(PokerlabError, match="The reporter players returned a"):
        run(values | {"reporters": f"{path}:players"}, workers=1)


def test_a_figure_draws_a_line_for_each_value_of_the_other_keys():
    sweep = {"tilt": [False, True], "population.rational": [0.1, 0.5, 0.9]}
    results = run("skill", {"players": 16, "tournaments": 30, "sweep": sweep}, seed=1)
    (axes,) = results.plot().axes
    calm, tilted, by_final_kind = axes.containers
    assert (calm.get_label(), tilted.get_label()) == ("tilt = False", "tilt = True")
    entered_as = results.table.groupby("point")["champion_starting_kind"]
    assert tilted[0].get_ydata().tolist() == [sum(k == "rational") / 30 for _, k in entered_as][3:]
    assert by_final_kind[0].get_ydata().tolist() == results.summary["rational_rate"][3:].tolist()
    assert results.plot("transitions", x="tilt").axes[0].get_ylabel() == "Mean of transitions"
