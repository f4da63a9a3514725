"""Reads hand histories into tables, and counts what had to be left out."""

import hashlib
import os
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import PurePath

import numpy as np
import pandas as pd

from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.hands import pokerstars
from pokerlab.scenarios.hands.recorded import Reason, RecordedHand, UnusableHand
from pokerlab.scenarios.hands.rows import GrowingTable, RowMaker
from pokerlab.scenarios.hands.sources import (
    WHAT_IS_READ,
    HandText,
    HistoryFile,
    UnreadableFile,
    files_in,
    text_at,
    texts_in,
)
from pokerlab.scenarios.parallel.progress import Progress, reporting

PathText = str | os.PathLike[str]

_PLACE = {"file": "i4", "line": "i8", "offset": "i8", "checksum": "i8", "big_blind": "f8"}
_ORDER = {"number": "f8", "series": "i4", "time": "f8"}  # The last is the main sort key.


@dataclass(frozen=True, eq=False)
class HandHistories:
    """The hands that `read_hands` found, as tables.

    Attributes:
        rows: A row for each player in each hand, in the order of play. Amounts are in big blinds.
        hands: A row for each hand, with its `file`, `line` and `big_blind`. `rows.hand` indexes it.
        left_out: How many hands were left out, for each reason. "damaged_file" counts files.
        examples: For each of those reasons, the place of one such hand and what is wrong with it.
        skipped: The files in folders and archives that hold no hands in a format that is read.
            Text files come first, since they may be another site's.
        aliases: What each player is called in the rows, if the names were replaced.

    Example:
        >>> import pathlib
        >>> _ = pathlib.Path("limit.phh").write_text('variant = "FT"')
        >>> _ = pathlib.Path("fold.phh").write_text('''variant = "NT"
        ... antes = [0, 0]
        ... blinds_or_straddles = [1, 2]
        ... starting_stacks = [200, 200]
        ... actions = ["p2 f"]''')
        >>> read_hands("limit.phh", "fold.phh")
        <1 hands of 2 players, and 1 left out>
    """

    rows: pd.DataFrame
    hands: pd.DataFrame
    left_out: dict[str, int]
    examples: dict[str, str]
    skipped: list[str]
    aliases: dict[str, str]
    _files: list[HistoryFile] = field(repr=False)
    _places: pd.DataFrame = field(repr=False)

    def __repr__(self) -> str:
        players, left_out = len(self.rows["player"].cat.categories), sum(self.left_out.values())
        return f"<{len(self.hands):,} hands of {players:,} players, and {left_out:,} left out>"

    @property
    def hands_by_unit(self) -> dict[str, int]:
        """How many hands are for "money", of a "tournament", and for other "chips"."""
        counts = self.rows["unit"][self.rows["position"] == 0].value_counts(sort=False)
        return {str(unit): count for unit, count in counts.items() if count}

    def hand(self, index: int) -> RecordedHand:
        """Reads one hand again from its file, with its seats, stacks, cards and actions.

        Args:
            index: The hand's value in `rows.hand`, from 0.
        """
        if index not in range(len(self.hands)):
            raise InputError(f"There is no hand {index!r}. They are 0 to {len(self.hands) - 1:,}.")
        file, offset, checksum = self._places.iloc[index].tolist()
        text = text_at(self._files[file], offset)
        if text is None or zlib.crc32(text.content.rstrip()) != checksum:
            raise InputError(f"{self.hands['file'][index]} has changed since it was read.")
        hand = text.read()
        hand.table = self.rows["table"].iloc[self.rows["hand"].searchsorted(index)]
        if self.aliases:
            hand.players, hand.number = [self.aliases[name] for name in hand.players], ""
        return hand


def read_hands(
    *paths: PathText | Iterable[PathText],
    anonymous: bool = False,
    progress: Progress | bool | None = None,
) -> HandHistories:
    """Reads hand histories of no-limit hold'em, in PHH or in PokerStars' text.

    Args:
        paths: Files, folders and zip archives, or lists of them, of at most 4 GB when unpacked.
        anonymous: Whether players, tables and files get numbers for names. By default they do not.
        progress: True for a bar, or a function of the kilobytes read and their total.

    Returns:
        The hands as pandas tables, and a count of those that were left out.

    Example:
        >>> import pathlib, tempfile
        >>> folder = tempfile.TemporaryDirectory()
        >>> _ = pathlib.Path(folder.name, "one.phh").write_text('''variant = "NT"
        ... antes = [0, 0]
        ... blinds_or_straddles = [1, 2]
        ... starting_stacks = [200, 200]
        ... actions = ["p2 cbr 6", "p1 f"]''')
        >>> read_hands(folder.name).rows["won"].tolist()
        [-1.0, 1.0]
        >>> folder.cleanup()
    """
    listed = [[each] if isinstance(each, str | os.PathLike) else each for each in paths]
    files = files_in(path for each in listed for path in each)
    reading = _Reading(files, anonymous)
    with reporting(progress, "Kilobytes") as report:
        reading.read(report)
    histories = reading.histories()
    return _without_names(histories) if anonymous else histories


