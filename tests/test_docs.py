"""Runs the examples in the docs, and holds the reference pages to the code.

Each page runs in a scratch folder, from the top. A block with a title is saved as that file, and
the other Python blocks are run. In a console block each `$` line is run, and each other line must
be in its output, with `...` for anything. An `sh` block, for servers and long runs, is not run.
"""

import importlib
import re
import shlex
from pathlib import Path

import pytest
import typer

from pokerlab.abm import Tournament, holdem, simplest
from pokerlab.abm.setups import TournamentSetup
from pokerlab.scenarios import run
from pokerlab.scenarios.cli.main import app
from pokerlab.scenarios.experiment.scenario import Plan

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.M | re.S)
PACKAGES = ["abm", "abm.holdem", "abm.simplest", "agents", "scenarios", "scenarios.figures"]


def text_of(page):
    return (ROOT / "docs" / page).read_text("utf-8")


def has_examples(page):
    return any(kind in ("python", "console") for kind, _, _ in BLOCK.findall(text_of(page)))


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run_and_print_what_the_page_shows(page, pokerlab, write):
    namespace = {"__name__": "__main__"}
    for language, title, body in BLOCK.findall(text_of(page)):
        if title:
            write(title, body)
        elif language == "python":
            exec(compile(body, str(page), "exec"), namespace)
        elif language == "console":
            for line in filter(str.strip, body.splitlines()):
                if line.startswith("$ "):
                    program, *arguments = shlex.split(line[2:], comments=True)
                    assert program == "pokerlab"
                    printed = " ".join(pokerlab.text(*arguments).split())
                else:
                    parts = [re.escape(" ".join(part.split())) for part in line.split("...")]
                    assert re.search(".*".join(parts), printed), f"{line!r} is not in {printed!r}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", text_of(path), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


def test_the_readme_lists_every_page():
    listed = text_of(ROOT / "README.md")
    assert [page for page in PAGES[1:] if page.relative_to(ROOT).as_posix() not in listed] == []


def missing_from(page, names):
    code = " ".join(re.findall(r"`(.+?)`", text_of(page)))
    return [name for name in names if not re.search(rf"(?<![\w-]){re.escape(name)}\b", code)]


@pytest.mark.parametrize("package", PACKAGES)
def test_every_public_name_exists_and_is_in_the_reference(package):
    module = importlib.import_module(f"pokerlab.{package}")
    assert all(getattr(module, name) is not None for name in module.__all__)
    assert missing_from("reference/api.md", module.__all__) == []


def test_every_key_is_in_the_reference():
    settings = (Plan, TournamentSetup, holdem.Holdem, simplest.Simplest)
    assert missing_from("reference/keys.md", [n for s in settings for n in s.model_fields]) == []


def test_every_command_and_option_is_in_the_reference():
    def words(command):
        yield from (name for each in command.params for name in each.opts if name[:2] == "--")
        for name, inner in getattr(command, "commands", {}).items():
            yield name
            yield from words(inner)

    assert missing_from("reference/commands.md", words(typer.main.get_command(app))) == []


def test_every_column_is_in_the_reference():
    model = Tournament(players=2, rng=1)
    model.run_model()
    tables = [model.datacollector.get_model_vars_dataframe()]
    tables += map(model.datacollector.get_table_dataframe, ("players", "matches", "transitions"))
    tables.append(run("skill", {"players": 2, "tournaments": 1}).table)
    assert missing_from("reference/results.md", [name for t in tables for name in t]) == []
