"""What the Play view shows. Of the opponent's cards it may read only those of a showdown."""

import math

from markupsafe import Markup

from pokerlab.abm import Game, Hand
from pokerlab.abm.engine import SoFar
from pokerlab.dashboards.state.person_match import PersonMatch
from pokerlab.dashboards.views import hand_markup
from pokerlab.dashboards.widgets.markup import (
    Colours,
    count,
    figures,
    heading,
    headline,
    join,
    kind,
    note,
    tag,
)
from pokerlab.scenarios.measures.statistics import proportion

_MOST_RECENT = 3
_GOOD_PLAYER = 0.6  # the win rate in the example of what one match can tell


def story(played: PersonMatch) -> Markup:
    match, opponent = played.match, played.record.names[1]
    chips = dict(zip(("Your chips", "Its chips"), played.stacks, strict=True))
    title = headline(
        f"You against {opponent}", "Win all its chips. Click an action, or press its key."
    )
    if match.won is not None:
        winner = "You win" if match.won else f"{opponent} wins"
        title = headline(f"{winner} the match", f"It took {count(len(match.hands), 'hand')}.")
    return join(title, figures({name: f"{each:,}" for name, each in chips.items()}))


def table(played: PersonMatch, now: SoFar, colours: Colours) -> Markup:
    match, names = played.match, _names(played, colours)
    game, pot = match.game, match.game.pot_in(match.spot)
    about = game.describe_showdown(now.cards, now.board) or game.describe_private_cards(now.cards)
    hands = (
        (hand_markup.faces(game, now.cards), about),
        (hand_markup.backs(len(now.cards)), about and "Face down"),
    )
    mine, theirs = (
        tag(
            "div.seat",
            tag("h3", names[seat]),
            cards,
            tag("p.group", words),
            tag("p.chips", f"{played.stacks[seat]:,} chips at the deal"),
            now.button == seat and bool(game.first_seat_name) and _button(game),
        )
        for seat, (cards, words) in enumerate(hands)
    )
    middle = tag(
        "div.middle",
        pot is not None and tag("div.pot", "Pot ", tag("b", f"{pot:,}")),
        hand_markup.board(game, now.board)
        if now.board
        else tag("div.no-board", "\N{NO-BREAK SPACE}"),
    )
    turn = "Your turn." if game.first_seat_name else "Both choose at once."
    moves = hand_markup.betting(game, names, now.actions, now.board), tag("li.result", turn)
    return join(
        heading(f"Hand {now.number:,}", f"{game.level_name} {now.level:,}"),
        tag(
            "div.deal",
            tag("div.felt", mine, middle, theirs),
            tag("div.latest", tag("ol.moves", moves)),
        ),
    )


def recent_hands(played: PersonMatch, colours: Colours) -> Markup:
    """Those that ended with the person's last action or after it, or else the last that did."""
    hands, names = played.match.hands, _names(played, colours)
    recent = hands[min(played.seen, len(hands) - 1) :]
    shown = [recent[0], *recent[1:][1 - _MOST_RECENT :]]
    title = "The last hand" if len(shown) == 1 else "Since your last action"
    return join(heading(title), (_ended(played.match.game, names, each) for each in shown))


def lesson(played: PersonMatch) -> Markup:
    rate = proportion(int(bool(played.match.won)), 1)
    # The usual size of a sample: a two-sided test at 5%, that finds the lead four times in five.
    reach = 1.96 * 0.5 + 0.84 * math.sqrt(_GOOD_PLAYER * (1 - _GOOD_PLAYER))
    needed = round((reach / (_GOOD_PLAYER - 0.5)) ** 2, -1)
    return join(
        heading("One match says little about skill"),
        note(
            f"After this one, the 95% interval for your win rate runs from {rate.low:.0%} to "
            f"{rate.high:.0%}. A player who wins {_GOOD_PLAYER:.0%} of all matches still loses "
            f"{1 - _GOOD_PLAYER:.0%} of them, and it takes about {needed:,.0f} matches to tell "
            "that player from a coin toss."
        ),
    )


def _ended(game: Game, names: list[Markup], played: Hand) -> Markup:
    theirs = played.cards[1]
    hands = (
        hand_markup.faces(game, played.cards[0]),
        hand_markup.faces(game, theirs) if played.showdown else hand_markup.backs(len(theirs)),
    )
    return tag(
        "div.ended",
        tag("div.shown", tag("b", f"Hand {played.number:,}"), zip(names, hands, strict=True)),
        tag("ol.moves", hand_markup.whole_hand(game, names, played)),
    )


def _button(game: Game) -> Markup:
    return tag("span.button", game.first_seat_name)


def _names(played: PersonMatch, colours: Colours) -> list[Markup]:
    lineup = played.match.lineup
    labels = [lineup.labels[each] for each in lineup.entrants]
    return [kind(a, colours, b) for a, b in zip(labels, played.record.names, strict=True)]
