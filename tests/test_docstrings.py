"""Runs the examples in the source's docstrings, and holds each public name to having one."""

import ast
import doctest
import importlib
import inspect
import re
from dataclasses import is_dataclass
from pathlib import Path

import pytest

from pokerlab import abm, agents, scenarios
from pokerlab.scenarios import figures, hands

ROOT = Path(abm.__file__).parents[1]
SOURCES = [
    path.relative_to(ROOT)
    for folder in ("abm", "agents", "scenarios", "dashboards")
    for path in sorted((ROOT / folder).rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]
API = (ROOT / "docs/reference/api.md").read_text("utf-8")
PUBLIC = {
    f"{package.__name__}.{name}": value
    for package in (abm, abm.holdem, abm.simplest, agents, scenarios, figures, hands)
    for name in dir(package)
    if callable(value := getattr(package, name))
}
METHODS = {
    method.__qualname__: method
    for value in PUBLIC.values()
    if inspect.isclass(value)
    for name, method in inspect.getmembers(value, inspect.isroutine)
    if f"`{name}(" in API and str(getattr(method, "__module__", "")).startswith("pokerlab")
    if "." in method.__qualname__  # A built-in game's rules are explained once, on `Game`.
}


def arguments_of(value):
    """A record has fields and no arguments, and only pokerlab makes a `Results`."""
    if not inspect.isclass(value):
        functions = getattr(value, "strategies", [value])  # an agent has one for each game
    elif "__init__" not in vars(value) or is_dataclass(value) or value.__name__ == "Results":
        functions = []
    else:
        functions = [value if hasattr(value, "model_fields") else value.__init__]
    names = {name for function in functions for name in inspect.signature(function).parameters}
    return names - {"self"} - ({"values"} if hasattr(value, "model_fields") else set())


def test_each_public_function_and_class_has_an_example():
    assert {"pokerlab.scenarios.duel", "pokerlab.agents.nash"} < PUBLIC.keys()
    assert [name for name, value in PUBLIC.items() if ">>> " not in (value.__doc__ or "")] == []


def test_each_argument_of_a_public_name_is_explained():
    assert "Season.reopen" in METHODS
    unexplained = [
        f"{name}({argument})"
        for name, value in (PUBLIC | METHODS).items()
        for argument in sorted(arguments_of(value))
        if not re.search(rf"`{argument}`|^ +\**{argument}: ", inspect.getdoc(value) or "", re.M)
    ]
    assert not unexplained, ", ".join(unexplained)


@pytest.mark.parametrize("source", SOURCES, ids=Path.as_posix)
def test_the_examples_print_what_they_show(source, tmp_path, monkeypatch):
    """It reads the source, since doctest's own finder misses what a decorator has wrapped."""
    monkeypatch.chdir(tmp_path)
    name = ".".join(["pokerlab", *source.with_suffix("").parts]).removesuffix(".__init__")
    names = vars(importlib.import_module(name))
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    runner, report = doctest.DocTestRunner(verbose=False, optionflags=flags), []
    for node in ast.walk(ast.parse((ROOT / source).read_text("utf-8"))):
        match node:
            case ast.Expr(value=ast.Constant(value=str(text)), lineno=line):
                test = doctest.DocTestParser().get_doctest(text, names, name, str(source), line - 1)
                runner.run(test, out=report.append)
    assert runner.tries
    assert not runner.failures, "".join(report)
