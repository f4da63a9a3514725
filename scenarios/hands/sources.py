"""Finds the files in folders and zip archives, and cuts each into the texts of its hands."""

import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import IO, NamedTuple

from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.hands import phh, pokerstars
from pokerlab.scenarios.hands.recorded import Reason, RecordedHand, UnusableHand

MAX_BYTES = 4 * 10**9  # of all the files together, unpacked
MAX_HAND_BYTES = 100_000
WHAT_IS_READ = (
    "pokerlab reads PHH (.phh and .phhs) and PokerStars' English text (.txt), in UTF-8, "
    "as files or in folders and zip archives."
)
_SUFFIXES = (".txt", ".phh", ".phhs")
_OF_MACOS = re.compile(r"(^|/)\.(_[^/]*|DS_Store)$")  # files that it adds to folders and archives
_BLOCK = 2**20
_BOM = b"\xef\xbb\xbf"
# zipfile raises the last two for a password and for a packing that it does not know.
_READ_ERRORS = (
    *(OSError, EOFError, UnicodeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(RuntimeError, NotImplementedError),
)


class UnreadableFile(InputError):
    """Is raised for a file that cannot be opened or unpacked. Its `cause` does not name it."""

    def __init__(self, file: object, cause: str) -> None:
        super().__init__(f"Cannot read {str(file)!r}: {cause}.")
        self.cause = cause


class HistoryFile(NamedTuple):
    """A file on the disk, or the `member` of that name in a zip archive there."""

    path: Path
    member: str | None
    size: int
    is_named: bool = False  # by the user, and not just found in a folder or an archive
    damage: str = ""  # why it could not be listed

    def __str__(self) -> str:
        return str(self.path if self.member is None else f"{self.path}/{self.member}")

    @property
    def may_hold_hands(self) -> bool:
        return self.is_named or bool(self.damage) or str(self).lower().endswith(_SUFFIXES)


class HandText(NamedTuple):
    """The bytes of one hand, where they begin in their file, and the reader of their format."""

    content: bytes
    offset: int
    line: int
    reader: Callable[[str], RecordedHand]

    def read(self) -> RecordedHand:
        if len(self.content) > MAX_HAND_BYTES:
            raise UnusableHand(Reason.UNREADABLE, f"it is longer than {MAX_HAND_BYTES:,} bytes")
        # A stray byte is spelt out, so that two names which differ in one stay two names.
        return self.reader(self.content.replace(_BOM, b"").decode(errors="backslashreplace"))


def files_in(paths: Iterable[str | os.PathLike[str]]) -> list[HistoryFile]:
    """Lists all the files under these paths, and refuses them if they are too large together."""
    files: list[HistoryFile] = []
    size = 0
    for path in paths:
        for file in _files_at(Path(os.path.expanduser(path))):  # noqa: PTH111, as Path's can raise
            if not file.is_named and _OF_MACOS.search(file.member or file.path.name):
                continue
            files.append(file)
            size += file.size * file.may_hold_hands
            if size > MAX_BYTES:
                raise InputError(
                    f"These files hold more than {MAX_BYTES // 10**9} GB when unpacked, which is "
                    "the most that pokerlab reads at once. Name fewer of them."
                )
    return files


def _files_at(path: Path, is_named: bool = True) -> Iterator[HistoryFile]:
    with _reading(path):
        if path.is_dir():
            for inner in sorted(path.iterdir(), key=lambda each: _natural(each.name)):
                try:
                    if inner.is_file() or (inner.is_dir() and not inner.is_symlink()):
                        yield from _files_at(inner, is_named=False)
                except UnreadableFile as error:
                    yield HistoryFile(inner, None, 0, damage=error.cause)
        elif path.suffix.lower() == ".zip" and path.is_file():
            with zipfile.ZipFile(path) as archive:
                members = [each for each in archive.infolist() if not each.is_dir()]
            for each in sorted(members, key=lambda each: _natural(each.filename)):
                yield HistoryFile(path, each.filename, each.file_size)
        else:
            size = path.stat().st_size
            if not path.is_file():
                raise OSError("it is neither a file nor a folder")
            yield HistoryFile(path, None, size, is_named)


def _natural(name: str) -> list[str]:
    """Returns a sort key under which "hand9" comes before "hand10"."""
    return [part.zfill(20) for part in re.split(r"(\d+)", name)]


def texts_in(
    files: Iterable[HistoryFile], offset: int = 0
) -> Iterator[tuple[HistoryFile, Iterator[HandText]]]:
    """Gives each file with its hands from this byte on, and opens an archive once for them all."""
    for path, group in groupby(files, lambda file: file.path):
        with ExitStack() as stack:
            archive = cache(partial(_opened_archive, path, stack))
            for file in group:
                yield file, _hand_texts(file, archive, offset)


def _opened_archive(path: Path, stack: ExitStack) -> zipfile.ZipFile:
    return stack.enter_context(zipfile.ZipFile(path))


def _hand_texts(
    file: HistoryFile, archive: Callable[[], zipfile.ZipFile], at: int
) -> Iterator[HandText]:
    """Cuts a file into hands. Its format is told from its text, and another format has none."""
    if file.damage:
        raise UnreadableFile(file, file.damage)
    with (
        _reading(file),
        file.path.open("rb") if file.member is None else archive().open(file.member) as stream,
    ):
        stream.seek(at)
        data = stream.read(_BLOCK)
        if pokerstars.START.search(data):
            start, reader = pokerstars.START, pokerstars.read_hand
        elif phh.MARK.search(data):
            start, reader = phh.START, phh.read_hand
        else:
            return
        for content, offset, line in _cut(data, stream, start):
            # What comes before the first heading is a title, or else the one hand of a .phh file.
            is_hand = start.match(content) or (start is phh.START and phh.MARK.search(content))
            if is_hand:
                yield HandText(content, offset, line, reader)


def _cut(
    data: bytes, stream: IO[bytes], start: re.Pattern[bytes]
) -> Iterator[tuple[bytes, int, int]]:
    """Gives the pieces between the lines that match `start`, with their offsets and lines."""
    offset, line = 0, 1
    while data:
        more, begin = stream.read(_BLOCK), 0
        ends = [at for found in start.finditer(data) if _begins_a_line(data, at := found.start())]
        if not more or len(data) - max(ends, default=0) > _BLOCK:
            ends.append(len(data))  # The last piece is whole, or far too long to wait for.
        for end in ends:
            if end > begin:
                yield data[begin:end], offset + begin, line
                line, begin = line + data.count(b"\n", begin, end), end
        data, offset = data[begin:] + more, offset + begin


def _begins_a_line(data: bytes, at: int) -> bool:
    before = data[max(0, at - 20) : at].rstrip(b" \t")
    return not before or before.endswith((b"\n", b"\r", _BOM))


def text_at(file: HistoryFile, offset: int) -> HandText | None:
    """Finds again the hand that began at this byte."""
    return next((text for _, texts in texts_in([file], offset) for text in texts), None)


@contextmanager
def _reading(file: object) -> Iterator[None]:
    try:
        yield
    except _READ_ERRORS as error:
        raise UnreadableFile(file, _cause(error)) from None


def _cause(error: Exception) -> str:
    """Says why a file cannot be read, in other words than zipfile's, which name the member."""
    if isinstance(error, OSError):
        return error.strerror or str(error)
    if "password" in str(error).rpartition(",")[2]:
        return "it needs a password"
    return "it is damaged or unfinished, or not a zip file of the usual kind"
