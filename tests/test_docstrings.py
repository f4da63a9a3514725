"""Runs the examples in the source's docstrings, each module's in a scratch folder."""

import ast
import doctest
import importlib
from pathlib import Path

import pytest

import pokerlab.abm

ROOT = Path(pokerlab.abm.__file__).parents[1]
SOURCES = [
    path.relative_to(ROOT)
    for folder in ("abm", "agents", "scenarios", "dashboards")
    for path in sorted((ROOT / folder).rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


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
