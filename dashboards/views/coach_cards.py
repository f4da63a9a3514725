"""The cards of the Coach view."""

from collections.abc import Mapping

from markupsafe import Markup

from pokerlab.abm.holdem import HAND_NAMES
from pokerlab.dashboards.widgets.charts import svg
from pokerlab.dashboards.widgets.markup import (
    empty,
    estimate,
    heading,
    join,
    kind,
    note,
    table,
    tag,
)
from pokerlab.scenarios.figures.style import ACTION_COLOURS, INK
from pokerlab.scenarios.learning.coaching.coach import Coaching
from pokerlab.scenarios.measures.statistics import Estimate

_CELL = 28
_LEAKS_COMPARED = 3


def summary(coaching: Coaching) -> Markup:
    """Lists the two win rates, and the first leaks with what each costs in a match."""
    (name, opponent), best = coaching.duel.kinds, coaching.reply
    rows = [(f"{name} wins against {opponent}", estimate(coaching.duel.win_rate, ".1%"))]
    if best:
        rows.append(("Its best reply wins", estimate(best.win_rate, ".1%")))
    for leak in coaching.leaks[:_LEAKS_COMPARED]:
        rows.append((f"{leak.text} In chips a match:", estimate(leak.cost_per_match, leak.digits)))
    return tag("div.roomy", table((), rows))


def leaks(coaching: Coaching) -> Markup:
    rows = (
        (
            number,
            join(leak.text, tag("details", tag("summary", "Show a hand"), note(leak.story))),
            estimate(leak.cost, leak.digits),
            estimate(leak.cost_per_match, leak.digits),
        )
        for number, leak in enumerate(coaching.leaks, 1)
    )
    return join(
        heading("Leaks", "in chips, with 95% intervals"),
        bool(coaching.leaks) and table(["", "Where it loses", "Each time", "A match"], rows),
        map(note, coaching.notes),
    )


def reply(coaching: Coaching) -> Markup:
    if not (found := coaching.reply):
        return join(heading("The best reply"), empty("None can be sought in this game."))
    name = coaching.duel.kinds[0]
    return join(
        heading("The best reply", found.is_lower_bound and "a lower bound"),
        tag("h1", estimate(found.win_rate, ".1%")),
        tag("p", f"of {found.duel.matches:,} matches against {name} went to {found.agent.name}."),
        note(found.note),
    )


def hand_chart(title: str, rates: Mapping[str, Mapping[str, Estimate]]) -> Markup:
    """Draws a cell for each starting hand, which is shared out among its actions."""
    cells = []
    for place, name in enumerate(HAND_NAMES):
        x, y, side = _CELL * (place % 13), _CELL * (place // 13), _CELL - 1
        shares, left, bars = rates.get(name, {}), float(x), []
        for action, rate in reversed(list(shares.items())):
            width, fill = side * rate.value, ACTION_COLOURS[action]
            bars += [tag("rect", x=left, y=y, width=width, height=side, fill=fill)] * (width > 0)
            left += width
        words = ", ".join(f"{action} {rate:.0%}" for action, rate in shares.items())
        middle = {"x": x + side / 2, "y": y + 17, "text_anchor": "middle"}
        label = tag("text", name, font_size=10, style=f"fill:{INK}", **middle)
        cells.append(tag("g", tag("title", f"{name}: {words or 'never came up'}"), bars, label))
    legend = (kind(action, ACTION_COLOURS) for action in ("raise", "call", "fold"))
    title = title.capitalize()
    return join(heading(title, legend), svg(13 * _CELL, 13 * _CELL + 20, title, cells))


def habits(coaching: Coaching) -> Markup:
    ways = [coaching.rates(by) for by in coaching.ways(coaching.habits)]
    rows = (
        (group, *(estimate(rate, ".0%") for rate in rates.values()))
        for way in ways
        for group, rates in way.items()
    )
    actions = [action.capitalize() for way in ways[:1] for action in way["all"]]
    return join(heading("Habits", "shares of its decisions"), table(["", *actions], rows))


def chips(coaching: Coaching) -> Markup:
    ways = map(coaching.winnings, coaching.ways(coaching.chips))
    rows = ((group, estimate(won, "+z,.0f")) for way in ways for group, won in way.items())
    return join(heading("Chips won and lost"), table(["", "A match"], rows))
