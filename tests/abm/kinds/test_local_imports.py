"""An import inside a function finds the module beside the file."""

import shutil
import sys
import types

import pytest

from pokerlab.abm.kinds import files
from pokerlab.scenarios import load, run

LATE = """
def answer(model=None):
    from util import ok
    return ok()
"""


def test_each_folder_has_its_own_module_and_an_edit_takes_effect(write):
    def answer(name):
        return files.load(paths[name]).module.answer()

    paths = {name: write(f"{name}/mine.py", LATE) for name in "ab"}
    for name in "ab":
        write(f"{name}/util.py", f"def ok(): return {name!r}")
    assert list(map(answer, "abab")) == list("abab")
    write("a/util.py", "def ok(): return 'c'")
    assert list(map(answer, "ab")) == list("cb")


def test_a_package_may_import_late_and_in_a_circle_and_runs_once_when_it_is_needed(write, capsys):
    write("util/__init__.py", "print('ran')\ndef ok():\n    from .deep import two\n    return two")
    write("util/deep.py", "import util, bare.one\ntwo = 2 * bare.one.one")
    write("bare/one.py", "one = 1")
    module = files.load(write("mine.py", LATE)).module
    assert capsys.readouterr().out == ""
    assert (module.answer(), module.answer(), capsys.readouterr().out) == (2, 2, "ran\n")


def test_a_local_module_hides_no_installed_module_and_no_scripts_own(write, monkeypatch):
    scripts = types.ModuleType("util")
    monkeypatch.setitem(sys.modules, "util", scripts)
    for name in ("colorsys", "treys"):
        write(f"{name}.py", "raise SystemExit")
    write("util.py", "def ok():\n    import colorsys, treys\n    return 1")
    assert files.load(write("mine.py", LATE)).module.answer() == 1
    assert sys.modules["util"] is scripts


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_it_works_on_workers_and_in_a_folders_copy(workers, write, tmp_path):
    write("study/util.py", "with open(__file__) as file: pass\ndef ok(): return 7")
    path = write("study/mine.py", LATE)
    files.load(path).module.answer()
    values = {"players": 2, "tournaments": 2, "reporters": f"{path}:answer"}
    assert run(values, out=tmp_path / "out", workers=workers).table["answer"].tolist() == [7, 7]
    shutil.rmtree(path.parent)
    model = load(tmp_path / "out").reopen()
    model.run_model()
    assert model.datacollector.model_vars["answer"] == [7]
