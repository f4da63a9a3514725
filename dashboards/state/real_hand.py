"""Turns a hand of a hand history into a hand for the picture of a table."""

import math

from pokerlab.abm.holdem.game import Holdem
from pokerlab.abm.holdem.table_cards import board_size_on
from pokerlab.dashboards.state.table_hand import Act, HandEnding, HandSeat, Role, TableHand
from pokerlab.scenarios.hands.recorded import RecordedHand

_ROLES: dict[str, Role] = {"fold": "fold", "blind": "blind", "ante": "ante", "dead blind": "dead"}
_WORDS = {
    **{"fold": "folds", "check": "checks", "call": "calls {paid}", "bet": "bets {paid}"},
    **{"raise": "raises to {total}", "blind": "posts a blind, {paid}", "ante": ""},
    "dead blind": "posts {paid}, which counts as no bet",
}


def from_file(hand: RecordedHand, hero: str | None = None) -> TableHand:
    """Describes a real hand, with the `hero` at the bottom of the table if it was dealt in."""
    count, still_in = len(hand.players), hand.still_in
    seats = [
        HandSeat(name, hand.stacks[seat], hand.cards.get(seat, (None, None)))
        for seat, name in enumerate(hand.players)
    ]
    acts = [
        Act(seat, "", tuple(hand.board[: board_size_on(street)]), paid, _ROLES.get(verb, "move"))
        for street, seat, verb, _, paid, _ in hand.actions
    ]
    for place, act in enumerate(acts):  # The big blind may pay the ante for the whole table.
        if act.role == "ante" and hand.dead[act.seat] >= act.paid:
            acts[place] = act._replace(role="dead")
    rake = 0 if math.isnan(hand.rake) else hand.rake
    ending = HandEnding(hand.winnings, still_in if len(still_in) > 1 else (), rake)
    bottom = hand.players.index(hero) if hero in hand.players else count - 1
    table = TableHand(Holdem(), seats, count - 1, acts, tuple(hand.board), ending, bottom=bottom)
    words = (
        _WORDS[each.verb].format(paid=table.write(each.paid), total=table.write(each.total))
        for each in hand.actions
    )
    return table._replace(acts=[act._replace(words=w) for act, w in zip(acts, words, strict=True)])
