"""Reads one hand of PHH, the Poker Hand History format, which is TOML."""

import math
import re
from collections.abc import Mapping
from datetime import date, datetime, time
from typing import Any

import rtoml

from pokerlab.abm.values.reading import MAX_CHIPS
from pokerlab.scenarios.hands.pots import settled
from pokerlab.scenarios.hands.recorded import (
    CARDS,
    ROUNDING,
    Reason,
    RecordedHand,
    Unit,
    UnusableHand,
    Verb,
)

# A line such as [1], where a hand begins in a file of many.
START = re.compile(rb"\[[\w \t\"'-]{1,100}\][ \t]*(?:#|\r|$)", re.MULTILINE)
MARK = re.compile(rb"^\W{0,9}variant\W{0,9}=", re.MULTILINE)

# PHH has no field for the rake, so it is what the winners do not get. More than this share of
# the pot, and a big blind besides when the game is for money, is taken for an error.
_MOST_RAKE = 0.1
_NEEDED = ("variant", "antes", "blinds_or_straddles", "starting_stacks", "actions")


def read_hand(text: str) -> RecordedHand:
    """Reads the text of a `.phh` file, or of one hand of a `.phhs` file with its heading."""
    try:
        fields = rtoml.loads(text)
    except rtoml.TomlParsingError:
        is_whole = text.count("[") == text.count("]") and not text.rstrip().endswith("=")
        if is_whole and text.endswith("\n"):
            raise UnusableHand(Reason.UNREADABLE, "it is not valid TOML") from None
        raise UnusableHand(Reason.CUT_SHORT, "it ends in the middle of a field") from None
    if len(fields) == 1 and isinstance(inner := next(iter(fields.values())), dict):
        fields = inner
    return hand_of(fields)


def hand_of(fields: Mapping[str, Any]) -> RecordedHand:
    """Plays a hand through from its PHH fields.

    It raises `UnusableHand` unless it is a whole hand of no-limit hold'em whose money adds up.
    """
    try:
        return _played(fields, is_blind_whole=True)
    except UnusableHand as error:
        if error.reason is not Reason.MONEY:
            raise
    # When the big blind is short, poker has the others call a whole one, and pokerkit does not.
    return _played(fields, is_blind_whole=False)


def _played(fields: Mapping[str, Any], is_blind_whole: bool) -> RecordedHand:
    if fields.get("variant", "NT") != "NT":
        raise UnusableHand(Reason.OTHER_GAME, "it is not no-limit hold'em")
    for name in _NEEDED:
        if name not in fields:
            raise UnusableHand(Reason.CUT_SHORT, f"it has no {name}")
    actions = [text.partition("#")[0].split() for text in _list(fields, "actions", str)]
    stacks = _amounts(fields, "starting_stacks")
    antes, blinds = _amounts(fields, "antes"), _amounts(fields, "blinds_or_straddles")
    labels = [f"p{place}" for place in range(1, len(stacks) + 1)]
    players = _list(fields, "players", str, len(stacks)) if "players" in fields else labels
    # Heads-up, p1 is the big blind, though the blinds are written the usual way round. But when
    # they are equal p1 may act first, and then it is on the button.
    order = 1
    if len(stacks) == 2:
        first = next((words[0] for words in actions if words and words[0] != "d"), "p2")
        order = -1 if blinds[0] == blinds[1] and first == "p1" else 1
        antes, blinds = antes[::-order], blinds[::-order]

    hand = RecordedHand(
        players=players[::order],
        stacks=stacks[::order],
        big_blind=_big_blind(fields, blinds),
        unit=_unit(fields),
        number=str(fields.get("hand", "")),
        table=str(fields.get("table", "")),
        time=_time(fields),
    )
    _post(hand, antes, blinds, are_antes_matched=fields.get("ante_trimming_status") is True)
    if is_blind_whole and any(blinds):
        hand.bet = max(hand.bet, hand.big_blind)
    mucked, is_known = _play(hand, actions, {name: n for n, name in enumerate(labels[::order])})
    hand.check_end()
    _return_uncalled(hand)
    if is_known:
        _pay_out(hand, settled(hand, mucked), fields, order)
    return hand


