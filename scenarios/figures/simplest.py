"""World's Simplest Poker in pictures: its payoff tables, its strategies, and a population's run."""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colors import CenteredNorm, LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pokerlab.abm.simplest import Theory
from pokerlab.abm.values.arrays import Ints
from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.figures import style
from pokerlab.scenarios.figures.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    SERIES,
    VERMILION,
    new_figure,
    plain,
)

if TYPE_CHECKING:
    from pokerlab.abm import Evolution

MAX_SET_FIGURE_CARDS = 5
_MOST_LABELLED, _MOST_BARS = 10, 200  # cards
_MOST_CURVES, _MOST_KINDS, _MOST_PANELS = 50, 8, 3
_PAYOFFS = LinearSegmentedColormap.from_list("payoffs", [VERMILION, "#F7F7F7", BLUE])
_LEGEND: dict[str, Any] = {"frameon": False, "fontsize": 9}


def cutoff_heat_map(theory: Theory) -> Figure:
    """Draws what each cutoff earns a hand against each other, with the best cutoffs marked.

    Args:
        theory: The deck and the stakes, with at most 500 cards.

    Returns:
        A matplotlib `Figure`.

    Example:
        >>> cutoff_heat_map(Theory(cards=5)).axes[0].get_ylabel()
        "A's cutoff"
    """
    exact, cards = theory.cutoff_table().payoffs, theory.game.cards
    figure, axes = new_figure(6.4, 5.6)
    edges = (0.5, cards + 0.5) * 2
    image = axes.imshow(
        np.array(exact, float), _PAYOFFS, CenteredNorm(), origin="lower", extent=edges, alpha=0.8
    )
    _colour_bar(figure, axes, image, "A's payoff per hand")
    deck, best = range(1, cards + 1), _best_cutoffs(theory)
    marks: dict[str, Any] = {"color": INK, "s": min(12, 600 / cards), "linewidths": 0}
    if cards <= _MOST_LABELLED:
        marks = {"marker": "s", "s": (240 / cards) ** 2, "facecolors": "none", "edgecolors": INK}
        for (row, column), payoff in np.ndenumerate(np.array(exact)):
            text = str(payoff) if len(str(payoff)) <= 6 else f"{float(payoff):.2g}"
            axes.text(column + 1, row + 1, text, ha="center", va="center", size=12 - cards / 2)
    axes.scatter(deck, best, label="A's best cutoff", **marks)
    scale = (40 / marks["s"]) ** 0.5
    figure.legend(loc="outside lower center", markerscale=scale, **_LEGEND)
    axes.grid(False)
    _whole_ticks(axes.xaxis, axes.yaxis)
    axes.set(xlabel="B's cutoff", ylabel="A's cutoff")
    axes.set_title(f"Cutoff against cutoff\n{_game(theory)}", size=11)
    return figure


def cutoff_curves(theory: Theory) -> Figure:
    """Draws A's payoff as its cutoff rises, with a curve for each of B's cutoffs, or for 50.

    Args:
        theory: The deck and the stakes, with at most 500 cards.

    Returns:
        A matplotlib `Figure`.

    Example:
        >>> cutoff_curves(Theory(cards=5)).axes[0].get_ylabel()
        "A's payoff per hand"
    """
    payoffs, cards = np.array(theory.cutoff_table().payoffs, float), theory.game.cards
    figure, axes = new_figure()
    colours = ScalarMappable(
        Normalize(1, cards),
        LinearSegmentedColormap.from_list("cutoffs", [VERMILION, style.ORANGE, style.SKY, BLUE]),
    )
    others, best = _evenly_spaced(cards, _MOST_CURVES), np.array(_best_cutoffs(theory))
    for other in others:
        colour = colours.to_rgba(other + 1)
        axes.plot(range(1, cards + 1), payoffs[:, other], color=colour, linewidth=1)
    peaks = best[others], payoffs[best[others] - 1, others]
    axes.scatter(*peaks, color=INK, s=9, zorder=3, label="A's best cutoff")
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.legend(loc="upper right", **_LEGEND)
    _whole_ticks(axes.xaxis, _colour_bar(figure, axes, colours, "B's cutoff").yaxis)
    axes.set(xlabel="A's cutoff", ylabel="A's payoff per hand")
    axes.set_title(f"What each cutoff earns\n{_game(theory)}", size=11)
    return figure


