"""Reads PokerStars' text, with pokerlab and with pokerkit. The text is made up here.

Its hands are as long as real ones: nine seats, a flop in half of them, a showdown in a fifth, and
an all-in in one of thirty. `python benchmarks/histories.py HANDS` reads and measures so many, and
prints the CPU seconds and the process's peak MB.
"""

import random
import resource
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from pathlib import Path

from pokerlab.abm.holdem import evaluate
from pokerlab.scenarios import read_hands
from pokerlab.scenarios.hands import summarize

DECK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
SEATS, STACK, HANDS_AT_A_TABLE = 9, 200, 300


def hand_lines(number: int, rng: random.Random) -> Iterator[str]:
    """One player raises, and the big blind may call and then see some streets."""
    table = number // HANDS_AT_A_TABLE
    seated = [f"player {each}" for each in random.Random(table).sample(range(5000), SEATS)]
    button, when = number % SEATS, datetime(2020, 1, 1) + timedelta(seconds=30 * number)
    small, big, *others = seated[button + 1 :] + seated[: button + 1]
    raiser, cards, fate = rng.choice(others), rng.sample(DECK, 9), rng.random()
    is_all_in, streets = fate < 1 / 30, sum(fate < share for share in (0.5, 0.35, 0.2))
    bet = STACK if is_all_in else 6
    all_in = " and is all-in" * is_all_in

    yield (
        f"PokerStars Hand #{number + 1}:  Hold'em No Limit ($1/$2 USD) - {when:%Y/%m/%d %X} ET\n"
        f"Table 'Table {table}' 9-max Seat #{button + 1} is the button"
    )
    yield from (f"Seat {n}: {name} (${STACK} in chips)" for n, name in enumerate(seated, 1))
    yield f"{small}: posts small blind $1\n{big}: posts big blind $2\n*** HOLE CARDS ***"
    for name in (*others, small):
        yield f"{name}: " + (f"raises ${bet - 2} to ${bet}{all_in}" if name == raiser else "folds")
    yield f"{big}: calls ${bet - 2}{all_in}" if streets else f"{big}: folds"
    uncalled, pot = (8, 2 * bet + 1) if streets else (4, 5)
    for street, name in enumerate(["FLOP", "TURN", "RIVER"][:streets], 1):
        new = f" [{cards[street + 1]}]" if street > 1 else ""
        yield f"*** {name} *** [{' '.join(cards[: max(3, street + 1)])}]{new}"
        if not is_all_in:
            is_called = street < streets or streets == 3
            yield f"{big}: checks\n{raiser}: bets $8\n{big}: {'calls $8' if is_called else 'folds'}"
            pot += 16 * is_called

    winners = [raiser]
    if streets == 3:
        yield "*** SHOW DOWN ***"
        holes = {raiser: cards[5:7], big: cards[7:]}
        made = {name: evaluate(cards[:5] + hole) for name, hole in holes.items()}
        yield from (f"{name}: shows [{' '.join(holes[name])}] ({made[name]})" for name in holes)
        winners = [name for name in made if made[name] == min(made.values())]
    else:
        yield f"Uncalled bet (${uncalled}) returned to {raiser}"
    yield from (f"{name} collected ${(pot - 1) // len(winners)} from pot" for name in winners)
    yield f"*** SUMMARY ***\nTotal pot ${pot} | Rake $1"
    for seat, name in enumerate(seated, 1):
        end = f"collected (${(pot - 1) // len(winners)})"
        yield f"Seat {seat}: {name} " + (end if name in winners else "folded before Flop")
    yield "\n\n"


def write(file: Path, hands: int) -> Path:
    rng = random.Random(1)
    with file.open("w", encoding="utf-8", newline="\n") as out:
        out.writelines("\n".join(hand_lines(number, rng)) + "\n" for number in range(hands))
    return file


def work(folder: str) -> dict[str, Callable[[], int]]:
    """Each load counts the hands that came out. pokerlab's rows include the all-ins' chances."""
    from pokerkit import HandHistory

    few, many = (write(Path(folder, f"{hands}.txt"), hands) for hands in (60, 3000))

    def poker_kit() -> int:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return len(list(HandHistory.from_pokerstars(few.read_text("utf-8"), error_status=True)))

    return {"pokerkit": poker_kit, "read_hands": lambda: len(read_hands(many).hands)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        text = write(Path(scratch, "hands.txt"), int(sys.argv[1]))
        began = time.process_time()
        summarize(read_hands(text).rows)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(time.process_time() - began, peak / (2**20 if sys.platform == "darwin" else 2**10))
