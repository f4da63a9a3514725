"""An output replaces only an earlier output of its own kind, and never an input."""

import shutil
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from pokerlab.abm import InputError
from pokerlab.abm.kinds.trained import load_trained
from pokerlab.scenarios import coach
from pokerlab.scenarios.files.out_files import FIGURE_SUFFIXES, check_figure

TRAINED = Path(__file__).parents[2] / "release" / "trained_1"
RESULTS = "winner,loser\nAnn,Bo\nBo,Cy\nCy,Ann\n"
QUICK = {"game": "simplest", "hands": 200, "matches": 20, "seed": 1, "workers": 1}


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("duel rational random --phh", "agents.py"),
        ("duel rational random --phh", "real.phhs"),
        ("equity --make", "agents.py"),
        ("equity --make", "mine.npz"),
        ("solve holdem --make", "mine.npz"),
        ("coach rational --save", "mine.npz"),
        ("coach rational --figure", "paper.pdf"),
        ("league rational random --figure", "photo.png"),
        ("run skill --figure", "drawing.svg"),
        ("solve push-fold --depth 5 --figure", "photo.png"),
        ("skill club.csv --figure", "paper.pdf"),
        ("skill club.csv --ratings", "another_club.csv"),
        ("reproduce --out .", "report.html"),
        ("reproduce --out .", "claims.json"),
        ("reproduce --out .", "data/figure3.csv"),
    ],
)
def test_a_file_of_another_kind_is_left_untouched(pokerlab, write, command, name):
    write("club.csv", RESULTS)
    mine = write(name, RESULTS)
    assert "left untouched" in pokerlab.error(*command.split(), *[name] * ("--out" not in command))
    assert mine.read_text("utf-8") == RESULTS


@pytest.mark.parametrize(
    "command",
    [
        "skill club.csv --ratings out.csv",
        "duel rational random --matches 1 --stack 40 --phh out.phhs",
        "duel rational random --matches 1 --stack 40 --phh out.phh",
    ],
)
def test_a_command_replaces_its_own_earlier_output(pokerlab, write, command):
    write("club.csv", RESULTS)
    pokerlab.text(*command.split())
    out = Path(command.split()[-1])
    out.write_bytes(out.read_bytes() + b"earlier")
    pokerlab.text(*command.split())
    assert b"earlier" not in out.read_bytes()


@pytest.mark.parametrize("suffix", FIGURE_SUFFIXES)
def test_an_earlier_figure_may_be_replaced(suffix, tmp_path):
    Figure((1, 1)).savefig(file := tmp_path / f"figure{suffix}")
    assert check_figure(file) == file


def test_a_training_and_a_reply_never_replace_each_other_nor_a_reply_its_input(pokerlab, tmp_path):
    shutil.copytree(TRAINED, tmp_path, dirs_exist_ok=True)
    training = load_trained("veteran.npz")
    reply = coach("simplest_reply.npz", **QUICK).reply
    for save, name, cause in [
        (reply.save, "veteran.npz", "is no best reply"),
        (reply.agent.save, "veteran.npz", "is no best reply"),
        (reply.save, "simplest_reply.npz", "is also an input"),
        (training.save, "holdem_reply.npz", "is no trained player"),
    ]:
        with pytest.raises(InputError, match=cause):
            save(name)
    for name in ("veteran.npz", "holdem_reply.npz"):
        assert "is also an input" in pokerlab.error("coach", f"./{name}:true", "--save", name)
    for name in ("veteran.npz", "simplest_reply.npz", "holdem_reply.npz"):
        assert Path(name).read_bytes() == (TRAINED / name).read_bytes()

    reply.save("holdem_reply.npz")
    training.save("bookkeeper.npz")
    assert load_trained("holdem_reply.npz").parameters == reply.agent.parameters
    assert load_trained("bookkeeper.npz").matches == training.matches
