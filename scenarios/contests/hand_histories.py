"""Writes the hands of a duel or of a cash table to a PHH file."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from pokerlab.abm.engine import Lineup, MatchSetup, hands_in_series
from pokerlab.abm.holdem.phh import distinct_names
from pokerlab.abm.rules.histories import hand_text, require_hand_history
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Whole, checked
from pokerlab.scenarios.contests.cash_sessions import CashSessions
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
    """Plays a duel of hold'em as `duel` does, and writes its hands to a file.

    Args:
        path: A `.phhs` file, which holds at most 2,000,000 hands, or a `.phh` file, which has room
            for one hand and gets the first.
        first: An agent, as `duel` takes it.
        second: Its opponent.
        matches: How many are played: 100 by default, and at most 10,000.
        seed: The number that decides all the luck. By default one is drawn, and kept in the result.
        workers: How many play at once. By default, one for each core. It changes no result.
        progress: True for a bar, or a function of the work done and its total. By default nothing
            is shown.
        **settings: The keys of a match, such as `streets`, `stack`, `blinds` and `tilt`.

    Returns:
        The `Duel` of those matches.

    Example:
        >>> result = write_phh("two.phhs", "rational", "random", matches=2, seed=1, workers=1)
        >>> Path("two.phhs").read_text().count("variant =") == result.hands
        True
    """
    count = DEFAULT_MATCHES if matches is None else checked("matches for PHH", matches, _MATCHES)
    setup = MatchSetup(**settings)
    require_hand_history(setup.game)
    file = check_output(path, HAND_HISTORY, [first, second])
    is_single = holds_one_hand(file)
    lineup = Lineup(setup, [first, second])
    pairing = first_pairing(lineup, seed)

    (result,) = play_duels(lineup, [pairing], count, workers, progress if is_single else None)
    if result.hands > MAX_FILE_HANDS and not is_single:
        raise InputError(
            f"These {count:,} matches have {result.hands:,} hands, and a PHH file holds at most "
            f"{MAX_FILE_HANDS:,}. Ask for fewer matches."
        )
    texts = (
        hand_text(hand, lineup.game, result.kinds, match + 1)
        for match in range(result.matches)
        for hand in hands_in_series(lineup, pairing, match)
    )
    title = f"A pokerlab duel with seed {pairing.seed}. Each table is one match."
    _write(file, title, texts, result.hands, progress)
    return result


def write_cash_hands(file: Path, sessions: CashSessions, progress: Progress | bool | None) -> None:
    """Writes every hand of these sessions, with each agent under one name at all their tables."""
    lineup = sessions.referee.lineup
    names = distinct_names([lineup.labels[own] for own in lineup.entrants])
    texts = (
        hand_text(hand, lineup.game, [names[player - 1] for player in hand.players], table)
        for table, hand in sessions.replay()
    )
    title = f"A pokerlab cash game with seed {sessions.seed}. Each table has fresh players."
    _write(file, title, texts, sessions.hands, progress)


def holds_one_hand(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".phh"


def _write(
    file: Path, title: str, texts: Iterator[str], count: int, progress: Progress | bool | None
) -> None:
    with writing(file), file.open("w", encoding="utf-8", errors="replace", newline="\n") as out:
        out.write(f"# {title}\n\n")
        if holds_one_hand(file):
            out.write(next(texts))
        else:
            with reporting(progress, "Hands") as report:
                for place, text in enumerate(texts, 1):
                    out.write(f"[{place}]\n{text}\n")
                    report(place, count)
    if holds_one_hand(file) and count > 1:
        logging.getLogger("pokerlab").warning(
            f"A .phh file holds one hand, so {file.name} has the first of {count:,}. "
            "End the name in .phhs to get them all."
        )
