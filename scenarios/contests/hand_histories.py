"""Writes the hands of a duel to a PHH file."""

import itertools
import logging
import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from pokerlab.abm.engine import Lineup, MatchSetup, Pairing, hands_in_series
from pokerlab.abm.rules.histories import hand_text, require_hand_history
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Whole, checked
from pokerlab.scenarios.contests.duels import Duel, first_pairing, play_duels
from pokerlab.scenarios.files.out_files import HAND_HISTORY, check_output, writing
from pokerlab.scenarios.parallel.progress import Progress, reporting

DEFAULT_MATCHES, _MOST_MATCHES = 100, 10_000
MAX_FILE_HANDS = 2_000_000  # about 900 MB
_MATCHES = Annotated[Whole, Field(ge=1, le=_MOST_MATCHES)]


def write_phh(
    path: str | os.PathLike[str],
    /,
    first: object,
    second: object,
    *,
    matches: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: Progress | bool | None = None,
    **settings: Any,
) -> Duel:
    """Plays a duel of hold'em as `duel` does, and writes all its hands to a `.phhs` file.

    A `.phh` file has room for one hand, and gets the first.

    `matches` is 100 by default and at most 10,000, and a file holds at most 2,000,000 hands.
    """
    count = DEFAULT_MATCHES if matches is None else checked("matches for PHH", matches, _MATCHES)
    setup = MatchSetup(**settings)
    require_hand_history(setup.game)
    file = check_output(path, HAND_HISTORY, [first, second])
    is_single = holds_one_hand(file)
    lineup = Lineup(setup, [first, second])
    pairing = first_pairing(lineup, seed)

    (result,) = play_duels(lineup, [pairing], count, workers, progress if is_single else None)
    if is_single:
        _write_first(file, lineup, pairing, result)
        return result
    if result.hands > MAX_FILE_HANDS:
        raise InputError(
            f"These {count:,} matches have {result.hands:,} hands, and a PHH file holds at most "
            f"{MAX_FILE_HANDS:,}. Ask for fewer matches."
        )
    with reporting(progress, "Matches") as report:
        _write(file, lineup, pairing, result, report)
    return result


def holds_one_hand(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".phh"


def _write_first(file: Path, lineup: Lineup, pairing: Pairing, result: Duel) -> None:
    hand = next(iter(hands_in_series(lineup, pairing, 0)))
    text = f"# The first hand of a pokerlab duel with seed {pairing.seed}.\n"
    text += hand_text(hand, lineup.game, result.kinds, 1)
    with writing(file):
        file.write_text(text, encoding="utf-8", errors="replace", newline="\n")
    if result.hands > 1:
        logging.getLogger("pokerlab").warning(
            f"A .phh file holds one hand, so {file.name} has the first of {result.hands:,}. "
            "End the name in .phhs to get them all."
        )


def _write(file: Path, lineup: Lineup, pairing: Pairing, result: Duel, progress: Progress) -> None:
    places = itertools.count(1)
    with writing(file), file.open("w", encoding="utf-8", errors="replace", newline="\n") as out:
        out.write(f"# A pokerlab duel with seed {pairing.seed}. Each table is one match.\n\n")
        for match in range(1, result.matches + 1):
            for hand in hands_in_series(lineup, pairing, match - 1):
                text = hand_text(hand, lineup.game, result.kinds, match)
                out.write(f"[{next(places)}]\n{text}\n")
            progress(match, result.matches)
