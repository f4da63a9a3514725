"""Has pokerkit, an independent engine, replay our hands and check where the chips end up.

python benchmarks/referee.py                    # 100,000 fresh hands; about six minutes
python benchmarks/referee.py --hands 5000
python benchmarks/referee.py --tables           # as many, at tables of 2 to 9 with uneven stacks
python benchmarks/referee.py --file hands.phhs  # a file from `pokerlab duel --phh`
"""

import argparse
import json
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import combinations_with_replacement, cycle, islice, product
from pathlib import Path
from random import Random

import numpy as np
from pokerkit import HandHistory, parse_action

from pokerlab.abm.engine import Lineup, PlayerStates, TableReferee, TableSetup
from pokerlab.abm.rules.histories import hand_text
from pokerlab.abm.rules.table_records import open_tables
from pokerlab.scenarios.contests.hand_histories import write_phh

AGENTS = (
    *("random", "rational", "always_call", "always_shove", "equity", "push_fold", "adaptive"),
    "random:raise_cap=0,free_fold=false",  # for long runs of least raises
)
SETTINGS = (
    {},
    {"max_raises": "none", "stack": 2000, "tilt": True},
    {"max_raises": "none", "stack": 333, "blinds": "15,70,225", "hands_per_level": 3},
    {"max_raises": 2, "stack": 130, "blinds": "constant"},
    {"max_raises": "none", "stack": 7, "blinds": "1,2,5,20", "hands_per_level": 2},
    {"max_raises": "none", "stack": 500, "small_blind": 1},
    {"max_raises": 0, "stack": 100, "small_blind": 0.3},
)
TABLE_AGENTS = (*AGENTS[:2], *AGENTS[-1:] * 3, "random:free_fold=false", "always_call", "equity")
STREETS = (1, 2, 3, 4, 4, 4)


def objection(history: HandHistory) -> str | None:
    """Why pokerkit rejects this hand, or None.

    Its own replay skips what it cannot apply, so here each action is applied in turn, and every
    warning is an error. The exception is a fold when a check is free, which the model allows.
    """
    state = history.create_state()
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", "There is no reason for this player to fold")
        for action in history.actions:
            try:
                if state.can_burn_card("??"):
                    state.burn_card("??")
                parse_action(state, action)
            except (ValueError, UserWarning) as error:
                return f"{action!r}: {error}"
    if state.status:
        return "the hand is not over"
    if state.stacks != history.finishing_stacks:
        return f"the stacks end as {state.stacks}, not {history.finishing_stacks}"
    return None


def read(file: Path) -> Iterator[HandHistory]:
    with file.open("rb") as source:
        yield from HandHistory.load_all(source)


def fresh_hands(seed: int) -> Iterator[HandHistory]:
    """Matches without end: every two agents under every setting, on some number of streets."""
    duels = list(product(combinations_with_replacement(AGENTS, 2), SETTINGS))
    draws = Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "match.phhs")
        while True:
            for pair, settings in draws.sample(duels, len(duels)):
                seed, streets = draws.randrange(10**9), draws.choice(STREETS)
                tilt = settings.get("tilt") and sum(a.startswith("random") for a in pair) == 1
                chosen = settings | {"streets": streets, "tilt": bool(tilt)}
                write_phh(file, *pair, matches=1, seed=seed, **chosen)
                yield from read(file)


def table_hands(seed: int) -> Iterator[HandHistory]:
    """Hands without end at every size of table, from stacks of half a big blind to fifty."""
    draws = Random(seed)
    for size in cycle(range(2, 10)):
        level = draws.choice((2, 10, 100))
        setup = TableSetup(
            blinds=level,
            ante=draws.choice((0, 0, 0.5, 1)),
            streets=draws.choice(STREETS),
            max_raises=draws.choice(("none", "none", 2)),
        )
        lineup = Lineup(setup, draws.choices(TABLE_AGENTS, k=size))
        table, seats = open_tables([draws.randrange(10**9)], size, hands=3)
        seats["player"], seats["id"] = np.arange(size), np.arange(1, size + 1)
        seats["own_kind"] = lineup.entrants
        seats["chips"] = [int(level / 2 * 100 ** draws.random()) for _ in range(size)]
        referee = TableReferee(lineup, setup.table_terms(), compile=False)
        for hand in referee.hands(table, seats, PlayerStates(seed)):
            yield HandHistory.loads(hand_text(hand, setup.game, hand.kinds, 1))


def known_difference(history: HandHistory, problem: str) -> str | None:
    """Names the rule by which pokerkit may fairly settle this hand otherwise, if there is one."""
    stacks = history.starting_stacks
    if len(stacks) > 2 and stacks[1] - history.antes[1] < history.min_bet:
        return "a short big blind, of which pokerkit lets the others call only what was posted"
    if problem.startswith("the stacks end as"):
        theirs = json.loads(problem.removeprefix("the stacks end as ").partition(", not")[0])
        gaps = np.subtract(theirs, history.finishing_stacks)
        if np.abs(gaps).sum() <= 2 * len(gaps) and len(gaps) > 2:
            return "odd chips, which pokerkit gives all to one winner"
    return None


def situations(history: HandHistory) -> list[str]:
    """The awkward cases that this hand is an example of."""
    verbs = [action.split()[1] for action in history.actions]
    raises = [int(action.split()[2]) for action in history.actions if " cbr " in action]
    shorter = min(history.starting_stacks)
    after_the_flop = verbs[verbs.index("db") :] if "db" in verbs else []
    found = {
        "bet after the flop": "cbr" in after_the_flop,
        "fold after the flop": "f" in after_the_flop,
        "all-in after the flop": "sm" in after_the_flop and verbs[-1] == "db",
        "showdown": "sm" in verbs,
        "split pot": "sm" in verbs and history.finishing_stacks == history.starting_stacks,
        "all-in": "sm" in verbs and verbs[-1] == "db",
        "stack below the big blind": shorter < history.min_bet,
        "nobody acts": not {"f", "cc", "cbr"} & set(verbs),
        "three raises or more": len(raises) >= 3,
        "raise beyond the shorter stack": any(total > shorter for total in raises),
        "equal blinds": len(set(history.blinds_or_straddles)) == 1,
    }
    return [name for name, applies in found.items() if applies]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--hands", type=int, default=100_000, help="fresh hands to play (100000)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tables", action="store_true", help="play at tables of 2 to 9")
    parser.add_argument("--file", type=Path, help="check all the hands of this .phhs file instead")
    options = parser.parse_args()
    if options.hands < 1:
        parser.error("--hands should be at least 1")
    if options.file and not options.file.is_file():
        parser.error(f"there is no file {options.file}")

    fresh = (table_hands if options.tables else fresh_hands)(options.seed)
    hands = read(options.file) if options.file else islice(fresh, options.hands)
    seen: Counter[str] = Counter()
    total = rejected = 0
    for history in hands:
        total += 1
        seen.update(situations(history))
        problem = objection(history)
        if problem and (difference := known_difference(history, problem)):
            seen[f"settled otherwise for {difference}"] += 1
        elif problem:
            rejected += 1
            print(f"Rejected, {problem}\n{history.dumps()}\n")
    for name, times in seen.most_common():
        print(f"{times:>9,}  {name}")
    print(f"pokerkit replayed {total:,} hands and rejected {rejected:,}.")
    return 1 if rejected else 0


if __name__ == "__main__":
    sys.exit(main())
