"""The one picture of a table, for 2 to 10 seats, and the story of its hand line by line."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np
from markupsafe import Markup

from pokerlab.abm import Game
from pokerlab.dashboards.state.table_hand import (
    HandEnding,
    HandMoment,
    HandSeat,
    TableHand,
    is_all_in,
    moments,
    streets,
)
from pokerlab.dashboards.widgets.bracket import BOLT
from pokerlab.dashboards.widgets.controls import Element, box, html
from pokerlab.dashboards.widgets.markup import join, shorten, tag
from pokerlab.dashboards.widgets.table import stepper

_MOST_MOMENTS = 120  # of a war of small raises, of which the first and the last are shown
_WIDE, _TALL = 2.4, 0.8  # the table's width over its height, on a laptop and on a phone


def hand_card(
    hand: TableHand, title: Markup, notes: Iterable[Markup] = (), *below: Element
) -> Element:
    """Shows the hand at its last moment, from which the browser steps through it by itself.

    `notes` are further lines at the end of its story.
    """
    found = moments(hand)
    lines = [join(_lines(hand, moment)) for moment in found]
    if (more := len(found) - _MOST_MOMENTS) > 0:
        left_out = slice(_MOST_MOMENTS // 2, _MOST_MOMENTS // 2 + more)
        del found[left_out], lines[left_out]
        lines[left_out.start - 1] += tag("p.aside", f"… and {more:,} more actions")
    lines[-1] += join(notes)
    turns = [each.act.seat if each.act else None for each in found[1:]]
    turns.append(None if hand.ending else 0)
    pictures = [_table(hand, moment, turn) for moment, turn in zip(found, turns, strict=True)]
    return box("card hand", html("", title), stepper(pictures, lines), *below)


def story(hand: TableHand) -> Markup:
    """Tells the hand in words alone."""
    found = moments(hand)[-_MOST_MOMENTS:]
    return tag("div.moves", (_lines(hand, moment) for moment in found))


def faces(game: Game, cards: Iterable[int | None]) -> Markup:
    return tag("span.cards", (_face(game, card) for card in cards))


def name_of(seat: HandSeat) -> Markup:
    dot = seat.colour and tag("i.dot", style=f"background:{seat.colour}")
    return tag("span.kind", dot, shorten(seat.name, 18))


def _face(game: Game, card: int | None) -> Markup:
    if card is None:
        return tag("span.back", role="img", aria_label="face down")
    large, small = game.card_face(card)
    style = "span.face." + "warm" * (small in ("♦", "♥"))
    return tag(style, large, small and tag("small", small), data_card=game.describe_card(card))


def _table(hand: TableHand, now: HandMoment, turn: int | None) -> Markup:
    pot = sum(now.paid) or hand.pot
    sides = len(now.pots) > 1 and [
        tag("span", "Side " if place else "Main ", hand.write(amount))
        for place, amount in enumerate(now.pots)
    ]
    middle = tag(
        "div.middle",
        tag("div.pot", bool(pot) and ("Pot ", tag("b", hand.write(pot or 0)))),
        tag("div.board", faces(hand.game, now.board)),
        tag("div.side-pots", sides),
    )
    seats = (_seat(hand, now, place, place == turn) for place in range(len(hand.seats)))
    size = "heads-up" if len(hand.seats) == 2 else "ring-game"
    return tag(f"div.poker-table.{size}", tag("div.felt"), middle, seats)


def _seat(hand: TableHand, now: HandMoment, place: int, is_to_act: bool) -> Markup:
    seat, game = hand.seats[place], hand.game
    ending = hand.ending if now.what == "end" else None
    won = ending.won[place] if ending and ending.won else None
    stack = seat.stack - now.paid[place] if won is None else seat.stack + won
    chips = hand.write(stack) if math.isfinite(stack) else "\N{NO-BREAK SPACE}"
    if won is None and is_all_in(seat, now.paid[place]):
        chips = "All-in"
    has_folded, known = place in now.folded, _known(seat)
    is_shown = ending and place in ending.shown
    said = _showdown(hand, place) if is_shown else None
    about = filter(
        None, [seat.name, seat.kind, game.describe_private_cards(known) if known else ""]
    )
    plate = tag(
        "div.plate",
        tag("h3", name_of(seat)),
        seat.kind and tag("p.plays", seat.kind),
        tag("p.chips", chips, bool(won) and (" ", tag("b", hand.write(won or 0, "+")))),
        place == hand.button and bool(game.first_seat_name) and _button(game),
        title=", ".join(about),
    )
    said = said or now.said[place]
    states = {"folded": has_folded, "won": (won or 0) > 0, "to-act": is_to_act}
    where = _places(len(hand.seats))[place - hand.bottom]
    return join(
        tag(
            ".".join(["div.seat", *(name for name, holds in states.items() if holds)]),
            faces(game, seat.cards),
            plate,
            seat.mood and tag("span.mood", BOLT, " ", shorten(seat.mood, 14)),
            said and tag("span.said", said),
            style=where,
        ),
        now.bets[place] > 0 and tag("div.bet", hand.write(now.bets[place]), style=where),
    )


def _button(game: Game) -> Markup:
    name = game.first_seat_name
    return tag("span.button", "D" if name == "button" else name, title=name)


@cache
def _places(count: int) -> list[str]:
    """Gives CSS for seats at equal distances round a table, clockwise from the bottom.

    Each has its place from -1 to 1, on a wide table and on a tall one, and that of its bet.
    """
    angles = np.linspace(0, 2 * np.pi, 721)
    x, y = (np.sign(v) * np.abs(v) ** 0.62 for v in (-np.sin(angles), np.cos(angles)))
    found = []
    for shape in (_WIDE, _TALL):
        way = np.append(0, np.hypot(shape * np.diff(x), np.diff(y)).cumsum())
        stops = way[-1] * np.arange(count) / count
        found += [np.interp(stops, way, x), np.interp(stops, way, y)]
    # On a phone the board fills the middle, so bets keep above it or below it.
    found.append(np.where(found[3] > -0.01, 1, -1) * (0.26 + 0.25 * np.abs(found[3])))
    style = "--x:{:.2f};--y:{:.2f};--tall-x:{:.2f};--tall-y:{:.2f};--tall-bet:{:.2f}"
    return [style.format(*each) for each in zip(*found, strict=True)]


def _lines(hand: TableHand, now: HandMoment) -> Iterator[Markup]:
    names = list(map(name_of, hand.seats))
    if now.returned:
        seat, amount = now.returned
        yield tag("p.aside", names[seat], f" takes back {hand.write(amount)}, uncalled")
    if now.what == "deal":
        yield from _deal(hand, names)
    elif now.act:
        seat = now.act.seat
        is_last_chip = now.act.paid and is_all_in(hand.seats[seat], now.paid[seat])
        yield tag("p.move", names[seat], " ", now.act.words, ", all-in" * bool(is_last_chip))
    elif now.what == "street":
        name, cards = (streets(hand.game, now.board) or [("board", now.board)])[-1]
        yield tag("p.street", name.capitalize(), faces(hand.game, cards))
    elif hand.ending:
        yield from _results(hand, hand.ending, now, names)


def _deal(hand: TableHand, names: Sequence[Markup]) -> Iterator[Markup]:
    posts = [act for act in hand.acts if act.words and act.role in ("blind", "dead")]
    if antes := sum(act.paid for act in hand.acts if not act.words):
        yield tag("p.aside", f"The antes come to {hand.write(antes)}.")
    yield from (tag("p.aside", names[act.seat], " ", act.words) for act in posts)
    if hand.ending and not any(act.role in ("move", "fold") for act in hand.acts):
        yield tag("p.aside", "With no chips left to bet, nobody acts.")
    elif not posts:
        yield tag("p.aside", "The deal." if hand.game.first_seat_name else "Both choose at once.")


def _results(
    hand: TableHand, ending: HandEnding, now: HandMoment, names: Sequence[Markup]
) -> Iterator[Markup]:
    if ending.won is None:
        yield tag("p.result", "The file does not show who won.")
        return
    taken = [round(won + paid, 6) for won, paid in zip(ending.won, now.paid, strict=True)]
    winners = [seat for seat, amount in enumerate(taken) if amount > 0]
    if not winners:
        yield tag("p.result", "The pot is split.")
    for seat in winners:
        own = _showdown(hand, seat) if seat in ending.shown else None
        if own and len(ending.shown) == 2 and len(winners) == 1:
            other = _showdown(hand, sum(ending.shown) - seat)
            if other:
                own = f"the better {own}" if own == other else f"{own} beats {other}"
        yield tag("p.result", names[seat], f" wins {hand.write(taken[seat])}", own and f": {own}")
    if ending.rake > 0:
        yield tag("p.aside", f"The house takes {hand.write(ending.rake)}.")


def _known(seat: HandSeat) -> tuple[int, ...]:
    return tuple(card for card in seat.cards if card is not None)


def _showdown(hand: TableHand, seat: int) -> str | None:
    known = _known(hand.seats[seat])
    return hand.game.describe_showdown(known, hand.board) if known else None