def _list(fields: Mapping[str, Any], name: str, kind: Any, size: int | None = None) -> list[Any]:
    values = fields[name]
    if not isinstance(values, list) or not all(isinstance(each, kind) for each in values):
        raise UnusableHand(Reason.UNREADABLE, f"its {name} are not written as PHH has them")
    if size not in (None, len(values)):
        raise UnusableHand(Reason.UNREADABLE, f"its {name} are not one for each player")
    return values


def _amounts(fields: Mapping[str, Any], name: str) -> list[float]:
    size = None if name == "starting_stacks" else len(fields["starting_stacks"])
    values = _list(fields, name, (int, float), size)
    least = -MAX_CHIPS if name == "blinds_or_straddles" else 0
    most = math.inf if name.endswith("stacks") else MAX_CHIPS
    if not all(least <= each <= 10 * MAX_CHIPS or each == most for each in values):
        raise UnusableHand(Reason.UNREADABLE, f"its {name} are not amounts of chips")
    return list(map(float, values))


def _big_blind(fields: Mapping[str, Any], blinds: list[float]) -> float:
    """Returns the big blind, or the least bet in a game that has only antes."""
    least_bet = fields.get("min_bet")
    return max([0, *blinds[:2]]) or (least_bet if isinstance(least_bet, int | float) else 0)


def _unit(fields: Mapping[str, Any]) -> Unit:
    if "level" in fields:
        return Unit.TOURNAMENT
    if "currency" in fields or "currency_symbol" in fields:
        return Unit.MONEY
    return Unit.TOURNAMENT if "event" in fields else Unit.CHIPS


def _time(fields: Mapping[str, Any]) -> datetime | None:
    if not isinstance(fields.get("time"), time) or not {"year", "month", "day"} <= fields.keys():
        return None
    try:
        day = date(fields["year"], fields["month"], fields["day"])
    except (TypeError, ValueError, OverflowError):
        raise UnusableHand(Reason.UNREADABLE, "its date does not exist") from None
    return datetime.combine(day, fields["time"], None)


def _post(
    hand: RecordedHand, antes: list[float], blinds: list[float], are_antes_matched: bool
) -> None:
    """Posts the antes and blinds.

    A negative blind is posted out of turn, and its part above one big blind counts toward no bet.
    """
    for seat, ante in enumerate(antes):
        if ante:
            hand.act(seat, "ante", min(ante, hand.stacks[seat]))
            hand.dead[seat] = 0.0 if are_antes_matched else hand.paid[seat]
    for seat in (1, 0) if len(blinds) == 2 else range(len(blinds)):
        if blinds[seat]:
            posted = min(abs(blinds[seat]), hand.stacks[seat] - hand.paid[seat])
            live = posted if blinds[seat] > 0 else min(posted, hand.big_blind)
            hand.act(seat, "dead blind", posted - live)
            hand.act(seat, "blind", live)


def _play(
    hand: RecordedHand, actions: list[list[str]], seats: dict[str, int]
) -> tuple[set[int], bool]:
    """Plays the actions. Returns the seats that mucked, and whether all payments are known."""
    mucked, acted, is_known = set(), set[int](), True
    for words in actions:
        match words:
            case ["d", "dh", label, cards] if label in seats:
                if _show(hand, seats[label], cards):
                    hand.seen_at_deal.add(seats[label])
            case [label, "f"] if label in seats:
                hand.act(seats[label], "fold")
            case [label, "cc"] if label in seats:
                acted.add(seat := seats[label])
                _check_or_call(hand, seat)
            case [label, "cbr", total] if label in seats:
                acted.add(seat := seats[label])
                verb: Verb = "raise" if hand.bet or not hand.street else "bet"
                hand.act(seat, verb, _total(total, hand.bet) - hand.bets[seat])
            case ["d", "db", cards]:
                is_known &= _end_street(hand, acted, Reason.MONEY)
                hand.deal(hand.board + _cards(cards))
                acted = set()
            case [label, "sm"] if label in seats:
                mucked.add(seats[label])
            case [label, "sm", cards] if label in seats:
                if cards != "-":  # which stands for the cards that it was dealt
                    _show(hand, seats[label], cards)
            case [_, *_]:
                raise UnusableHand(Reason.UNREADABLE, "one of its actions is not one of hold'em")
    return mucked, _end_street(hand, acted, Reason.CUT_SHORT) and is_known


