"""`pokerlab solve push-fold`"""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

from rich.text import Text

from pokerlab.scenarios.cli import options, output
from pokerlab.scenarios.files.out_files import check_figure

if TYPE_CHECKING:
    from pokerlab.abm.holdem import PushFold


def push_fold(
    depth: Annotated[Any, options.value("BIG_BLINDS", "The effective stack, at most 10000.")],
    small_blind: Annotated[Any, options.value("SHARE", "As a share of the big blind (0.5).")] = 0.5,
    figure: Annotated[Any, options.value("FILE", "Save the charts: .png, .svg or .pdf.")] = None,
    as_json: options.Json = False,
) -> None:
    """The equilibrium of hold'em when the button may only go all-in or fold."""
    from pokerlab.abm.holdem import solve_push_fold

    file = None if figure is None else check_figure(figure)
    solution = solve_push_fold(depth, small_blind)
    if as_json:
        output.print_json(asdict(solution))
    else:
        _show(solution)
    if file:
        from pokerlab.scenarios.figures.holdem import push_fold_charts

        output.save_figure(push_fold_charts(solution), file)


def _show(solution: "PushFold") -> None:
    output.say(f"Shove or fold at a depth of {solution.depth:,g} big blinds", "bold")
    _chart(f"The button shoves {solution.push:.1%} of hands", solution.push_chart)
    _chart(f"The big blind calls with {solution.call:.1%} of hands", solution.call_chart)
    output.say(f"\nThe button's value is {solution.value:+z.4f} big blinds a hand.")
    output.say(f"Exploitability: {solution.exploitability:.9f} big blinds a hand.")


def _chart(title: str, chart: dict[str, float]) -> None:
    """Prints a chart of starting hands. One that folds is a dot, so that no colour is needed."""
    output.say(f"\n{title}", "bold")
    cells = [_cell(name, chance) for name, chance in chart.items()]
    for row in range(13):
        line = Text(" ").join(cells[13 * row : 13 * row + 13])
        line.rstrip()
        output.say(line)
    if mixed := [f"{name} {chance:.1%}" for name, chance in chart.items() if 0 < chance < 1]:
        output.say(f"* part of the time: {', '.join(mixed)}")


def _cell(name: str, chance: float) -> Text:
    if chance == 0:
        return Text(" .  ", "dim")
    return Text(f"{name:4}", "blue") if chance == 1 else Text(f"{name + '*':4}", "yellow")
