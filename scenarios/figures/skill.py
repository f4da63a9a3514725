"""Games on Javarone's scale: their curves between the step of skill and the line of luck."""

from collections.abc import Sequence
from itertools import cycle

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pokerlab.scenarios.figures.style import (
    BLUE,
    GREY,
    INK,
    SERIES,
    VERMILION,
    new_figure,
    plain,
    shortened,
)
from pokerlab.scenarios.measures.skill_index import TitleCurve

GameOnScale = tuple[str, TitleCurve]  # with its label


def skill_curves(
    games: Sequence[GameOnScale], poker: Sequence[GameOnScale], players: int, note: str
) -> Figure:
    """Draws each game's curve beside `poker`, the paper's game without tilt and with it."""
    figure, axes = new_figure(7, 4.9 + 0.2 * len(games))
    colours = cycle(colour for colour in SERIES if colour not in (BLUE, VERMILION))
    for game in games:
        _draw(axes, game, next(colours), "-")
    for game, colour in zip(poker, (BLUE, VERMILION), strict=True):
        _draw(axes, game, colour, ":")
    least = 1 / players
    step = "pure skill, a step at 1/N: index 1"
    axes.plot([0, least, least, 1], [0, 0, 1, 1], color=INK, linewidth=1, label=step)
    axes.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1, label="pure luck, P = ρ: index 0")
    axes.set(xlim=(-0.02, 1), ylim=(0, 1.03))
    axes.set(xlabel="share of better players, ρ", ylabel="chance that one of them is champion, P")
    axes.set_title(f"Skill or luck, in a knockout of {players:,}\n{note}", size=10)
    figure.legend(loc="outside lower center", frameon=False, fontsize=9)
    return figure


def _draw(axes: Axes, game: GameOnScale, colour: str, line: str) -> None:
    name, (densities, (odds, low, high), index) = game
    label = f"{plain(shortened(name))}: index {index:z.2f}"
    axes.plot(densities, odds, line, color=colour, linewidth=2, label=label)
    axes.fill_between(densities, low, high, color=colour, alpha=0.18, linewidth=0)
