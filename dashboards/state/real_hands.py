"""Hand histories for the page: those named at the start, and those that a browser has dropped."""

import base64
import math
import re
import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from pokerlab.abm.holdem.game import Holdem
from pokerlab.abm.values.errors import InputError, unknown
from pokerlab.abm.values.reading import Settings, checked
from pokerlab.dashboards.state.drafts import Control, Draft, Values, put
from pokerlab.dashboards.state.library import Library
from pokerlab.dashboards.state.table_hand import Act, Ending, Role, Seat, TableHand
from pokerlab.scenarios.hands.reading import HandHistories, read_hands
from pokerlab.scenarios.hands.recorded import RecordedHand, Unit
from pokerlab.scenarios.hands.sources import files_in
from pokerlab.scenarios.hands.tilt import DEFAULT_LOSS, LOSS
from pokerlab.scenarios.parallel.progress import Progress

# A drop is one message in base64, and the server takes none over 16 MB.
MAX_MEGABYTES, MAX_UNPACKED_MEGABYTES, MAX_FILES = 10, 100, 1000
DROPPED = "dropped here"  # in the list of files
TOO_LARGE = (
    f"The page takes up to {MAX_FILES:,} files and {MAX_MEGABYTES} MB at once, and from zip "
    f"archives up to {MAX_UNPACKED_MEGABYTES} MB. Name larger ones when you start the dashboard."
)

_MOST_BROWSERS = 32  # whose drops are kept
_ROLES: dict[str, Role] = {"fold": "fold", "blind": "blind", "ante": "ante", "dead blind": "dead"}
_WORDS = {
    **{"fold": "folds", "check": "checks", "call": "calls {paid}", "bet": "bets {paid}"},
    **{"raise": "raises to {total}", "blind": "posts a blind, {paid}", "ante": ""},
    "dead blind": "posts {paid}, which counts as no bet",
}


class Source:
    """Files that are read once, for all the tabs that show them."""

    def __init__(
        self, paths: Sequence[Path], folder: TemporaryDirectory[str] | None = None
    ) -> None:
        self.paths, self._folder = paths, folder  # The folder is deleted with this object.
        self._found: HandHistories | None = None
        self._lock = threading.Lock()

    def read(self, progress: Progress) -> HandHistories:
        with self._lock:
            self._found = self._found or read_hands(self.paths, progress=progress)
            return self._found


_NAMED: dict[tuple[Path, ...], Source] = {}
_DROPS: OrderedDict[str, Source] = OrderedDict()
_LOCK = threading.Lock()


def keep_drop(browser: str, files: object) -> None:
    """Stores pairs of a name and a content in base64, in place of this browser's last drop."""
    pairs = checked("the files", files, list[tuple[str, str]])
    size = sum(len(content) * 3 // 4 - 2 for _, content in pairs)
    if len(pairs) > MAX_FILES or size > MAX_MEGABYTES * 10**6:
        raise InputError(TOO_LARGE)
    folder = TemporaryDirectory(prefix="pokerlab-hands-")
    paths = []
    for name, content in pairs:
        path = Path(folder.name, re.sub(r"[^\w.-]", "_", name[-50:]).lstrip(".") or "hands")
        while path.exists():
            path = path.with_name(f"{len(paths)}_{path.name}")
        path.write_bytes(base64.b64decode(content))
        paths.append(path)
    # Several files count as a folder, in which one that holds no hands is skipped.
    paths = paths if len(paths) == 1 else [Path(folder.name)]
    if sum(file.size for file in files_in(paths)) > MAX_UNPACKED_MEGABYTES * 10**6:
        raise InputError(TOO_LARGE)
    with _LOCK:
        _DROPS[browser] = Source(paths, folder)
        _DROPS.move_to_end(browser)
        if len(_DROPS) > _MOST_BROWSERS:
            _DROPS.popitem(last=False)


class _Keys(Settings):
    files: str = ""
    loss: LOSS = DEFAULT_LOSS
    unit: Unit | None = None


class HandsDraft(Draft[Source | None]):
    """`files` is a name in the library, `DROPPED`, or else all that were named."""

    def __init__(self, library: Library, browser: str) -> None:
        self.library, self.browser = library, browser
        super().__init__({"loss": DEFAULT_LOSS})

    def check(self, values: Values) -> Source | None:
        name, named = _Keys(**values).files, self.library.histories
        if name == DROPPED:
            if (source := _DROPS.get(self.browser)) is None:
                raise InputError("Dropped files are only in the browser that dropped them.")
            return source
        if name and name not in named:
            raise unknown("hand history", name, named)
        paths = (named[name],) if name else tuple(named.values())
        return _NAMED.setdefault(paths, Source(paths)) if paths else None

    def make_controls(self) -> Iterator[Control]:
        def choose(values: Values, name: str) -> None:
            values.pop("unit", None)
            _put_or_drop("files", values, name)

        keys, named = _Keys(**self.values), self.library.histories
        files = (
            {", ".join(named) if len(named) == 1 else "all that were named": ""} if named else {}
        )
        files |= {name: name for name in named if len(named) > 1 or name == keys.files}
        files |= {DROPPED: DROPPED} if self.browser in _DROPS else {}
        if self.checked is None and files:
            files = {"none": ""} | files
        if files:
            yield Control("files", "Files", keys.files, choose, "", files)
        units = {"automatic": None} | {each.value: each.value for each in Unit}
        hint = "Hands for money, of tournaments and for other chips are never added up"
        yield Control("unit", "Played for", keys.unit, partial(_put_or_drop, "unit"), hint, units)
        hint = "The least loss in one hand that may tilt a player, in big blinds"
        yield Control("loss", "A big loss", self.values["loss"], put("loss"), hint)


def _put_or_drop(key: str, values: Values, value: object) -> None:
    values[key] = value
    if not value:
        del values[key]


def from_file(hand: RecordedHand, hero: str | None = None) -> TableHand:
    """Describes a real hand, with the `hero` at the bottom of the table if it was dealt in."""
    count, still_in = len(hand.players), hand.still_in
    seats = [
        Seat(name, hand.stacks[seat], hand.cards.get(seat, (None, None)))
        for seat, name in enumerate(hand.players)
    ]
    acts = [
        Act(
            seat,
            "",
            tuple(hand.board[: street + 2] if street else ()),
            paid,
            _ROLES.get(verb, "move"),
        )
        for street, seat, verb, _, paid, _ in hand.actions
    ]
    for place, act in enumerate(acts):  # The big blind may pay the ante for the whole table.
        if act.role == "ante" and hand.dead[act.seat] >= act.paid:
            acts[place] = act._replace(role="dead")
    rake = 0 if math.isnan(hand.rake) else hand.rake
    ending = Ending(hand.winnings, still_in if len(still_in) > 1 else (), rake)
    bottom = hand.players.index(hero) if hero in hand.players else count - 1
    table = TableHand(Holdem(), seats, count - 1, acts, tuple(hand.board), ending, bottom=bottom)
    words = (
        _WORDS[each.verb].format(paid=table.write(each.paid), total=table.write(each.total))
        for each in hand.actions
    )
    return table._replace(acts=[act._replace(words=w) for act, w in zip(acts, words, strict=True)])
