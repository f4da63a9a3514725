import json
import subprocess
import sys
import textwrap

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


# What takes longest comes first, so that no worker is left with it at the end.
LONGEST = ["server", "test_report.py", "test_docs.py", "test_user_code.py"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keeps a file's tests on one worker, which then compiles their agents and builds their
    fixtures once. So too for all that use the dashboard's server."""

    def group(item):
        return "server" if "chromium" in item.fixturenames else item.path.name

    for item in items:
        item.add_marker(pytest.mark.xdist_group(group(item)))
    items.sort(key=lambda item: [*LONGEST, group(item)].index(group(item)))


@pytest.fixture
def write(tmp_path):
    """Writes a user's file, and returns its path."""

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


class Command:
    """The `pokerlab` command, run in this process from a scratch folder."""

    def __init__(self, capsys, monkeypatch):
        self._capsys, self._monkeypatch = capsys, monkeypatch

    def __call__(self, *arguments):
        from pokerlab.scenarios.cli.main import main

        self._monkeypatch.setattr(sys, "argv", ["pokerlab", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = self._capsys.readouterr()
        return subprocess.CompletedProcess(arguments, stopped.value.code or 0, out, err)

    def text(self, *arguments):
        result = self(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def json(self, *arguments):
        return json.loads(self.text(*arguments, "--json"))

    def error(self, *arguments):
        """The message of a command that must refuse its input."""
        result = self(*arguments)
        assert (result.returncode, result.stdout) == (2, "")
        assert result.stderr.count("Error") >= 1
        return result.stderr


@pytest.fixture
def pokerlab(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return Command(capsys, monkeypatch)


@pytest.fixture
def undrawn(monkeypatch):
    """Leaves the figures' files empty, since to draw them takes longer than a small report."""
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda self, path, **_: path.touch())