def _check_or_call(hand: RecordedHand, seat: int) -> None:
    """Records a check or call, unless nobody is left to bet against, when it is no decision."""
    reach = [
        bet + stack - paid
        for bet, stack, paid in zip(hand.bets, hand.stacks, hand.paid, strict=True)
    ]
    deepest = max((reach[other] for other in hand.still_in if other != seat), default=0)
    room = min(reach[seat], deepest) - hand.bets[seat]
    if room > ROUNDING * hand.big_blind or seat in hand.folded:
        owed = min(hand.bet, reach[seat]) - hand.bets[seat]
        hand.act(seat, "check" if hand.is_same(owed, 0) else "call", max(0.0, owed))


def _end_street(hand: RecordedHand, acted: set[int], otherwise: Reason) -> bool:
    """Raises if somebody has yet to act. False if an unknown stack may have gone all-in."""
    bet, still_in = max(hand.bets), hand.still_in
    with_chips = [seat for seat in still_in if not hand.is_same(hand.paid[seat], hand.stacks[seat])]
    for seat in with_chips if len(still_in) > 1 else []:
        if not hand.is_same(hand.bets[seat], bet) or (seat not in acted and len(with_chips) > 1):
            if math.inf not in hand.stacks or not (hand.street or seat in acted):
                raise UnusableHand(otherwise, "a street ends before everyone has matched the bet")
            return False
    return True


def _total(text: str, bet: float) -> float:
    try:
        total = float(text)
    except ValueError:
        total = math.nan
    if not bet < total < MAX_CHIPS * 10:
        raise UnusableHand(Reason.MONEY, "a raise is not to an amount above the bet")
    return total


def _cards(text: str) -> list[int]:
    try:
        return [CARDS[text[place : place + 2]] for place in range(0, len(text), 2)]
    except KeyError:
        raise UnusableHand(Reason.UNREADABLE, "a card is not written like As or Td") from None


def _show(hand: RecordedHand, seat: int, cards: str) -> bool:
    if len(cards) != 4:
        raise UnusableHand(Reason.UNREADABLE, "a player does not have two cards")
    if "?" in cards:
        return False
    first, second = _cards(cards)
    if {first, second} != set(hand.cards.setdefault(seat, (first, second))):
        raise UnusableHand(Reason.UNREADABLE, "a player shows other cards than it was dealt")
    return True


def _return_uncalled(hand: RecordedHand) -> None:
    matched = [paid - dead for paid, dead in zip(hand.paid, hand.dead, strict=True)]
    second, most = sorted(matched)[-2:]
    hand.paid[matched.index(most)] -= most - second


def _pay_out(
    hand: RecordedHand, by_cards: list[float] | None, fields: Mapping[str, Any], order: int
) -> None:
    """Sets what each seat collects: from the file, after checking it, or else by the cards."""
    if "finishing_stacks" in fields and math.inf not in hand.stacks:
        ends = zip(
            _amounts(fields, "finishing_stacks")[::order], hand.stacks, hand.paid, strict=True
        )
        collected = [end - start + paid for end, start, paid in ends]
    elif "winnings" in fields and any(winnings := _amounts(fields, "winnings")):
        collected = winnings[::order]
    else:
        hand.collected = by_cards
        return

    pot = sum(hand.paid)
    rake = 0.0 if hand.is_same(pot, sum(collected)) else pot - sum(collected)
    most = _MOST_RAKE * pot + hand.big_blind * (hand.unit is Unit.MONEY)
    if not (0 <= rake <= most or rake == fields.get("_rake")):
        raise UnusableHand(Reason.MONEY, f"{sum(collected):g} was collected from a pot of {pot:g}")
    odd_chips = min(1, hand.big_blind) * len(collected)
    for seat, got in enumerate(collected):
        due = by_cards[seat] if by_cards else pot * (seat not in hand.folded)
        if not hand.is_same(got, 0) and not (0 < got <= due + odd_chips and due):
            raise UnusableHand(Reason.MONEY, "its result is not that of its actions and cards")
    hand.collected, hand.rake = collected, rake
