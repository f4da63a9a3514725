"""`pokerlab skill FOLDER`"""

from typing import TYPE_CHECKING

from pokerlab.scenarios.cli import output

if TYPE_CHECKING:
    from pokerlab.scenarios.experiment.results import Results


def measure(folder: str, as_json: bool) -> "Results":
    from pokerlab.scenarios.experiment.indexes import measured_curves
    from pokerlab.scenarios.experiment.results import load

    results = load(folder)
    curves = measured_curves(results.points, results.cells)
    if as_json:
        entries = [
            {
                "parameters": curve.cell,
                "kind": curve.kind,
                "densities": curve.densities,
                "tournaments": curve.tournaments,
                "skill_index": curve.skill_index.value,
                "interval": curve.skill_index.interval,
                "grid_error": curve.grid_error,
            }
            for curve in curves
        ]
        output.print_json(
            {"scenario": results.scenario.name, "seed": results.seed, "curves": entries}
        )
        return results

    swept = list(curves[0].cell)
    rows = [
        [*each.cell.values(), each.kind, f"{each.skill_index:z.3f}", f"{each.grid_error:.3f}"]
        if each.tournaments
        else [*each.cell.values(), each.kind, "not played yet", ""]
        for each in curves
    ]
    planned = "" if results.is_done.all() else f" of {results.is_done.size:,}"
    runs = f"{results.tournaments:,}{planned} tournaments"
    output.say(f"{results.scenario.name}: {runs}, seed {results.seed}", "bold")
    headers = [*swept, "kind", "skill index [95% interval]", "grid error"]
    output.table(headers, rows, left=len(swept) + 1)
    output.say(
        "\nThe index is 0 for pure luck, and 1 for pure skill. Each side of its interval includes "
        "about the grid error, which only more densities make smaller."
    )
    return results