def betting_set_table(theory: Theory, start: object = None) -> Figure:
    """Draws the paper's table of betting sets, with the loop that best responses fall into.

    The players answer in turn. A moves along a row to its highest entry, and B along a column to
    its lowest.

    Args:
        theory: The deck and the stakes, with at most 5 cards.
        start: The strategy that is answered first. By default it bets on the top card alone.

    Returns:
        A matplotlib `Figure`.

    Example:
        >>> len(betting_set_table(Theory(cards=3)).axes[0].get_xticks())
        8
    """
    cards = theory.game.cards
    if cards > MAX_SET_FIGURE_CARDS:
        raise InputError(
            f"cards = {cards}: 2^{cards} betting sets do not fit in a figure. Use at most "
            f"{MAX_SET_FIGURE_CARDS} cards."
        )
    table, deals = theory.set_table(), cards * (cards - 1)
    totals, count = np.array(table.payoffs, float).T * deals, len(table.strategies)
    figure, axes = new_figure(4.4 + count / 5, 4.8 + count / 5)
    axes.imshow(totals, _PAYOFFS, CenteredNorm(), alpha=0.6)
    for (row, column), total in np.ndenumerate(totals):
        size = 11 if count <= 8 else 8 if count <= 16 else 6.5
        axes.text(column, row, f"{total:.3g}", ha="center", va="center", size=size, zorder=4)

    answers = theory.cycle({cards} if start is None else start)
    loop = [table.strategies.index(answer.strategy) for answer in answers]
    loop *= 1 + len(loop) % 2  # An odd loop goes round twice before it is A's turn again.
    turns = enumerate(zip(loop, loop[1:] + loop[:1], strict=True))
    cells = [(old, new) if turn % 2 else (new, old) for turn, (old, new) in turns]
    arrow = {"arrowstyle": "-|>", "color": INK, "shrinkA": 9, "shrinkB": 9}
    for cell, onward in zip(cells, cells[1:] + cells[:1], strict=True):
        axes.scatter(*cell, s=28 * size, facecolors="white", edgecolors=INK, zorder=3)
        if cell != onward:  # Bent, to pass between the numbers.
            bend = 0.55 / np.abs(np.subtract(cell, onward)).sum()
            axes.annotate(
                "", onward, cell, arrowprops=arrow | {"connectionstyle": f"arc3,rad={bend}"}
            )

    labels = [f"{{{name.removeprefix('set:')}}}" for name in table.strategies]
    axes.set_xticks(range(count), labels, rotation=0 if count <= 8 else 90)
    axes.set_yticks(range(count), labels)
    axes.grid(False)
    axes.set(xlabel="A bets on", ylabel="B bets on")
    ending = "arrows follow the best responses" if len(answers) > 1 else "the ring is unbeaten"
    axes.set_title(f"A's total over the {deals} deals; {ending}\n{_game(theory)}", size=11)
    return figure


def strategy_by_card(theory: Theory, strategy: object = None) -> Figure:
    """Draws how often the equilibrium bets each card, and the range over all the equilibria.

    Args:
        theory: The deck and the stakes.
        strategy: A strategy to draw beside it, written as for `Theory`. By default there is none.

    Returns:
        A matplotlib `Figure`.

    Example:
        >>> strategy_by_card(Theory(), "cutoff:2").axes[0].get_ylabel()
        'probability of betting'
    """
    equilibrium, cards = theory.equilibrium(), theory.game.cards
    chances, lowest, highest = np.array(equilibrium[:3], float)
    deck = np.arange(1, cards + 1)
    figure, axes = new_figure(7, 4)
    label = "the only equilibrium" if equilibrium.is_unique else "an equilibrium"
    ranges: dict[str, Any] = {"color": INK, "label": "bounds of all equilibria"}
    if cards <= _MOST_BARS:
        axes.bar(deck, chances, 0.8, color=BLUE, alpha=0.75, label=label)
        if not equilibrium.is_unique:
            free = lowest < highest
            middle, reach = (highest + lowest)[free] / 2, (highest - lowest)[free] / 2
            width = min(1.2, 50 / cards)
            axes.errorbar(
                deck[free], middle, reach, fmt="none", capsize=3 * width, lw=width, **ranges
            )
    else:
        axes.plot(deck, chances, ".", color=BLUE, markersize=3, label=label)
        if not equilibrium.is_unique:  # Odd and even cards have ranges of their own.
            both = np.minimum(lowest[:-1], lowest[1:]), np.maximum(highest[:-1], highest[1:])
            axes.fill_between(deck[1:], *both, alpha=0.15, linewidth=0, **ranges)
    if strategy is not None:
        name = plain(_shortened(strategy)) if isinstance(strategy, str) else "the strategy"
        marks = {"color": VERMILION, "markersize": np.clip(200 / cards, 1.5, 7), "label": name}
        axes.plot(deck, np.array(theory.probabilities(strategy), float), "D", **marks)
    _whole_ticks(axes.xaxis)
    axes.grid(False, axis="x")
    axes.set(xlabel="card", ylabel="probability of betting", ylim=(-0.03, 1.03))
    axes.set_xlim(0.5 - cards / 100, cards + 0.5 + cards / 100)
    axes.set_title(f"How often to bet each card\n{_game(theory)}", size=11)
    figure.legend(loc="outside lower center", ncols=3, **_LEGEND)
    return figure


