"""Players in pictures: what a trait is worth, and how one player learns."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.figures.style import GREY, kind_colours, new_figure, plain
from pokerlab.scenarios.measures.traits import by_trait

if TYPE_CHECKING:
    from pokerlab.abm.models.seeded import SeededModel


def trait_effect(
    models: "SeededModel | Iterable[SeededModel]", trait: str, y: str = "round_reached"
) -> Figure:
    """Draws how far players got against one of their traits, with 95% intervals.

    Args:
        models: A model that has been played, or a list of them.
        trait: The name of a parameter that was drawn for each player.
        y: The column of the players' table whose mean is drawn: "round_reached" by default.

    Returns:
        A matplotlib `Figure`.

    Example:
        >>> from pokerlab.abm import Tournament
        >>> population = {"rational:raise_size=uniform(1, 4)": 1}
        >>> model = Tournament(population=population, players=16, rng=1)
        >>> model.run_model()
        >>> trait_effect(model, "raise_size").axes[0].get_ylabel()
        'Mean of round reached'
    """
    tables, seeds = [], []
    for model in models if isinstance(models, Iterable) else [models]:
        if not model.steps:
            raise InputError("A model has not been played yet. Call its run_model() first.")
        tables.append(model.datacollector.get_table_dataframe("players"))
        seeds.append(model.seed)
    if not tables:
        raise InputError("There is nothing to draw: give a model, or a list of models.")
    groups = by_trait(pd.concat(tables, ignore_index=True), trait, y)

    figure, axes = new_figure()
    for kind, colour in kind_colours(groups["kind"].unique()).items():
        own = groups[groups["kind"] == kind]
        errors = (own["high"] - own["value"]).fillna(0)
        style = {"color": colour, "marker": "o", "markersize": 4, "capsize": 2, "linewidth": 1.3}
        axes.errorbar(own["trait"], own["value"], errors, label=plain(kind), **style)
    axes.set(xlabel=plain(trait), ylabel=plain(f"Mean of {y.replace('_', ' ')}"))
    axes.legend(frameon=False, fontsize=9)
    runs = (
        f"seed {seeds[0]}"
        if len(seeds) == 1
        else f"{len(seeds):,} runs, seeds {seeds[0]}, …, {seeds[-1]}"
    )
    title = f"{groups['players'].sum():,} players, {runs}, 95% intervals"
    axes.set_title(title, loc="left", fontsize=10, color=GREY)
    return figure


def learning_curve(curve: pd.DataFrame, title: str, seed: int) -> Figure:
    figure, axes = new_figure()
    for opponent, colour in kind_colours(curve["opponent"].unique()).items():
        own = curve[curve["opponent"] == opponent]
        label = plain(f"against {opponent}")
        axes.plot(own["matches"], own["win_rate"], "o-", color=colour, markersize=3, label=label)
        axes.fill_between(own["matches"], own["low"], own["high"], color=colour, alpha=0.2, lw=0)
    axes.axhline(0.5, color=GREY, linestyle=":")
    axes.set(xlabel="Matches played", ylabel="Matches won, since the point before", xlim=(0, None))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(frameon=False, fontsize=9)
    axes.set_title(
        plain(f"{title}: seed {seed}, 95% intervals"), loc="left", fontsize=10, color=GREY
    )
    return figure
