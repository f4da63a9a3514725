"""Writes the hands of a duel to a PHH file."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from pokerlab.abm.engine.interpreter import Interpreter
from pokerlab.abm.engine.lineup import Lineup
from pokerlab.abm.engine.match import MAX_HANDS, NOBODY
from pokerlab.abm.engine.minds import Minds
from pokerlab.abm.engine.series import open_series
from pokerlab.abm.errors import InputError
from pokerlab.abm.hand import Hand
from pokerlab.abm.holdem.phh import hands_text, require_holdem
from pokerlab.abm.settings import Whole, checked
from pokerlab.abm.setups import MatchSetup
from pokerlab.scenarios.duels import Duel, Pairing, play_duels
from pokerlab.scenarios.out_files import check_replaceable, writing
from pokerlab.scenarios.workers import Progress, seed_or_new

DEFAULT_MATCHES, MAX_MATCHES = 100, 10_000
MAX_FILE_HANDS = 2_000_000  # about 900 MB
_MATCHES = Annotated[Whole, Field(ge=1, le=MAX_MATCHES)]


def write_phh(
    path: str | os.PathLike[str],
    /,
    first: Any,
    second: Any,
    *,
    matches: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Duel:
    """Plays a duel of hold'em as `duel` does, and writes all its hands to a `.phhs` file.

    `matches` is 100 by default and at most 10,000, and a file holds at most 2,000,000 hands.
    """
    count = DEFAULT_MATCHES if matches is None else checked("matches for PHH", matches, _MATCHES)
    setup = MatchSetup(**settings)
    require_holdem(setup.game)
    file = check_replaceable(path, ".phhs", ".phh")
    lineup = Lineup(setup, [first, second])
    pairing = Pairing(lineup.entrants[0], lineup.entrants[1], seed_or_new(seed))

    (result,) = play_duels(lineup, [pairing], count, workers)
    if result.hands > MAX_FILE_HANDS:
        raise InputError(
            f"These {count:,} matches have {result.hands:,} hands, and a PHH file holds at most "
            f"{MAX_FILE_HANDS:,}. Ask for fewer matches."
        )
    _write(file, lineup, pairing, result, progress)
    return result


def _write(
    file: Path, lineup: Lineup, pairing: Pairing, result: Duel, progress: Progress | None
) -> None:
    records = open_series(lineup, pairing[:2], pairing.seed, range(result.matches))
    written = 0
    with writing(file), file.open("w", encoding="utf-8", errors="replace", newline="\n") as out:
        out.write(f"# A pokerlab duel with seed {pairing.seed}. Each table is one match.\n\n")
        for match, record in enumerate(records, 1):
            for hands in _replay(lineup, record, Minds(pairing.seed)):
                out.write(
                    hands_text(
                        hands, lineup.game, players=result.kinds, match=match, first=written + 1
                    )
                )
                written += len(hands)
            if progress:
                progress(match, result.matches)


def _replay(lineup: Lineup, record: Any, minds: Minds) -> Iterator[list[Hand]]:
    """A match's hands, a few at a time, because a million of them would fill the memory."""
    hands: list[Hand] = []
    interpreter = Interpreter(lineup, record, minds, hands)
    while interpreter.match.winner == NOBODY:
        interpreter.play(MAX_HANDS)
        yield hands
        hands.clear()
