"""`pokerlab solve holdem`"""

from typing import Annotated, Any

from pokerlab.scenarios.cli import options, output
from pokerlab.scenarios.files.out_files import OutputKind, check_output, with_arrays, writing


def holdem(
    make: Annotated[Any, options.value("FILE.npz", "Where to write them. It takes minutes.")],
) -> None:
    """Work out the charts of hold'em's nash anew."""
    import numpy as np

    from pokerlab.abm.holdem.theory.nash_charts import FORMAT, NASH_DEPTHS, solve_charts
    from pokerlab.scenarios.parallel.progress import progress_bar

    file = check_output(make, OutputKind("file of charts", with_arrays("format", "charts")))
    with progress_bar("Depths") as progress:
        charts = solve_charts(progress)
    with writing(file), file.open("wb") as out:
        np.savez_compressed(out, format=FORMAT, charts=charts)
    output.say(f"Wrote the charts for {NASH_DEPTHS} depths to {file}.")
