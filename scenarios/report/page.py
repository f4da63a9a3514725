"""Writes a report's files: each figure with its data, claims.json, and the page that holds all."""

import base64
import json
import re
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import matplotlib
from markupsafe import Markup, escape

from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.files.csv_files import csv_text
from pokerlab.scenarios.files.out_files import (
    FIGURE_SUFFIXES,
    OutputKind,
    check_output,
    starting_with,
)
from pokerlab.scenarios.report import evidence
from pokerlab.scenarios.report.exhibit import Exhibit
from pokerlab.scenarios.report.experiments import HOME
from pokerlab.scenarios.report.findings import Report
from pokerlab.scenarios.report.plan import PARTS
from pokerlab.scenarios.report.sections import humans
from pokerlab.scenarios.report.sections.contents import sections_of
from pokerlab.scenarios.report.simplest import SOURCE
from pokerlab.scenarios.report.verdicts import tally

# Without dates and random names inside them, one seed gives the same files byte for byte.
_UNDATED: dict[str, Any] = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}
_SAVING: dict[Any, Any] = {"svg.hashsalt": "pokerlab", "pdf.fonttype": 42}
_INTERVAL = re.compile(r"\[[^][]+, [^][]+]")
_PAGE = OutputKind("report", starting_with(rb"(?is)\s*<!doctype html>.*<title>Is poker skill"))
_CLAIMS = OutputKind("list of claims", lambda file: b'"rules_version"' in file.read_bytes())


class _Picture(NamedTuple):
    title: str
    caption: str
    address: str  # the image itself, as a data URL
    inches: float


def prepare(folder: Path) -> None:
    """Makes the report's folders, unless the report could replace files that are no report's."""
    folder.mkdir(parents=True, exist_ok=True)
    check_output(folder / "report.html", _PAGE)
    has_report = check_output(folder / "claims.json", _CLAIMS).exists()
    for place in (folder / "figures", folder / "data"):
        if not has_report and any(place.glob("[!.]*")):
            raise InputError(
                f"{place} has files that are no report's, so it was left untouched. "
                "Choose another folder."
            )
        place.mkdir(exist_ok=True)


def write(report: Report, exhibits: Iterable[Exhibit]) -> None:
    """Writes all the report's files into its folder."""
    record = report.as_json()
    # This comes first, since it marks the folder as a report's.
    _write(report.folder / "claims.json", json.dumps(record, indent=2) + "\n")
    pictures = {exhibit.name: _save(exhibit, report) for exhibit in exhibits}
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"as": format, "tally": tally, "small_intervals": _small_intervals}
    curves = {cell: curve for cell, curve in report.evidence.curves.items() if curve.points}
    page = templates.get_template("report.html").render(
        report=report,
        plan=report.plan,
        record=record,
        pictures=pictures,
        command=_command(report),
        javarone=[claim for claim in report.claims if claim.source != SOURCE],
        discrete=[claim for claim in report.claims if claim.source == SOURCE],
        meeting=[
            point.champion.low <= band.high and band.low <= point.champion.high
            for curve in curves.values()
            for density, point in curve.points.items()
            if (band := curve.predicted[density])
        ],
        disagreeing=[cell for cell, curve in curves.items() if not curve.agrees],
        evidence=evidence,
        humans=humans,
        home=HOME,
        sections=sections_of(report.plan),
    )
    _write(report.page, page)


def _small_intervals(text: str) -> Markup:
    """Escapes a sentence, and sets its intervals in small print so that it is easier to read."""
    return Markup(_INTERVAL.sub(r'<small class="interval">\g<0></small>', str(escape(text))))


def _save(exhibit: Exhibit, report: Report) -> _Picture:
    stem = report.folder / "figures" / exhibit.name
    with matplotlib.rc_context(_SAVING):
        for suffix in FIGURE_SUFFIXES:
            exhibit.figure.savefig(stem.with_suffix(suffix), dpi=200, metadata=_UNDATED.get(suffix))
            exhibit.figure.set_layout_engine("none")  # Laid out once, and alike in every format
    is_simulated = exhibit.name in (*PARTS, "humans")
    data = exhibit.data.assign(seed=str(report.seed)) if is_simulated else exhibit.data
    _write(report.folder / "data" / f"{exhibit.name}.csv", csv_text(data))
    image = base64.b64encode(stem.with_suffix(".svg").read_bytes()).decode()
    address = f"data:image/svg+xml;base64,{image}"
    return _Picture(exhibit.title, exhibit.caption, address, exhibit.figure.get_figwidth())


def _write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", errors="replace", newline="\n")


def _command(report: Report) -> str:
    """Returns the command that makes this report again."""
    plan = report.plan
    words = ["pokerlab", "reproduce", *["--full"] * plan.full]
    words += ["--only", ",".join(plan.parts)] * (plan.parts != PARTS)
    for name, value in (report.reading | plan.sizes).items():
        words += ["--set", f"{name}={value}"]
    return shlex.join([*words, "--seed", str(report.seed)])
