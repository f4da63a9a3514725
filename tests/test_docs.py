"""Runs the examples in the docs, and holds the reference pages to the code.

Each page runs in a scratch folder, from the top. A block with a title is saved as that file, and
the other Python blocks are run. In a console block each `$` line is run, and each other line must
be in its output, with `...` for anything. An `sh` block, for servers and long runs, is not run.
"""

import importlib
import re
import shlex
from pathlib import Path
from pkgutil import resolve_name

import pytest
import typer

from pokerlab.abm import holdem, simplest
from pokerlab.abm.models.registry import MODELS, runs_of
from pokerlab.scenarios import run
from pokerlab.scenarios.cli.main import app
from pokerlab.scenarios.experiment.scenario import ExperimentSetup

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.M | re.S)
PACKAGES = ["abm", "abm.holdem", "abm.simplest", "agents"]
PACKAGES += ["scenarios", "scenarios.figures", "scenarios.hands"]
SECTIONS = {  # of each model, in the pages on keys and on results
    "tournament": "A tournament",
    "season": "A season",
    "evolution": "Evolution",
    "cash": "Tables",
    "multi_table": "Tables",
}


def text_of(page):
    return (ROOT / "docs" / page).read_text("utf-8")


def has_examples(page):
    return any(kind in ("python", "console") for kind, _, _ in BLOCK.findall(text_of(page)))


@pytest.mark.slow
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


def table_rows(page, heading=None):
    """The cells of each row, on the page or in one section of it."""
    text = text_of(page)
    text = text.split(f"\n## {heading}\n")[1].split("\n## ")[0] if heading else text
    return [line.split(" | ") for line in re.findall(r"^\| (.*)", text, re.M)]


def rows_under(page, heading=None):
    """Each cell as the words that it has in backticks."""
    return [
        [re.findall(r"[\w-]+", " ".join(re.findall(r"`(.+?)`", cell))) for cell in row]
        for row in table_rows(page, heading)
    ]


def defined(page, heading=None):
    """The names that have a row: those that begin one, and not those that it mentions."""
    firsts = [row[0] for row in table_rows(page, heading)]
    return {name for cell in firsts for name in re.findall(r"`([\w-]+)[^`]*`", cell)}


@pytest.mark.parametrize("package", PACKAGES)
def test_every_public_name_exists_and_has_its_row_in_the_reference(package):
    module = importlib.import_module(f"pokerlab.{package}")
    assert all(getattr(module, name) is not None for name in module.__all__)
    assert set(module.__all__) - defined("reference/api.md", f"`pokerlab.{package}`") == set()


def keys_of(model):
    return set(runs_of(model).setup_class.model_fields)


def test_every_key_has_its_row_in_the_reference_and_every_row_is_a_key():
    settings = (ExperimentSetup, holdem.Holdem, simplest.Simplest)
    keys = set().union(*(each.model_fields for each in settings), *map(keys_of, MODELS))
    assert keys == defined("reference/keys.md")


@pytest.mark.parametrize("model", [model for model in MODELS if model != "tournament"])
def test_the_keys_that_a_model_adds_are_in_its_own_section(model):
    added = keys_of(model) - keys_of("tournament")
    assert added - defined("reference/keys.md", SECTIONS[model]) == set()


def test_every_command_has_its_row_and_each_option_is_there_or_among_the_shared_ones():
    def commands(group, path=()):
        for name, inner in group.commands.items():
            is_group = hasattr(inner, "commands")
            yield from commands(inner, (name,)) if is_group else [([*path, name], inner)]

    rows = rows_under("reference/commands.md")
    shared = rows_under("reference/commands.md", "Shared options")
    for words, command in commands(typer.main.get_command(app)):
        own = next(row[0] for row in rows if row[0][: len(words)] == words)
        documented = {*own, *(name for row in shared if words[-1] in row[1] for name in row[0])}
        options = {name for each in command.params for name in each.opts if name[:2] == "--"}
        assert options - documented - {"--json"} == set(), words


@pytest.mark.parametrize("name", MODELS)
def test_every_column_of_a_model_is_in_its_own_table_of_the_reference(name):
    model = resolve_name(runs_of(name).model)(players=2, rng=1)
    model.step()
    collector, page = model.datacollector, "reference/results.md"
    by_kind = r"^(rational|random|set:.*)(?=_)"
    columns = {re.sub(by_kind, "KIND", each) for each in collector.get_model_vars_dataframe()}
    documented = defined(page, SECTIONS[name]) | {"bet_3"}
    if name not in ("tournament", "evolution"):  # The others share these with a tournament.
        documented |= {"seed", "alive", "hands", "transitions", "KIND_share", "finished"}
    assert columns - documented == set()
    for table in collector._makers:
        is_shared = (name, table) == ("season", "matches")
        sections = [SECTIONS[name], *(["A tournament"] if is_shared else [])]
        cells = [[r[1] for r in rows_under(page, s) if r[0] == [table]][-1] for s in sections]
        assert set(collector.get_table_dataframe(table)).difference(*cells) == set(), table


def test_every_column_of_a_sweep_is_in_the_reference():
    swept = run("skill", {"players": 2, "tournaments": 1}).table
    assert set(swept) - defined("reference/results.md", "A sweep") == set()


def test_no_two_classes_have_one_name():
    """But for what each game has one of."""
    sources = [p for f in ("abm", "scenarios", "dashboards") for p in (ROOT / f).rglob("*.py")]
    names = [
        n for p in sources for n in re.findall(r"^class ([A-Z]\w*)", p.read_text("utf-8"), re.M)
    ]
    assert {name for name in names if names.count(name) > 1} == {"Rules", "Spot"}
