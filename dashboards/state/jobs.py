"""Work on a thread of its own, which can be watched and stopped."""

import logging
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from pokerlab.abm.engine import Cancelled, cancelled_by, checkpoint
from pokerlab.abm.values.errors import PokerlabError
from pokerlab.dashboards.state.paths import without_folders

T = TypeVar("T")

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
    """Runs work on a thread. `value` is the latest that it has shown, and in the end its result."""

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
        """Says whether the job runs and is still wanted. A cancelled one may run on a moment."""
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
