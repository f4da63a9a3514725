"""Hand histories in pictures: styles, winnings and tilt, of a field or of one player."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, PercentFormatter, StrMethodFormatter

from pokerlab.scenarios.figures.style import (
    BLUE,
    FAINT,
    GREY,
    INK,
    SERIES,
    VERMILION,
    new_figure,
    plain,
    shortened,
)
from pokerlab.scenarios.measures.statistics import Z95, Estimate

# For "loss" and "win": the change in vpip in points, in each hand after one and then in all.
ByHand = Mapping[str, Sequence[Estimate]]

_MOST_NAMED = 9  # the most players that are shown by name
_MOST_POINTS = 2000  # of a line
_COUNTS = "{x:,.0f}"


def field_page(
    players: pd.DataFrame,
    halves: pd.DataFrame,
    persistence: Estimate,
    *,
    tilt: ByHand,
    loss: float,
    title: str,
) -> Figure:
    """Draws a field. `players` is from `player_figures`, and `halves` has two win rates each."""
    figure, ((styles, rates), (both_halves, after)) = new_figure(11, 8, 2, 2)
    _styles(styles, players)
    if len(players) <= _MOST_NAMED:
        _name(styles, players, SERIES, "o")
    _win_rates(rates, players)
    _halves(both_halves, halves, persistence)
    _tilt(after, tilt, loss)
    figure.suptitle(plain(title))
    return figure


def player_page(
    results: pd.DataFrame,
    own: pd.DataFrame,
    others: pd.DataFrame,
    *,
    tilt: ByHand,
    loss: float,
    title: str,
) -> Figure:
    """Draws one player. `results` has its winnings in each hand, and `own` its figures."""
    figure, (winnings, styles, after) = new_figure(14, 4.6, 1, 3, width_ratios=[1.3, 1, 1])
    _winnings(winnings, results)
    _styles(styles, others, colour=GREY)
    _name(styles, own, [VERMILION], "D")
    _tilt(after, tilt, loss)
    figure.suptitle(plain(title))
    return figure


def _styles(axes: Axes, players: pd.DataFrame, colour: str = BLUE) -> None:
    _dots(axes, players["vpip"], players["pfr"], players["hands"], colour)
    diagonal = axes.axline((0, 0), slope=1, color=GREY, linestyle=":", linewidth=1)
    axes.set(xlabel="Hands played (vpip)", ylabel="Hands raised (pfr)")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.margins(0.08)
    diagonal.sticky_edges.x[:], diagonal.sticky_edges.y[:] = [0], [0]
    _title(axes, "Styles: a larger dot has more hands")


def _win_rates(axes: Axes, players: pd.DataFrame) -> None:
    _title(axes, "Win rates, all-in adjusted, with 95% intervals")
    if len(players) <= _MOST_NAMED:
        ranked, places = players.sort_values("adjusted"), range(len(players))
        reach = ranked["adjusted_high"] - ranked["adjusted"]
        axes.errorbar(ranked["adjusted"], places, xerr=reach, fmt="o", color=BLUE)
        axes.set_yticks(places, [plain(shortened(name)) for name in ranked.index])
        axes.axvline(0, color=INK, linewidth=0.8)
        axes.set(xlabel="Big blinds per 100", ylim=(-0.7, len(players) - 0.3))
        return
    hands, rates = players["hands"], players["adjusted"]
    alpha = 0.2 if len(players) > 50 else 0.6
    axes.vlines(hands, players["adjusted_low"], players["adjusted_high"], BLUE, alpha=alpha, lw=0.8)
    is_clear = (players["adjusted_low"] > 0) | (players["adjusted_high"] < 0)
    axes.scatter(hands[~is_clear], rates[~is_clear], 9, BLUE, label="interval includes 0")
    axes.scatter(hands[is_clear], rates[is_clear], 14, VERMILION, label="interval excludes 0")
    axes.axhline(0, color=INK, linewidth=0.8)
    axes.set(xlabel="The player's hands", ylabel="Big blinds per 100", xscale="log")
    axes.set_xlim(hands.min() / 1.6, hands.max() * 1.6)
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter(StrMethodFormatter(_COUNTS))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.legend(fontsize=9, loc="upper right")


def _halves(axes: Axes, halves: pd.DataFrame, persistence: Estimate) -> None:
    found = "" if math.isnan(persistence.value) else f" Correlation {persistence:z.2f}"
    _title(axes, f"Do results persist?{found}")
    if halves.empty:
        _too_few(axes, "Too few hands")
        return
    _dots(axes, halves["first"], halves["second"], halves["hands"], BLUE)
    axes.axhline(0, color=INK, linewidth=0.8)
    axes.axvline(0, color=INK, linewidth=0.8)
    axes.set_xlabel("Big blinds per 100 in the first half of a player's hands")
    axes.set_ylabel("In the second half")


def _tilt(axes: Axes, tilt: ByHand, loss: float) -> None:
    _title(axes, f"Tilt: after {loss:g} big blinds or more, 95% intervals")
    if all(math.isnan(each.value) for each in tilt["loss"]):
        _too_few(axes, "Too few big losses")
        return
    for kind, colour, shift in ("loss", VERMILION, -0.12), ("win", BLUE, 0.12):
        value, _, high = np.array(tilt[kind]).T
        hands = np.array([*range(1, len(value)), len(value) + 1])
        label = f"after a {kind}"
        axes.errorbar(hands + shift, value, high - value, fmt="o", ms=4, color=colour, label=label)
    axes.axhline(0, color=INK, linewidth=0.8)
    axes.axvline(hands[-1] - 1, color=GREY, linewidth=0.8)
    axes.set_xticks(hands, [*map(str, hands[:-1]), "all"])
    axes.set(xlabel="Hands since the big pot", ylabel="Change in vpip, in points")
    axes.margins(y=0.15)
    axes.legend(fontsize=9, ncols=2, loc="upper left")


def _winnings(axes: Axes, results: pd.DataFrame) -> None:
    _title(axes, "Winnings")
    if len(results) < 2:
        _too_few(axes, "Too few hands")
        return
    hands = np.unique(np.linspace(0, len(results), _MOST_POINTS).astype(int))
    won, adjusted = (np.append(0, results[name].cumsum())[hands] for name in ("won", "adjusted"))
    luck = Z95 * results["adjusted"].std() * np.sqrt(hands)
    label = "95% range of a player who breaks even"
    axes.fill_between(hands, -luck, luck, color=FAINT, alpha=0.8, label=label)
    axes.plot(hands, won, color=BLUE, label="won")
    axes.plot(hands, adjusted, color=VERMILION, label="all-ins at what they were worth")
    axes.set(xlabel="Hands", ylabel="Big blinds", xlim=(0, len(results)))
    axes.locator_params("x", integer=True, nbins=6)
    axes.xaxis.set_major_formatter(StrMethodFormatter(_COUNTS))
    axes.legend(frameon=False, fontsize=9)


def _dots(
    axes: Axes, x: "pd.Series[float]", y: "pd.Series[float]", hands: "pd.Series[int]", colour: str
) -> None:
    axes.scatter(x, y, 6 + 70 * hands / hands.max(), colour, alpha=0.5, linewidths=0, clip_on=False)


def _name(axes: Axes, players: pd.DataFrame, colours: Sequence[str], marker: str) -> None:
    """Marks the styles of these players, and names them in a legend."""
    each = players[["vpip", "pfr"]].itertuples()
    for (name, vpip, pfr), colour in zip(each, colours, strict=False):
        label = plain(shortened(name))
        axes.plot(vpip, pfr, marker, color=colour, markersize=9, label=label, clip_on=False)
    axes.legend(fontsize=9, loc="upper left")  # Without a frame, a key looks like a player.


def _title(axes: Axes, text: str) -> None:
    axes.set_title(text, loc="left", fontsize=10, color=GREY)


def _too_few(axes: Axes, text: str) -> None:
    axes.text(0.5, 0.5, text, ha="center", color=GREY, transform=axes.transAxes)
    axes.set(xticks=[], yticks=[])
