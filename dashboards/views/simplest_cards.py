"""What the Simplest Poker view says about two strategies."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby

import numpy as np
from markupsafe import Markup

from pokerlab.abm.values.arrays import Floats
from pokerlab.dashboards.state.strategies import MAX_SET_CARDS, SEATS, Analysis
from pokerlab.dashboards.widgets.charts import (
    Axis,
    Chart,
    diverging,
    legend_key,
    percent,
    pixels,
    svg,
    text,
)
from pokerlab.dashboards.widgets.markup import figures, heading, headline, join, note, table, tag
from pokerlab.scenarios.figures.style import BLUE, GREEN, GREY, INK, PINK

_SEAT_COLOURS = (GREEN, PINK)
_MOST_IN_A_CYCLE = 8
_SIDE, _MARGIN = 300, 62  # of a table of payoffs


def exact(value: Fraction) -> str:
    return str(value) if len(str(value)) <= 9 else f"≈ {float(value):.4g}"


def both_ways(value: Fraction) -> str:
    """Writes a number as a fraction, however long, and as a decimal."""
    decimal = f"{float(value):.4g}"
    sign = "=" if Fraction(decimal) == value else "≈"
    return str(value) if value.denominator == 1 else f"{value} {sign} {decimal}"


def cards_in_words(cards: Sequence[int]) -> str:
    """Writes cards with their runs joined, as in "1, 4–9"."""
    runs = [
        [card for _, card in run]
        for _, run in groupby(enumerate(cards), lambda each: each[1] - each[0])
    ]
    words = [f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs]
    return ", ".join(words) or "no card"


def story(found: Analysis) -> Markup:
    game, payoff = found.pair.game, found.payoff
    title = "A and B break even"
    if payoff:
        title = f"{'A' if payoff > 0 else 'B'} wins {exact(abs(payoff))} a hand"
    rules = (
        f"Each antes {game.ante} and gets one of {game.cards} cards. Both then bet {game.bet} more "
        "or fold, at once. A lone bettor wins; otherwise the higher card does."
    )
    return join(headline(title, rules), figures({"A's payoff": exact(payoff)}))


def by_card(found: Analysis) -> Markup:
    cards = found.pair.game.cards
    x = Axis(0.5, cards + 0.5, "Card", whole=True, most_ticks=12)
    chart = Chart(510, 178, x, Axis(0, 1, write=percent, most_ticks=2))
    names, colours = (*SEATS, "equilibrium"), (*_SEAT_COLOURS, BLUE)
    vectors = [*found.pair.strategies, found.equilibrium.probabilities]
    for place, (vector, colour) in enumerate(zip(vectors, colours, strict=True)):
        chances = np.array(vector, float)
        if cards > 20:
            edges = np.repeat(np.arange(cards + 1) + 0.5, 2)[1:-1]
            chart.line(edges, np.repeat(chances, 2), colour, "dashed" if place == 1 else "solid")
            continue
        for card, chance in enumerate(chances.tolist(), 1):
            left = card - 0.39 + 0.26 * place
            chart.band([left, left + 0.24], [0, 0], [max(chance, 0.012)] * 2, colour, "bar")
    legend = (legend_key(colour, name) for name, colour in zip(names, colours, strict=True))
    return join(
        heading("Chance of betting", legend), chart.draw("The chance of betting on each card")
    )


def answers(found: Analysis) -> Markup:
    rows = [
        (legend_key(colour, seat), f"bet on {cards_in_words(answer.cards)}", exact(answer.value))
        for seat, colour, answer in zip(SEATS, _SEAT_COLOURS, found.answers, strict=True)
    ]
    how: dict[Fraction | int, str] = {0: "never", 1: "always"}
    by_chance: dict[Fraction, list[int]] = {}
    for card, chance in enumerate(found.equilibrium.probabilities, 1):
        by_chance.setdefault(chance, []).append(card)
    parts = [
        f"{how.get(chance) or f'{exact(chance)} of the time'} on {cards_in_words(held)}"
        for chance, held in by_chance.items()
    ]
    which = "The equilibrium" if found.equilibrium.is_unique else "One of the equilibria"
    return join(
        heading("How to beat them"),
        table(["Against", "Best response", "Exploitability"], rows),
        note("Exploitability is what the best response wins a hand."),
        tag(
            "p.equilibrium", tag("b", which), ", which nothing beats, bets ", "; ".join(parts), "."
        ),
    )


def cutoffs(found: Analysis) -> Markup:
    cards = found.pair.game.cards
    names = [str(card) for card in range(1, cards + 1)]
    cell, marks = _SIDE / cards, []
    for other, best in enumerate(found.best_cutoffs):
        x, y = _MARGIN + (best - 1) * cell, 4 + other * cell
        if cards <= 8:
            marks.append(tag("rect.ring", x=x + 2, y=y + 2, width=cell - 4, height=cell - 4, rx=4))
        else:
            marks.append(
                tag("circle", cx=x + cell / 2, cy=y + cell / 2, r=min(cell / 3, 4.0), fill=INK)
            )
    picture = _payoffs(found.cutoffs, names, "cutoff", cards <= 8, marks)
    stated = (
        tag(
            "p.best-cutoff",
            f"Against {seat} the best cutoff is ",
            tag("b", each.cutoff),
            bool(each.ties) and f" (or {cards_in_words(each.ties)})",
            ". It earns ",
            tag("b", both_ways(each.value)),
            " a hand.",
        )
        for seat, each in reversed(list(zip(SEATS, found.best_against, strict=True)))
    )
    about = (
        stated,
        note("A cutoff player bets on every card from its cutoff up."),
        note("Blue is good for A, and orange for B. A's best cutoff is marked in each row."),
    )
    return join(
        heading("Cutoffs", tag("span.printed", "A's payoff a hand")),
        tag("div.beside-text", picture, tag("div", about)),
    )


def betting_sets(found: Analysis) -> Markup:
    loop = [
        tag("span.kind", "{", cards_in_words(each.cards).replace("no card", ""), "}")
        for each in found.cycle
    ]
    cycle: object = note("Best responses to B settle on ", loop[0], ".")
    if len(loop) > 1:
        steps = (
            [(each, " → ") for each in loop[:_MOST_IN_A_CYCLE]],
            "…" if len(loop) > _MOST_IN_A_CYCLE else loop[0],
        )
        cycle = (
            note(f"Best responses to B fall into a cycle of {len(loop)}:"),
            tag("p.cycle", steps),
        )
    if not found.sets:
        why = note(
            f"The table of all betting sets is drawn for decks of up to {MAX_SET_CARDS} cards."
        )
        return join(heading("Betting sets"), cycle, _strips(found), why)
    names = [name.removeprefix("set:") or "∅" for name in found.sets.strategies]
    places = [found.sets.strategies.index(each.strategy) for each in found.cycle]
    arrows = list(_arrows(places, _SIDE / len(names)))
    payoffs = np.array(found.sets.payoffs, float)
    picture = _payoffs(payoffs, names, "betting set", len(names) <= 8, arrows)
    about = note("The arrows follow it: A answers along a row, and B along a column.")
    return join(
        heading("Betting sets", tag("span.printed", "A's payoff a hand")),
        tag("div.beside-text", picture, tag("div", cycle, bool(arrows) and about)),
    )


def _strips(found: Analysis) -> Markup:
    """Draws a row for each set of the cycle, filled in on the cards that it bets."""
    cards, sets = found.pair.game.cards, found.cycle[:_MOST_IN_A_CYCLE]
    x = Axis(0.5, cards + 0.5, "The cards that each bets on", whole=True, most_ticks=12)
    chart = Chart(510, 250, x, Axis(-len(sets) - 0.5, -0.5, "Turn", lambda y: f"{-y:g}", True, 8))
    for row, each in enumerate(sets, 1):
        chart.band([0.5, cards + 0.5], [-row - 0.3] * 2, [0.3 - row] * 2, GREY, "stripe")
        for card in each.cards:
            chart.band([card - 0.45, card + 0.45], [-row - 0.3] * 2, [0.3 - row] * 2, INK, "bar")
    return chart.draw("The cycle of best responses")


def _payoffs(
    payoffs: Floats, names: list[str], what: str, with_numbers: bool, marks: Iterable[Markup]
) -> Markup:
    """Draws a table of payoffs. As in the paper, A's choice is the column and B's the row."""
    shares, cell = payoffs.T / (np.abs(payoffs).max() or 1), _SIDE / len(names)
    parts = [pixels(diverging(shares * (0.6 if with_numbers else 1)), _MARGIN, 4, _SIDE, _SIDE)]
    every = 1 if len(names) <= 16 else 10 * (len(names) // 100 + 1)
    for place, name in enumerate(names):
        if place == 0 or (place + 1) % every == 0:
            middle = (place + 0.5) * cell
            parts.append(text(name, _MARGIN - 5, middle + 8, "end"))
            if len(names) == 16 and what != "cutoff":
                upright = text(name, -_SIDE - 8, _MARGIN + middle + 4, "end")
                parts.append(tag("g", upright, transform="rotate(-90)"))
            else:
                parts.append(text(name, _MARGIN + middle, _SIDE + 20))
    parts += marks
    for (row, column), value in np.ndenumerate(payoffs.T if with_numbers else []):
        words = str(Fraction(value).limit_denominator(1000))
        words = words if len(words) <= 5 and float(Fraction(words)) == value else f"{value:.2g}"
        parts.append(
            text(words, _MARGIN + (column + 0.5) * cell, 8 + (row + 0.5) * cell, style="cell")
        )
    parts.append(text(f"A's {what}", _MARGIN + _SIDE / 2, _SIDE + 60))
    parts.append(tag("g", text(f"B's {what}", -_SIDE / 2, 11), transform="rotate(-90)"))
    return svg(_MARGIN + _SIDE + 8, _SIDE + 66, f"Payoffs of each {what}", parts)


def _arrows(places: list[int], cell: float) -> Iterator[Markup]:
    """Draws a cycle of best responses. The players take turns, so an odd cycle needs two laps."""
    turns = places * (1 + len(places) % 2) if len(places) > 1 else []
    stops = []
    for turn, place in enumerate(turns):
        column, row = (place, turns[turn - 1]) if turn % 2 == 0 else (turns[turn - 1], place)
        stops.append(np.array([_MARGIN + (column + 0.5) * cell, 4 + (row + 0.5) * cell]))
    for start, end in zip(stops, stops[1:] + stops[:1], strict=True):
        along = np.sign(end - start)
        aside = np.abs(along[::-1]) * np.sign(start - np.mean(stops, axis=0))
        # Along the outer side of the cells, clear of their numbers.
        tail, tip = (
            point + way * along * cell * 0.3 + aside * cell * 0.33
            for point, way in ((start, 1), (end, -1))
        )
        points = (tail, tip, tip - 6 * along + 4 * aside, tip, tip - 6 * along - 4 * aside)
        yield tag("path.arrow", d="M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points))
        corner = start - cell / 2 + 1
        yield tag("rect.ring", x=corner[0], y=corner[1], width=cell - 2, height=cell - 2, rx=4)
