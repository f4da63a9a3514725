"""What one browser tab has: its state, and the one thread that changes and draws it."""

import queue
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from pokerlab.abm import Game
from pokerlab.dashboards.state.jobs import Job, message_for
from pokerlab.dashboards.state.library import Library
from pokerlab.scenarios.figures.style import SERIES, kind_colours

FULL_WIDTH = 1040

_SECONDS_BETWEEN_FRAMES = 0.04
_SPARE = SERIES[2:]  # The first two are for the papers' players.


class Session:
    """Holds one tab's state.

    Clicks and background work only post to it, so no view needs a lock.
    """

    def __init__(self, library: Library, browser: str = "") -> None:
        self.library = library
        self.browser = browser  # All the tabs of one browser have the same, and no other has.
        self.width = FULL_WIDTH  # the width of a wide card, in the units that charts are drawn in
        self.problem: str | None = None  # with the latest click
        self.file: dict[str, Any] | None = None  # the latest download
        self.answered: dict[str, int] = defaultdict(int)  # the latest edit of each form
        self.unfolded: set[str] = set()  # the forms that show "more"
        self.turns: dict[str, int] = defaultdict(int)  # how many of each name have been taken
        self.departures = 0  # how often `leave` has been called
        self.revealed = ("", 0)  # the latest class that `reveal` was given, and how many there were
        self._colours: dict[str, dict[str, str]] = defaultdict(dict)
        self._jobs: list[Job[Any]] = []
        self._jobs_lock = threading.Lock()
        self._posts: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
        self._closed = False

    def open(self, redraw: Callable[[], object]) -> None:
        threading.Thread(target=self._serve, args=(redraw,), daemon=True).start()

    def close(self) -> None:
        with self._jobs_lock:
            self._closed = True
            for job in self._jobs:
                job.cancel()
        self.refresh()

    def post(self, action: Callable[[], object]) -> None:
        self._posts.put(action)

    def in_turn(self, name: str | None, seen: object, action: Callable[[], object]) -> None:
        """Posts an action that is dropped unless `turns[name]` is still what the browser saw.

        So of the clicks and keys that answer one picture, only the first acts. Without a name,
        all do.
        """

        def take() -> None:
            if name and seen == self.turns[name]:
                self.turns[name] += 1
                action()

        self.post(take if name else action)

    def leave(self) -> None:
        """Makes what is on the screen an entry of the browser's history, for Back to return to.

        Other settings or another view do that anyway. Call it where only the place changes, and
        the user loses a run by it or moves to something that looks like another page.
        """
        self.departures += 1

    def reveal(self, css_class: str) -> None:
        """Scrolls the element of this class into view once it is drawn, as a phone needs."""
        self.revealed = css_class, self.revealed[1] + 1

    def refresh(self) -> None:
        self._posts.put(None)

    def own(self, job: Job[Any]) -> None:
        """Has a job stopped when the tab closes."""
        with self._jobs_lock:
            self._jobs = [*(each for each in self._jobs if each.running), job]
            if self._closed:
                job.cancel()

    def start(self, work: Callable[[Job[Any]], Any], replacing: Job[Any] | None = None) -> Job[Any]:
        if replacing:
            replacing.cancel()
        self.own(job := Job(work, self.refresh))
        return job

    def download(self, name: str, text: str) -> None:
        self.file = {"name": name, "text": text, "number": (self.file or {}).get("number", 0) + 1}

    def colours(self, game: Game, labels: Iterable[str]) -> dict[str, str]:
        """Gives each kind a colour, which it keeps in every view unless it meets the same one."""
        known, shown = self._colours[game.name()], dict[str, str]()
        for label in sorted(labels, key=lambda label: label not in known):
            colour = known.get(label) or kind_colours([label])[label]
            is_new = label not in known and colour in _SPARE
            if is_new or (colour in shown.values() and len(shown) < len(_SPARE)):
                taken = [*shown.values()] * len(known) + [*known.values()]
                colour = min(_SPARE, key=taken.count)
            shown[label] = known[label] = colour
        return shown

    def _serve(self, redraw: Callable[[], object]) -> None:
        while not self._closed:
            posts = [self._posts.get()]
            posts += [self._posts.get() for _ in range(self._posts.qsize())]
            for action in filter(None, posts):
                self._carry_out(action)
            try:
                if not self._closed:
                    redraw()
            except Exception as error:  # This thread has to live, or no click would act again.
                self.problem = message_for(error)
            time.sleep(_SECONDS_BETWEEN_FRAMES)

    def _carry_out(self, action: Callable[[], object]) -> None:
        self.problem = None
        try:
            action()
        except Exception as error:
            self.problem = message_for(error)
