"""The cards that the Cash game and the Multi-table view share."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from pokerlab.abm import Hand
from pokerlab.dashboards.state.at_tables import TableRun
from pokerlab.dashboards.state.table_hand import HandSeat, from_engine
from pokerlab.dashboards.views import hand_markup, replay_cards
from pokerlab.dashboards.widgets.charts import SWINGS, Axis, Chart, legend_key, percent, plottable
from pokerlab.dashboards.widgets.controls import Element
from pokerlab.dashboards.widgets.markup import (
    Colours,
    empty,
    heading,
    join,
    kind,
    shorten,
    table,
    tag,
)
from pokerlab.scenarios.figures.style import INDIGO, INK, OLIVE, TEAL, WINE

WIDTH = 510

_MOST_TILTS = 100
_MOOD_COLOURS = (INK, WINE, TEAL, INDIGO, OLIVE)  # those that kinds get last


def steps_axis(now: TableRun, name: str) -> Axis:
    last = min(getattr(now.roster.setup, "steps", math.inf), max(now.step, 10))
    return Axis(0, last, f"{name}s played", lambda x: f"{x:,.0f}", whole=True)


def legend(now: TableRun, colours: Colours) -> Markup:
    return tag(
        "p.legend", (kind(each, colours, shorten(each, 24)) for each in now.entrants.values())
    )


def player(now: TableRun, number: int, colours: Colours) -> Markup:
    return kind(now.entered_as(number), colours, f"#{number}")


def moods(now: TableRun, step_name: str) -> Markup:
    """Draws the share of the players in each mood but the first."""
    counts = np.array([tally.moods for tally in now.tallies])
    shares = (counts / counts.sum(axis=1, keepdims=True))[:, 1:]
    y = Axis(0, min(1, max(1.1 * shares.max(initial=0), 0.1)), write=percent, most_ticks=4)
    chart, keys = Chart(WIDTH, 200, steps_axis(now, step_name), y), []
    is_smoothed = False
    for place, mood in enumerate(now.roster.moods[1:]):
        colour = _MOOD_COLOURS[place % len(_MOOD_COLOURS)]
        is_smoothed |= chart.series(range(now.step + 1), shares[:, place], colour)
        keys.append(legend_key(colour, mood))
    title = f"Moods at the end of each {step_name.lower()}"
    return join(
        heading(title, keys),
        chart.draw("The share of the players in each mood"),
        is_smoothed and SWINGS,
    )


def tilts(now: TableRun, chosen: int | None, step_name: str, colours: Colours) -> Markup:
    """Lists the latest changes of mood first, without the recoveries."""
    found: list[Any] = list(now.tilts(_MOST_TILTS, chosen).itertuples())[::-1]
    title = "Transitions" + f" of #{chosen}" * bool(chosen)
    if not found:
        return join(
            heading(title), empty(f"{'It has not' if chosen else 'Nobody has'} tilted yet.")
        )
    rows = (
        (player(now, each.player, colours), each.new_mood, each.step, each.place, each.hand)
        for each in found
    )
    picks = (f"at {each.step} {each.place} {each.hand}" for each in found)
    headers = "Player", "Turns", step_name, "Table", "Hand"
    return join(heading(title, "Click one to see its hand"), table(headers, rows, picks))


def column(now: TableRun, name: str, step_name: str) -> Markup:
    values = plottable(now.columns[name])
    chart = Chart(WIDTH, 200, steps_axis(now, step_name), Axis.around(values))
    chart.line(range(len(values)), values, INK)
    return join(heading(name), chart.draw(name))


def hand(now: TableRun, played: Hand, step: int, number: int, colours: Colours) -> Element:
    """Shows a hand of the table that has this `number`, with the changes of mood that it caused."""
    game, calm = now.roster.game, now.roster.moods[0]
    facts = zip(
        played.players, played.stacks, played.cards, played.kinds, played.moods, strict=True
    )
    seats = [
        HandSeat(
            f"#{who}", stack, cards, colours[now.entered_as(who)], label, mood * (mood != calm)
        )
        for who, stack, cards, label, mood in facts
    ]
    notes = (
        replay_cards.change(x) for x in now.changes_at(step, number) if x.hand == played.number
    )
    title = heading(f"Hand {played.number:,}", f"{game.level_name} {played.level:,}")
    return hand_markup.hand_card(from_engine(game, played, seats), title, notes)


def hand_list(
    now: TableRun, hands: Sequence[Hand], step: int, table: int, number: int, colours: Colours
) -> Markup:
    tilts = {each.hand for each in now.changes_at(step, table) if each.cause == "tilt"}
    return replay_cards.listed(
        hands, number, lambda hand, seat: player(now, hand.players[seat], colours), tilts
    )
