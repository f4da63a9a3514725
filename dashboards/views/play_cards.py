"""What the Play view shows. Of the opponent's cards it may read only those of a showdown."""

import math

from markupsafe import Markup

from pokerlab.abm import Hand
from pokerlab.dashboards.state.person_match import PersonMatch
from pokerlab.dashboards.state.table_hand import TableHand
from pokerlab.dashboards.views import hand_markup
from pokerlab.dashboards.widgets.controls import Element
from pokerlab.dashboards.widgets.markup import (
    Colours,
    count,
    heading,
    headline,
    join,
    note,
    tag,
)
from pokerlab.scenarios.measures.statistics import proportion

_MOST_RECENT = 3
_GOOD_PLAYER = 0.6  # the win rate in the example of what one match can tell


def story(played: PersonMatch) -> Markup:
    """Returns the headline, which keeps the match's end back while an earlier showdown is shown."""
    match, opponent = played.match, played.names[1]
    if match.won is None or played.showdown not in (None, match.hands[-1]):
        return headline(
            f"You against {opponent}", "Win all its chips. Click an action, or press its key."
        )
    winner = "You win" if match.won else f"{opponent} wins"
    return headline(f"{winner} the match", f"It took {count(len(match.hands), 'hand')}.")


def table(played: PersonMatch, hand: Hand | None, colours: Colours, *below: Element) -> Element:
    """Shows a hand that is over, or else the one that waits for the person."""
    game, now, own = played.match.game, hand or played.match.so_far, _own(played, colours)
    shown = played.ended(hand, own) if hand else played.waiting(own)
    assert now
    assert shown
    notes = []
    if not hand:
        cards = tuple(card for card in shown.seats[0].cards if card is not None)
        about = game.describe_showdown(cards, now.board) or game.describe_private_cards(cards)
        notes = [tag("p.result", "Your turn", about and tag("small", f" ({about})"))]
    title = heading(f"Hand {now.number:,}", f"{game.level_name} {now.level:,}")
    return hand_markup.hand_card(shown, title, notes, *below)


def recent_hands(played: PersonMatch, colours: Colours) -> Markup:
    """Tells the hands that ended with the person's last action or after it, or else the last."""
    hands, own = played.match.hands, _own(played, colours)
    recent = hands[min(played.seen, len(hands) - 1) :]
    shown = [recent[0], *recent[1:][1 - _MOST_RECENT :]]
    title = "The last hand" if len(shown) == 1 else "Since your last action"
    return join(heading(title), (_ended(each.number, played.ended(each, own)) for each in shown))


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


def _ended(number: int, hand: TableHand) -> Markup:
    seats = ((hand_markup.name_of(s), hand_markup.faces(hand.game, s.cards)) for s in hand.seats)
    return tag(
        "div.ended", tag("div.shown", tag("b", f"Hand {number:,}"), seats), hand_markup.story(hand)
    )


def _own(played: PersonMatch, colours: Colours) -> list[str]:
    lineup = played.match.lineup
    return [colours[lineup.labels[each]] for each in lineup.entrants]
