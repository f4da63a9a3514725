"""Reads one hand of PokerStars' English text, of a cash game or a tournament."""

import re
from datetime import datetime
from functools import lru_cache
from itertools import takewhile

from pokerlab.scenarios.hands.recorded import CARDS, Reason, RecordedHand, Unit, UnusableHand, Verb

# Where a hand begins. Files that were joined have byte order marks inside them.
START = re.compile(rb"PokerStars (?:Zoom |Home Game )?(?:Hand|Game) #\d")

_MOST_SEATS = 99
_GAME = re.compile(r"(?<!6\+ )Hold'em No Limit")
_BLINDS = re.compile(r"(?:\(|, )[^\s/()]+/([^\s/()]+)")  # A mixed game has them after a comma.
_TIME = re.compile(r"(\d{4})/(\d\d?)/(\d\d?)[ -]+(\d\d?):(\d\d):(\d\d)")
_TABLE = re.compile(r"Table '(.*)' [^']*Seat #(\d\d?) is the button")
_SEAT = re.compile(r"Seat (\d\d?): (.+) \((\S+) in chips[,)]")
_AMOUNT = re.compile(r"[$€£₹¥]?((?:\d{1,13}|[1-9]\d{0,2}(?:,\d{3}){1,4})(?:\.\d{1,4})?)")
_STREET = re.compile(r"\*\*\* (FIRST |SECOND )?(?:FLOP|TURN|RIVER) \*\*\*(.*)")
_CARD = re.compile(r"\b[2-9TJQKA][cdhs]\b")
_HOLE = r"\[([2-9TJQKA][cdhs]) ([2-9TJQKA][cdhs])\]"
_SHOWN = re.compile(_HOLE)
_DEALT = re.compile(rf"Dealt to (.+) {_HOLE}")
_UNCALLED = re.compile(r"Uncalled bet \((\S+)\) returned to (.+)")
_COLLECTED = re.compile(r"(.+) collected (\S+) from (?:main |side )?pot(?:-\d+)?")
_CASHED_OUT = re.compile(r"(.+) cashed out the hand for (\S+)(?: \| Cash Out Fee \S+)?")
_TOTAL = re.compile(r"Total pot (\S+) [^|\n]*\| Rake (\S+)")
_IN_SUMMARY = re.compile(rf"Seat (\d\d?): .* (?:showed|mucked) {_HOLE}(.*)")
_WON = re.compile(r"won \((\S+)\)")
_VERBS = ("folds", "posts", "calls", "raises", "checks", "bets")


def read_hand(text: str) -> RecordedHand:
    """Reads the text of one hand.

    It raises `UnusableHand` unless it is a whole hand of no-limit hold'em whose money adds up.
    """
    before, _, summary = text.rpartition("*** SUMMARY ***")
    if not before:
        raise UnusableHand(Reason.CUT_SHORT, "it has no summary")
    header, *lines = filter(None, map(str.strip, before.splitlines()))
    game = _GAME.search(header)
    if game is None:
        raise UnusableHand(Reason.OTHER_GAME, "it is not no-limit hold'em")
    table, blinds = lines and _TABLE.match(lines[0]), _BLINDS.search(header, game.end())
    if not table or blinds is None:
        raise UnusableHand(Reason.UNREADABLE, "its first two lines lack the blinds or the button")

    seats = [seat.groups() for seat in takewhile(bool, map(_SEAT.match, lines[1:])) if seat]
    play = lines[len(seats) + 1 :]
    seated = _dealt_in(seats[:_MOST_SEATS], "\n".join(["", *play]), button=int(table[2]))
    hand = RecordedHand(
        players=[name for _, name, _ in seated],
        stacks=[_amount(stack) for _, _, stack in seated],
        big_blind=_amount(blinds[1]),
        unit=_unit(header, blinds[1]),
        number=header.partition("#")[2].partition(":")[0],
        table=table[1],
        time=_time(header),
    )
    from_pot = _play(hand, play)
    _read_summary(hand, summary.lstrip(), [number for number, _, _ in seated], from_pot)
    return hand


def _dealt_in(seats: list[tuple[str, ...]], play: str, button: int) -> list[tuple[int, str, str]]:
    """Gives the number, name and stack of each seat that acts, with the button last.

    Someone who sits out is dealt in at a tournament, and not at a cash table.
    """
    early: list[tuple[int, str, str]] = []
    late: list[tuple[int, str, str]] = []
    for number, name, stack in seats:
        for verb in _VERBS:
            if f"\n{name}: {verb}" in play:
                (early if int(number) > button else late).append((int(number), name, stack))
                break
    return early + late


def _unit(header: str, big_blind: str) -> Unit:
    if "Tournament #" in header:
        return Unit.TOURNAMENT
    return Unit.CHIPS if big_blind[0].isdigit() else Unit.MONEY


def _time(header: str) -> datetime | None:
    """Takes the last time on the line: the site's own, which follows any local one."""
    found = _TIME.findall(header)
    try:
        return datetime(*map(int, found[-1])) if found else None  # type: ignore[arg-type]
    except ValueError:
        raise UnusableHand(Reason.UNREADABLE, "its date does not exist") from None


