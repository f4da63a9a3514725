"""Work on a thread of its own, which can be watched and stopped."""

import logging
import queue
import threading
from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

from pokerlab.abm.engine import Cancelled, cancelled_by, checkpoint
from pokerlab.abm.values.errors import PokerlabError
from pokerlab.dashboards.state.paths import without_folders

T = TypeVar("T")
S = TypeVar("S", covariant=True)

# Is called, from any thread, when there is something new to show.
Notify = Callable[[], object]


def message_for(error: Exception) -> str:
    """Returns what the page says of an error, with no traceback and none of the server's paths.

    pokerlab's own errors are written for the user. Any other leaves its traceback in the log.
    """
    if isinstance(error, PokerlabError):
        return without_folders(str(error))
    logging.getLogger(__name__).error("The dashboard met an error.", exc_info=error)
    return f"Something went wrong ({type(error).__name__}). The terminal has the details."


class Job(Generic[T]):
    """`value` is the latest that the work has shown, and in the end what it returned."""

    def __init__(self, work: Callable[["Job[T]"], T], notify: Notify) -> None:
        self.value: T | None = None
        self.error: str | None = None
        self.done, self.total = 0, 0
        self.running = True
        self._notify, self._stop = notify, threading.Event()
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    @property
    def cancelled(self) -> bool:
        return self._stop.is_set()

    @property
    def is_working(self) -> bool:
        """One that was cancelled may run on for a moment."""
        return self.running and not self.cancelled

    def cancel(self) -> None:
        self._stop.set()

    def wait(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)

    def show(self, value: T) -> None:
        self.value = value
        self._notify()
        checkpoint()

    def progress(self, done: int, total: int) -> None:
        self.done, self.total = done, total
        self._notify()

    def _run(self, work: Callable[["Job[T]"], T]) -> None:
        try:
            with cancelled_by(self._stop):
                self.value = work(self)
        except Cancelled:
            pass
        except Exception as error:
            self.error = message_for(error)
        finally:
            self.running = False
            self._notify()


class Show(Protocol[S]):
    """A model as a `Playback` needs it."""

    @property
    def is_over(self) -> bool: ...

    def advance(self, order: str) -> bool:
        """Takes a step towards `order`, and says whether that has fulfilled it."""

    def snapshot(self) -> S: ...


PLAY, PAUSE, FINISH = "play", "pause", "finish"


class Playback(Job[T]):
    """Steps a model on orders. Only its own thread touches a model that is moving.

    A new order takes over when the present step is complete, since a step that was cut short
    cannot be taken up again. `cancel` does cut it short.
    """

    def __init__(self, make: Callable[[], Show[T]], notify: Notify, speed: float) -> None:
        self.speed = speed  # steps a second, while it plays
        self.order = PAUSE  # the latest that was given
        self._orders: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._given = self._fulfilled = 0
        self._make = make
        super().__init__(lambda _: self._serve(), notify)

    @property
    def busy(self) -> bool:
        return self.running and self._fulfilled < self._given

    def ask(self, order: str) -> None:
        self.order, self._given = order, self._given + 1
        self._orders.put(order)

    def cancel(self) -> None:
        super().cancel()
        self.ask(PAUSE)

    def _serve(self) -> T:
        show = self._make()
        self.show(latest := show.snapshot())
        order: str | None = None
        while not show.is_over:
            order = order or self._orders.get()
            checkpoint()
            fulfilled = order == PAUSE or show.advance(order)
            if order != PAUSE:
                self.show(latest := show.snapshot())
            following = None
            if not (fulfilled or show.is_over):
                try:
                    following = self._orders.get(order == PLAY, 1 / self.speed)
                except queue.Empty:
                    continue
            self._fulfilled, order = self._fulfilled + 1, following
            self._notify()
        return latest
