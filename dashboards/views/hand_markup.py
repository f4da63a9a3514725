"""Cards and betting, as both Replay and Play show them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from markupsafe import Markup

from pokerlab.abm import Game, Hand
from pokerlab.abm.rules.hand import Told
from pokerlab.dashboards.widgets.markup import tag


def faces(game: Game, cards: Iterable[int]) -> Markup:
    shown = []
    for card in cards:
        large, small = game.card_face(card)
        style = "span.face." + "warm" * (small in ("♦", "♥"))
        name = game.describe_card(card)
        shown.append(tag(style, large, small and tag("small", small), data_card=name))
    return tag("div.cards", shown)


def backs(count: int) -> Markup:
    return tag("div.cards", [tag("span.back", role="img", aria_label="face down")] * count)


def board(game: Game, cards: Sequence[int]) -> Markup:
    """Each street's cards, over its name."""
    streets = _streets(game, cards, 0) or [("", cards)]
    return tag("div.board", (tag("div", faces(game, own), tag("p", name)) for name, own in streets))


def betting(
    game: Game, names: Sequence[Markup], actions: Sequence[Told], last_board: Sequence[int]
) -> Iterator[Markup]:
    """The actions in turn, and between them the shared cards as they were turned up."""
    dealt = 0
    for seat, words, cards in actions:
        yield from _turned_up(game, cards, dealt)
        yield tag("li.move", names[seat], " ", words)
        dealt = len(cards)
    yield from _turned_up(game, last_board, dealt)


def whole_hand(game: Game, names: Sequence[Markup], played: Hand) -> Iterator[Markup]:
    """It tells of no card that was not shown."""
    if not played.moves:
        yield tag("li", "With no chips left to bet, nobody acts.")
    elif not game.first_seat_name:
        yield tag("li.aside", "Both choose at once.")
    yield from betting(game, names, list(map(game.told, played.moves)), played.board)
    winner = int(played.won[1] > 0)
    if not played.won[0]:
        yield tag("li.result", "The pot is split.")
        return
    own, other = (
        game.describe_showdown(played.cards[seat], played.board) if played.showdown else None
        for seat in (winner, 1 - winner)
    )
    how = own and (f": the better {own}" if own == other else f": {own} beats {other}")
    yield tag("li.result", names[winner], f" wins {played.won[winner]:,}", how)


def _turned_up(game: Game, cards: Sequence[int], dealt: int) -> Iterator[Markup]:
    for name, own in _streets(game, cards, dealt):
        yield tag("li.street", name.capitalize(), faces(game, own))


def _streets(game: Game, cards: Sequence[int], dealt: int) -> list[tuple[str, Sequence[int]]]:
    """The name and the cards of each street after the first `dealt` cards."""
    sizes = [size for size in sorted(game.street_names) if dealt < size <= len(cards)]
    return [(game.street_names[end], cards[start:end]) for start, end in pairwise([dealt, *sizes])]