@lru_cache(2**16)
def _amount(text: str) -> float:
    found = _AMOUNT.fullmatch(text)
    if found is None:
        raise UnusableHand(Reason.UNREADABLE, "an amount is not written like $1,234.50")
    return float(found[1].replace(",", ""))


def _play(hand: RecordedHand, lines: list[str]) -> float:
    """Follows the lines up to the summary, and gives what was collected from the pot.

    Chat and the news of who comes and goes match nothing.
    """
    seats = {name: seat for seat, name in enumerate(hand.players)}
    hand.collected, from_pot = [0.0] * len(seats), 0.0
    for line in lines:
        name, _, does = line.rpartition(": ")
        if does == "folds" and name in seats:  # Half of all lines are this.
            hand.act(seats[name], "fold")
        elif name in seats:
            _act(hand, seats[name], does)
        elif line.startswith("*** ") and line.endswith("***"):
            continue
        elif found := _STREET.match(line):
            board = [CARDS[card] for card in _CARD.findall(found[2])]
            if found[1] == "SECOND ":
                hand.second_board = board
            else:
                hand.deal(board)
        elif (found := _UNCALLED.fullmatch(line)) and found[2] in seats:
            hand.paid[seats[found[2]]] -= _amount(found[1])
        elif (found := _DEALT.fullmatch(line)) and found[1] in seats:
            hand.cards[seats[found[1]]] = CARDS[found[2]], CARDS[found[3]]
            hand.seen_at_deal.add(seats[found[1]])
        elif (found := _COLLECTED.fullmatch(line)) and found[1] in seats:
            hand.collected[seats[found[1]]] += _amount(found[2])
            from_pot += _amount(found[2])
        elif (found := _CASHED_OUT.fullmatch(line)) and found[1] in seats:
            hand.collected[seats[found[1]]] += _amount(found[2])
            hand.cashed_out.add(seats[found[1]])
    return from_pot


def _act(hand: RecordedHand, seat: int, does: str) -> None:
    verb, amount, rest = _words(does)
    if verb == "blind":
        _post(hand, seat, rest, amount)
    elif verb is not None:
        hand.act(seat, verb, amount - hand.bets[seat] if verb == "raise" else amount)
    if rest and (found := _SHOWN.match(rest)):
        hand.cards[seat] = CARDS[found[1]], CARDS[found[2]]


@lru_cache(2**14)
def _words(does: str) -> tuple[Verb | None, float, str]:
    """Gives the verb and the amount of what a player does, and any kind of blind or any cards."""
    match does.removesuffix(" and is all-in").removesuffix(" and has reached the cap").split():
        case ["folds", *cards]:
            return "fold", 0.0, " ".join(cards)
        case ["checks"]:
            return "check", 0.0, ""
        case ["calls", amount]:
            return "call", _amount(amount), ""
        case ["bets", amount]:
            return "bet", _amount(amount), ""
        case ["raises", _, "to", total]:
            return "raise", _amount(total), ""
        case ["posts", *what, amount]:
            return "blind", _amount(amount), " ".join(what)
        case ["shows", *cards]:
            return None, 0.0, " ".join(cards)
    return None, 0.0, ""


def _post(hand: RecordedHand, seat: int, what: str, amount: float) -> None:
    """Posts an ante or a blind. A small blind for a missed round counts toward no bet."""
    if what == "the ante":
        hand.act(seat, "ante", amount)
    elif what == "small & big blinds":
        hand.act(seat, "dead blind", max(0.0, amount - hand.big_blind))
        hand.act(seat, "blind", min(amount, hand.big_blind))
    else:
        hand.act(seat, "dead blind" if what == "small blind" and hand.bet else "blind", amount)


def _read_summary(hand: RecordedHand, text: str, seats: list[int], from_pot: float) -> None:
    total = _TOTAL.match(text)
    if total is None:
        raise UnusableHand(Reason.CUT_SHORT, "its summary has no total pot")
    pot, hand.rake = _amount(total[1]), _amount(total[2])
    for line in text.splitlines() if "ed [" in text else ():
        if "[" in line and (found := _IN_SUMMARY.match(line.strip())) and int(found[1]) in seats:
            seat = seats.index(int(found[1]))
            hand.cards[seat] = CARDS[found[2]], CARDS[found[3]]
            if seat in hand.cashed_out and "pot not awarded" in found[4]:  # The site keeps it.
                from_pot += sum(map(_amount, _WON.findall(found[4])))

    if not hand.is_same(sum(hand.paid), pot) or min(hand.paid) < -hand.big_blind / 1000:
        raise UnusableHand(Reason.MONEY, f"{sum(hand.paid):g} was paid into a pot of {pot:g}")
    if not hand.is_same(from_pot + hand.rake, pot):
        detail = f"{from_pot:g} was collected from a pot of {pot:g} with a rake of {hand.rake:g}"
        raise UnusableHand(Reason.MONEY, detail)
    if hand.collected and any(hand.collected[seat] for seat in hand.folded):
        raise UnusableHand(Reason.MONEY, "a player collects after folding")
    hand.check_end()
