"""`pokerlab run`"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from pokerlab.scenarios.cli import options, output

if TYPE_CHECKING:
    from pokerlab.scenarios.experiment.point_result import PointResult
    from pokerlab.scenarios.experiment.results import Results

_ENTERED, _FINAL = " champion", " by final kind"  # how the names of a kind's figures end
_WIN_RATE = "_adjusted_bb_per_100"


def run(
    scenario: Annotated[str, Argument(metavar="SCENARIO", help="A built-in name or a TOML file.")],
    sets: options.Assignments = None,
    seed: options.SeedText = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Keep the results here. Run again to resume.")
    ] = None,
    figure: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the results as PNG, SVG or PDF.")
    ] = None,
    workers: options.Workers = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Play on the Dask cluster at this address.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Play a scenario's tournaments."""
    from pokerlab.scenarios.experiment.keys import assignments
    from pokerlab.scenarios.experiment.results import LACKS_STARTING_KINDS
    from pokerlab.scenarios.experiment.sweeps import Sweep
    from pokerlab.scenarios.files.out_files import check_figure
    from pokerlab.scenarios.parallel.progress import progress_bar

    sweep = Sweep.of(scenario, assignments(sets or []), seed)
    options.note_idle_tilt([point.settings for point in sweep.scenario.points])
    if figure and not (figure.parent == out and not out.exists()):  # The run will make that folder.
        figure = check_figure(figure)
    try:
        with progress_bar(f"{sweep.results.runs.noun.capitalize()}s") as bar:
            results = sweep.run(
                out=out, workers=workers, scheduler=scheduler, progress=bar, keep_rows=False
            )
    except KeyboardInterrupt:
        kept = f" What had finished is in {out}: run the same command to go on." if out else ""
        output.note(f"Stopped.{kept}")
        raise
    if results.lacks_starting_kinds:
        output.note(LACKS_STARTING_KINDS)
    if as_json:
        output.print_json(_as_json(results))
    else:
        _show(results)
    if out:
        output.note(f"The results are in {out}.")
    if figure:
        output.save_figure(results.plot(), check_figure(figure))


def _as_json(results: "Results") -> dict[str, Any]:
    from pokerlab.scenarios.experiment.keys import flattened, typed

    def entry(point: "PointResult") -> dict[str, Any]:
        means, entered = point.means, point.champions_by_starting_kind
        return {
            "parameters": point.settings | shares | point.parameters,
            "tournaments": point.tournaments,
            "champions": point.champions,
            "champion_intervals": {k: point.champion_rate(k).interval for k in point.champions},
            "champions_by_starting_kind": entered,
            "champion_intervals_by_starting_kind": entered
            and {kind: point.champion_rate_by_starting_kind(kind).interval for kind in entered},
            "mean_transitions": means["transitions"].value if "transitions" in means else None,
            "means": {name: mean.value for name, mean in means.items()},
            "mean_intervals": {name: mean.interval for name, mean in means.items()},
        }

    population = flattened({"population": results.scenario.values.get("population", {})})
    shares = {name: typed(str(share)) for name, share in population.items()}
    points = list(map(entry, results.points))
    return {"scenario": results.scenario.name, "seed": results.seed, "points": points}


