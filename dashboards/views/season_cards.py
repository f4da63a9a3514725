"""The cards of the Season view."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd
from markupsafe import Markup

from pokerlab.abm.values.arrays import Floats, Ints, Records
from pokerlab.dashboards.state.season import Career, Standings
from pokerlab.dashboards.widgets.charts import (
    Axis,
    Chart,
    legend_key,
    number,
    percent,
    plottable,
    svg,
)
from pokerlab.dashboards.widgets.markup import (
    Colours,
    caption,
    count,
    empty,
    heading,
    join,
    kind,
    note,
    pickable,
    shorten,
    table,
    tag,
)
from pokerlab.scenarios.figures.style import INK

_WIDTH = 510
_MOST_LINES, _MOST_POINTS, _MOST_ROWS = 128, 120, 300
_FINISHES = ("champion", "runner-up", "semi-final", "quarter-final")


def legend(now: Standings, colours: Colours) -> list[Markup]:
    return [kind(label, colours, shorten(label, 24)) for label in now.roster.labels]


def bankrolls(now: Standings, colours: Colours, chosen: int | None) -> Markup:
    """Draws a line for each player, in the colour of the kind that it had at the time.

    Of a large field it draws a sample, and always the leaders and the chosen player.
    """
    steps = np.unique(np.linspace(0, now.step, _MOST_POINTS).round().astype(int))
    holders, players = [now.holders[step] for step in steps.tolist()], now.roster.setup.players
    sample = np.linspace(0, players - 1, _MOST_LINES).round().astype(int)
    own = [np.flatnonzero(each["player"] == chosen) for each in holders] if chosen else []
    places = np.unique(np.concatenate([sample, now.leaders, *own]))
    shown, leading = np.array([each[places] for each in holders]), holders[-1][now.leaders]
    chart = Chart(_WIDTH, 320, _steps(now), Axis.around([float(shown["bankroll"].max())]))
    styles = dict.fromkeys(leading["player"].tolist(), "career.leader") | {chosen: "solid"}
    layers: dict[str, list[tuple[int, Ints, Floats, str]]] = {
        "career": [],
        "career.leader": [],
        "solid": [],
    }
    for line in shown.T:
        for start, end in _spells(line):
            player, label = int(line[start]["player"]), now.roster.labels[line[start]["kind"]]
            colour = INK if player == chosen else colours[label]
            spell = player, steps[start:end], line["bankroll"][start:end], colour
            layers[styles.get(player, "career")].append(spell)
    for style, spells in layers.items():
        for player, xs, ys, colour in spells:
            chart.clickable_line(xs, ys, colour, style, f"#{player}", f"player {player}")
    for first in leading[:1]:
        side = "end" if 2 * now.step > now.model.setup.steps else "start"
        chart.label(f"#{first['player']}", now.step, first["bankroll"], side, lift=6)
    about = "The leaders' lines are bold."
    if len(places) < players:
        about += f" The others are a sample: {len(places)} of the {players:,} places in all."
    return join(
        heading("Bankrolls", legend(now, colours)),
        chart.draw("Each player's bankroll"),
        caption(about),
    )


def leaders(now: Standings, colours: Colours) -> Markup:
    """Ranks the richest players. Those with the same money share a rank."""
    leading = now.holders[-1][now.leaders]
    if not len(leading):
        return join(heading("The leaders"), empty("All begin with the same money."))
    rows = (
        (
            1 + int((leading["bankroll"] > money).sum()),
            f"#{player}",
            kind(now.roster.labels[own], colours, shorten(now.roster.labels[own], 24)),
            f"{money:,.2f}",
        )
        for player, own, money in leading[["player", "kind", "bankroll"]].tolist()
    )
    picks = (f"player {player}" for player in leading["player"])
    return join(
        heading("The leaders", "Click one to see its career"),
        table(("", "Player", "Plays as", "Bankroll"), rows, picks),
    )


def network(now: Standings, colours: Colours, chosen: int | None) -> Markup:
    holders, height, margin = now.holders[-1][: len(now.layout.points)], 320, 12
    points = margin + now.layout.points * [_WIDTH - 2 * margin, height - 2 * margin]
    path = "".join("M{:.0f} {:.0f}L{:.0f} {:.0f}".format(*points[p].flat) for p in now.layout.links)
    usual = min(95 / np.sqrt(len(holders)), 14)
    wealth = holders["bankroll"] / (holders["bankroll"].mean() or 1)
    sizes = usual * np.clip(0.8 * np.sqrt(wealth), 0.45, 1.7)
    dots = []
    for holder, (x, y), size in zip(holders.tolist(), points.tolist(), sizes, strict=True):
        player, own, is_tilted, can_pay, bankroll = holder
        label = now.roster.labels[own]
        state = "out" if not can_pay else "tilted" * is_tilted
        hint = tag("title", f"#{player} {label}{', tilted' * is_tilted}: {bankroll:,.2f}")
        at = {"cx": x, "cy": y, "r": size, "fill": colours[label]}
        dots.append(tag(f"circle.member.{state}", hint, **at, **pickable(f"player {player}")))
        if player == chosen:
            dots.append(tag("circle.ring", cx=x, cy=y, r=size + 3))
    has_network, players = now.model.network is not None, now.roster.setup.players
    about = "Size is money. A ring is tilt. The broke are pale."
    if len(holders) < players:
        about += f" These are the first {len(holders):,} of {players:,}."
    if has_network and not len(now.layout.links):
        about += " Their links are not drawn."
    title = "The network" if has_network else "The players"
    return join(
        heading(title, legend(now, colours)),
        svg(_WIDTH, height, title, tag("path.link", d=path or None), dots),
        caption(about),
    )


def shares(now: Standings, colours: Colours) -> Markup:
    chart = Chart(_WIDTH, 200, _steps(now), Axis(0, 1, write=percent, most_ticks=4))
    for label in now.roster.labels:
        values = now.columns[f"{label}_share"]
        chart.line(range(now.step + 1), values, colours[label])
        chart.dot(now.step, values[-1], colours[label], f"{label}: {percent(values[-1])}")
    title = "Share of each kind"
    return join(heading(title, legend(now, colours)), chart.draw(title))


def column(now: Standings, name: str, title: str) -> Markup:
    values = plottable(now.columns[name])
    chart = Chart(_WIDTH, 200, _steps(now), Axis.around(values))
    chart.line(range(now.step + 1), values, INK)
    chart.dot(now.step, values[-1], INK, name)
    latest = number(values[-1]) if np.isfinite(values[-1]) else str(now.columns[name][-1])
    return join(heading(title, latest), chart.draw(title))


def career(now: Standings, own: Career, colours: Colours) -> Markup:
    entries, setup = own.entries, now.model.setup
    title = f"Player #{own.player}"
    traits = "".join(f", {name} {value:.3g}" for name, value in own.starting_traits.items())
    began = kind(own.starting_kind, colours, f"began as {own.starting_kind}{traits}")
    if entries.empty:
        return join(heading(title, began), empty("It has not played yet."))
    steps, money = entries["step"].to_numpy(), entries["bankroll"].to_numpy()
    chart = Chart(_WIDTH, 230, _steps(now), Axis.around([setup.bankroll, money.max()]))
    chart.line([steps[0] - 1, *steps], [setup.bankroll, *money], INK)
    prizes = entries[entries["prize"] > 0].tail(_MOST_ROWS)
    for step, label, prize, bankroll in prizes[["step", "kind", "prize", "bankroll"]].to_numpy():
        hint = f"Tournament {step}: a prize of {prize:,.2f}"
        chart.dot(step, bankroll, colours[label], hint, f"tournament {step}")
    gain = entries["prize"].sum() - len(entries) * setup.buy_in
    record = count(len(entries), "tournament"), count(int(entries["champion"].sum()), "title")
    return join(
        heading(title, began),
        chart.draw(f"The bankroll of player {own.player}"),
        note(
            f"{', '.join(record)}, {gain:+,.2f} in all. ",
            legend_key(INK, "bankroll"),
            (kind(label, colours, f"a prize as {label}") for label in prizes["kind"].unique()),
        ),
    )


def tournaments(now: Standings, own: Career, colours: Colours, chosen: int | None) -> Markup:
    """Lists a player's tournaments, the latest first."""
    latest, changes = own.entries.tail(_MOST_ROWS)[::-1], own.transitions.groupby("step")
    told = {step: _changes(rows) for step, rows in changes if step >= latest["step"].min()}
    rows = []
    for step, label, reached, is_champion, prize in latest[_SHOWN].to_numpy().tolist():
        finish = 0 if is_champion else len(now.history.tournaments[step - 1].prizes) - reached
        rows.append(
            (
                tag("b", step) if step == chosen else step,
                kind(label, colours, shorten(label, 16)),
                _FINISHES[finish] if finish < len(_FINISHES) else f"round {reached}",
                f"{prize:,.2f}" if prize else "",
                told.get(step, ""),
            )
        )
    picks = (f"tournament {step}" for step in latest["step"])
    some = (
        f"Its last {_MOST_ROWS} tournaments" if len(own.entries) > _MOST_ROWS else "Its tournaments"
    )
    return join(
        heading(some, "Click one to open it"),
        table(("Step", "Kind", "Reached", "Prize", "Changes"), rows, picks),
    )


_SHOWN = ["step", "kind", "round_reached", "champion", "prize"]


def _changes(rows: pd.DataFrame) -> str:
    words = {"tilt": "tilted", "recovery": "recovered", "imitation": "copied #{other}"}
    return ", ".join(
        words.get(cause, "became {kind}").format(other=other, kind=new)
        for cause, other, new in zip(rows["cause"], rows["other"], rows["new_kind"], strict=True)
    )


def _steps(now: Standings) -> Axis:
    return Axis(0, now.model.setup.steps, "Tournaments played", lambda x: f"{x:,.0f}", whole=True)


def _spells(line: Records) -> Iterator[tuple[int, int]]:
    """Yields the stretches of one player and kind. One that ends in a new kind reaches the next."""
    is_newcomer = np.diff(line["player"]) != 0
    cuts = np.flatnonzero(is_newcomer | (np.diff(line["kind"]) != 0)) + 1
    for start, end in pairwise([0, *cuts.tolist(), len(line)]):
        yield start, end + bool(end < len(line) and not is_newcomer[end - 1])
