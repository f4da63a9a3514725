"""`pokerlab skill FOLDER`"""

import math
from typing import TYPE_CHECKING

from pokerlab.scenarios.cli import output

if TYPE_CHECKING:
    from pokerlab.scenarios.experiment.indexes import MeasuredCurve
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
                "skill_index_by_final_kind": curve.skill_index_by_final_kind.value,
                "interval_by_final_kind": curve.skill_index_by_final_kind.interval,
            }
            for curve in curves
        ]
        output.print_json(
            {"scenario": results.scenario.name, "seed": results.seed, "curves": entries}
        )
        return results

    swept = list(curves[0].cell)
    rows = [[*each.cell.values(), each.kind, *_figures(each)] for each in curves]
    planned = "" if results.is_done.all() else f" of {results.is_done.size:,}"
    runs = f"{results.tournaments:,}{planned} tournaments"
    output.say(f"{results.scenario.name}: {runs}, seed {results.seed}", "bold")
    headers = [*swept, "kind", "skill index [95% interval]", "grid error", "by final kind"]
    if not any(point.counts_differ for point in results.points):
        headers, rows = headers[:-1], [row[:-1] for row in rows]
    output.table(headers, rows, left=len(swept) + 1)
    output.say(
        "\nThe index is 0 for pure luck, and 1 for pure skill. Each side of its interval includes "
        "about the grid error, which only more densities make smaller."
    )
    return results


def _figures(curve: "MeasuredCurve") -> tuple[str, str, str]:
    if not curve.tournaments:
        return "not played yet", "", ""
    final = f"{curve.skill_index_by_final_kind:z.3f}"
    if math.isnan(curve.skill_index.value):
        return "not stored", "", final
    return f"{curve.skill_index:z.3f}", f"{curve.grid_error:.3f}", final