def _show(results: "Results") -> None:
    scenario, points = results.scenario, results.points
    noun = results.runs.noun + "s" * (scenario.tournaments > 1)
    runs = f"{scenario.tournaments:,} {noun}"
    where = f" at each of {len(points):,} points" if len(points) > 1 else ""
    output.say(f"{scenario.name}: {runs}{where}, seed {results.seed}", "bold")

    differ = any(point.counts_differ for point in points)
    figures = [_figures(point, results.runs.tallies, differ) for point in points]
    names = list(dict.fromkeys(name for each in figures for name in each))
    if not any(point.total("transitions") for point in points) and "mean transitions" in names:
        names.remove("mean transitions")
    if swept := list(results.cells[0]):
        kept = (*results.runs.headlines, *(f"mean {name}" for name in scenario.reporters or ()))
        names, everything = [name for name in names if name.endswith(kept)], names
        if all(len(point.champions) == 2 for point in points):  # One kind's odds give the other's.
            kinds = {next(iter(point.champions)) for point in points}
            firsts = {kind + end for kind in kinds for end in (_ENTERED, _FINAL)}
            names = [name for name in names if name in firsts or name.startswith("mean ")]
        rows = [
            [*map(_short, cell.values()), *(each.get(name, "") for name in names)]
            for cell, each in zip(results.cells, figures, strict=True)
        ]
        headers = names
        if names and all(name.endswith(_WIN_RATE) for name in names):
            output.say("Big blinds won in 100 hands, with all-ins shared by their chances")
            headers = [name.removeprefix("mean ").removesuffix(_WIN_RATE) for name in names]
        output.table([*swept, *headers], rows, left=len(swept))
        output.say("\nIn brackets: 95% intervals.")
        if names != everything and not points[0].champions:
            output.say("--json and --out give the other columns too.")
    else:
        _show_point({name: figures[0][name] for name in names})
    if differ:
        output.say(
            "A champion counts as the kind that it entered as. By final kind it counts as what it "
            "had become, as in Javarone's paper."
        )
    if points[0].champions:
        _show_totals(results)
    else:
        output.say("These are at the last step. `pokerlab dashboard` shows a run step by step.")


def _show_point(figures: dict[str, str]) -> None:
    """Prints the figures of a run without a sweep. Those of a cash game's kinds come first."""
    ends = "_share", _WIN_RATE, "_bb_per_100"
    if kinds := [name.removesuffix(_WIN_RATE) for name in figures if name.endswith(_WIN_RATE)]:
        rows = [
            [kind.removeprefix("mean "), *(figures.pop(kind + end, "") for end in ends)]
            for kind in kinds
        ]
        output.table(["kind", "share", "big blinds per 100", "with the all-ins' luck"], rows)
        output.say()
    header = "[95% interval]" if any("[" in text for text in figures.values()) else ""
    rows = [[name.replace("mean mean_", "mean "), text] for name, text in figures.items()]
    output.table(["", header], rows)
    output.say()


def _short(value: object) -> object:
    """Rounds a float to six digits for the terminal. The files and the JSON keep them all."""
    return float(f"{value:.6g}") if isinstance(value, float) and value % 1 else value


def _figures(point: "PointResult", tallies: Sequence[str], by_final_kind: bool) -> dict[str, str]:
    heads = dict(point.settings.get("head_counts", []))
    figures = {
        kind + _ENTERED: f"{point.champion_rate_by_starting_kind(kind):.1%}"
        for kind in point.champions_by_starting_kind or ()
        if heads[kind] or len(heads) <= 2
    }
    for kind, titles in point.champions.items() if by_final_kind else ():
        if titles or heads[kind] or len(heads) <= 2:
            figures[kind + _FINAL] = f"{point.champion_rate(kind):.1%}"
    for name, mean in point.means.items():
        if name not in tallies:
            is_coarse = abs(mean.value) >= 100 or name.endswith("_bb_per_100")
            shown = mean.value if name.endswith("_share") and mean.low == mean.high else mean
            figures[f"mean {name}"] = format(shown, "z,.1f" if is_coarse else ".4g")
    return figures


def _show_totals(results: "Results") -> None:
    names = "hands", "hand_limit_matches", "coin_matches"
    hands, stopped, coins = (int(sum(p.total(name) for p in results.points)) for name in names)
    if len(results.points) == 1:
        heads = results.points[0].settings["head_counts"]
        field = ", ".join(f"{count:,} {kind}" for kind, count in heads if count)
        output.say(f"The field: {field}.")
    tossed = f", and {coins:,} matches between two of one kind were coin tosses" if coins else ""
    output.say(f"{hands:,} hands were played{tossed}.")
    output.say_stopped(stopped)
    if placed := int(sum(point.total("reached_hand_limit") for point in results.points)):
        output.say(f"{placed:,} of the tournaments reached the hand limit, and were won on chips.")