class _Reading:
    """The state of one call of `read_hands`."""

    def __init__(self, files: list[HistoryFile], anonymous: bool) -> None:
        self.files = [file for file in files if file.may_hold_hands]
        self.skipped: list[HistoryFile] = []
        self.other_files = [file for file in files if not file.may_hold_hands]
        self.names = {
            file: f"file {n}" if anonymous else str(file) for n, file in enumerate(files, 1)
        }
        self.maker, self.places = RowMaker(), GrowingTable(_PLACE | _ORDER)
        self.left_out: Counter[str] = Counter()
        self.examples: dict[str, str] = {}
        self.seen: set[bytes | str] = set()
        self.series: dict[str, int] = {}

    def read(self, report: Progress) -> None:
        done, total = 0, sum(file.size for file in self.files)
        for index, (file, texts) in enumerate(texts_in(self.files)):
            count = 0
            try:
                for count, text in enumerate(texts, 1):
                    try:
                        self._add(index, text)
                    except UnusableHand as error:
                        place = f"{self.names[file]}, line {text.line}"
                        self._leave_out(error.reason, f"{place}: {error}")
                    if count % 500 == 0:
                        report(min(done + text.offset, total) // 1000, total // 1000)
            except UnreadableFile as error:
                if file.is_named:
                    raise
                self._leave_out(Reason.DAMAGED_FILE, f"{self.names[file]}: {error.cause}")
            else:
                if not count and file.is_named and file.size:
                    raise InputError(
                        f"{self.names[file]!r} holds no hands that can be read. {WHAT_IS_READ}"
                    )
                self.skipped += [file] * (not count)
            done += file.size
            report(done // 1000, total // 1000)

    def _leave_out(self, reason: Reason, example: str) -> None:
        self.left_out[reason.value] += 1
        self.examples.setdefault(reason.value, example)

    def _add(self, index: int, text: HandText) -> None:
        hand = text.read()
        identity = _identity(hand, text)
        if identity in self.seen:
            raise UnusableHand(Reason.COPY, "it has been read before")
        self.seen.add(identity)

        is_alone = text.reader is not pokerstars.read_hand and not text.content.startswith(b"[")
        number = float(hand.number) if hand.number.isdecimal() and (hand.time or is_alone) else 0
        series = 0
        if hand.time is None:
            # Without times, a file is one series of hands, and so is a folder of single hands.
            file = self.files[index]
            name = str(PurePath(str(file)).parent if is_alone else file)
            series = self.series.setdefault(name, len(self.series))
            hand.table = f"{name} {hand.table}".rstrip()
        time = ((hand.time or datetime.min) - datetime.min).total_seconds()
        self.maker.add(hand)
        checksum = zlib.crc32(text.content.rstrip())
        self.places.add(
            index, text.line, text.offset, checksum, hand.big_blind, number, series, time
        )

    def histories(self) -> HandHistories:
        skipped = [self.names[file] for file in self.skipped + self.other_files]
        if not self.seen and self.left_out.keys() - {Reason.DAMAGED_FILE}:
            causes = "; ".join(self.examples.values())
            count = self.left_out.total() - self.left_out[Reason.DAMAGED_FILE]
            raise InputError(f"No hand can be used, of {count:,} found. {causes}.")
        if not self.seen:
            examples = [*self.examples.values(), *skipped]
            looked_at = f" One of the files there is {examples[0]!r}." if examples else ""
            raise InputError(f"No hands were found.{looked_at} {WHAT_IS_READ}")
        self.seen.clear()  # Making the rows is when the most memory is needed.
        order = np.lexsort([self.places.column(name) for name in _ORDER])
        places = pd.DataFrame({name: self.places.column(name)[order] for name in _PLACE})
        names = np.array([self.names[file] for file in self.files], object)
        hands = places[["file", "line", "big_blind"]].rename_axis("hand")
        hands = hands.assign(file=pd.Series(names[places["file"]], dtype="category"))
        return HandHistories(
            self.maker.rows(order),
            hands,
            dict(self.left_out),
            self.examples,
            skipped,
            {},
            self.files,
            places[["file", "offset", "checksum"]],
        )


def _identity(hand: RecordedHand, text: HandText) -> bytes | str:
    """Returns a key that only copies of one hand share.

    PokerStars' own number serves, but PHH files may all count their hands from 1.
    """
    if text.reader is pokerstars.read_hand:
        return hand.number
    # Two hands can be played alike, so without a number or a time their heading tells them apart.
    heading = None if hand.number or hand.time else text.content.split(b"]")[0].split()
    facts = hand.number, hand.time, hand.table, hand.players, hand.stacks, hand.cards, hand.board
    text_of_facts = repr((heading, facts, [tuple(each) for each in hand.actions]))
    return hashlib.blake2b(text_of_facts.encode(), digest_size=12).digest()


def _without_names(histories: HandHistories) -> HandHistories:
    rows, aliases = histories.rows, {}
    for column in ("table", "player"):
        names = rows[column].cat.categories
        aliases = {name: f"{column} {number}" for number, name in enumerate(names, 1)}
        rows[column] = rows[column].cat.rename_categories(list(aliases.values()))
    return replace(histories, aliases=aliases)