def evolution_run(model: "Evolution") -> Figure:
    """Draws the shares of the strategies, and the betting on three cards beside the exact paths.

    Args:
        model: An `Evolution`, which is drawn as far as it has been played.

    Returns:
        A matplotlib `Figure`.

    Example:
        >>> from pokerlab.abm import Evolution
        >>> model = Evolution(players=20, steps=5, rng=1)
        >>> model.run_model()
        >>> len(evolution_run(model).axes)
        4
    """
    setup = model.setup
    shown = _evenly_spaced(setup.cards, _MOST_PANELS)
    figure, (top, *panels) = new_figure(8, 3 + 1.3 * len(shown), 1 + len(shown), sharex=True)
    _stack_shares(top, model)
    rule = setup.rule.replace("_", " ").capitalize()
    top.set_title(f"{rule} among {setup.players:,} players, seed {model.seed}", size=11)

    betting = model.datacollector.get_table_dataframe("betting")["probability"].to_numpy()
    lowest, highest = np.array(Theory(**dict(model.game)).equilibrium()[1:3], float)
    paths = {
        "this run": (betting.reshape(-1, setup.cards), INK, "-"),
        "replicator": (model.replicator_path, VERMILION, "--"),
        "fictitious play": (model.fictitious_play_path, GREEN, "-."),
    }
    for axes, place in zip(panels, shown, strict=True):
        for name, (path, colour, dashes) in paths.items():
            axes.plot(path[:, place], dashes, color=colour, linewidth=1.3, label=name)
        band = lowest[place], highest[place]
        axes.axhspan(*band, color=BLUE, alpha=0.25, linewidth=3, label="equilibrium")
        axes.set(ylabel=f"bets card {place + 1}", ylim=(-0.05, 1.05))
    panels[0].legend(loc="upper left", bbox_to_anchor=(1, 1), **_LEGEND)
    panels[-1].set(xlabel="step", xlim=(0, setup.steps))
    _whole_ticks(panels[-1].xaxis)
    return figure


def _stack_shares(axes: Axes, model: "Evolution") -> None:
    table = model.datacollector.get_table_dataframe("shares")
    totals = table.groupby("kind")["players"].sum()
    # Where each strategy has a place in the model's list, it keeps its colour as the run goes on.
    kinds = model.kinds
    if len(kinds) > _MOST_KINDS or not set(totals.index) <= set(kinds):
        kinds = sorted(totals.nlargest(_MOST_KINDS).index, key=lambda kind: (len(kind), kind))
    steps = np.arange(model.steps_played + 1)
    wide = table[table["kind"].isin(kinds)].pivot_table("share", "step", "kind")
    wide = wide.reindex(steps).fillna(0)
    layers = [
        (plain(_shortened(kind)), wide[kind], colour)
        for kind, colour in zip(kinds, SERIES, strict=False)
        if kind in wide
    ]
    if len(totals) > len(layers):
        layers.append(("others", 1 - wide.sum(axis=1), style.FAINT))
    labels, shares, colours = zip(*layers, strict=True)
    axes.stackplot(steps, *shares, labels=labels, colors=colours, step="mid", linewidth=0)
    axes.set(ylabel="share of players", ylim=(0, 1))
    axes.legend(
        loc="upper left", bbox_to_anchor=(1, 1.1), reverse=True, labelspacing=0.1, **_LEGEND
    )


def _best_cutoffs(theory: Theory) -> list[int]:
    deck = range(1, theory.game.cards + 1)
    return [theory.best_cutoff(set(deck[place:])).cutoff for place in range(len(deck))]


def _evenly_spaced(count: int, most: int) -> Ints:
    """Returns at most `most` indexes below `count`, evenly spaced from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def _colour_bar(figure: Figure, axes: Axes, colours: ScalarMappable, label: str) -> Axes:
    bar = figure.colorbar(colours, ax=axes, shrink=0.8, label=label).ax
    bar.tick_params(color=GREY, labelsize=9)
    bar.spines[:].set_visible(False)
    return bar


def _whole_ticks(*each: Axis) -> None:
    for axis in each:
        axis.set_major_locator(MaxNLocator(12, integer=True, steps=[1, 2, 5, 10]))


def _game(theory: Theory) -> str:
    return f"{theory.game.cards:,} cards, ante {theory.game.ante}, bet {theory.game.bet}"


def _shortened(name: str) -> str:
    return name if len(name) <= 28 else f"{name[:27]}…"
