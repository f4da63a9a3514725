"""Watches Python play from another thread, for a decision that does not return."""

import ctypes
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from pokerlab.abm.compiling.inspection import describe_failure
from pokerlab.abm.engine.user_code.cancelling import Cancelled, present_signals
from pokerlab.abm.values.errors import Refusal

SECONDS_TO_NOTICE = 3.0
SECONDS_TO_ERROR = 20.0  # of the processor's time, so that waiting for something is no fault
_SECONDS_BETWEEN_LOOKS = 0.25


NO_TURN: list[str] = []


class Watch:
    """Records whose code is running, for the watchdog's thread to look at.

    `turn` is a new list with the agent's label for each call of users' code, and else empty.
    """

    def __init__(self) -> None:
        self.turn, self.is_cancelled = NO_TURN, False

    def begin(self) -> None:
        self.turn, self.is_cancelled = NO_TURN, False
        self._thread, self._signals = threading.get_ident(), present_signals()
        self._seen, self._since, self._has_noticed = self.turn, (0.0, 0.0), False
        self._looks_while_cancelled = 0

    def look(self) -> None:
        turn, now = self.turn, (time.monotonic(), time.process_time())
        if turn is not self._seen or not turn:
            self._seen, self._since = turn, now
        self.is_cancelled = any(signal.is_set() for signal in self._signals)
        self._looks_while_cancelled += self.is_cancelled
        if self._looks_while_cancelled == 4:  # It would have passed a checkpoint by now.
            self._looks_while_cancelled = 0  # Again later, since a finalizer may swallow it.
            _raise_in(self._thread, Cancelled)
        elif now[1] - self._since[1] > SECONDS_TO_ERROR:
            self._since = now
            _raise_in(self._thread, _Overdue)
        elif now[0] - self._since[0] > SECONDS_TO_NOTICE and not self._has_noticed:
            self._has_noticed = True
            logging.getLogger("pokerlab").warning(
                f"{turn[0]} has been at one decision for {SECONDS_TO_NOTICE:g} seconds. It may be "
                "in a loop that never ends."
            )


class _Overdue(BaseException):
    """Is raised in a decision that takes too long. It passes a user's `except Exception`."""


_WATCHES: set[Watch] = set()
_LOCK = threading.Lock()
_WATCHDOGS: list[threading.Thread] = []


@contextmanager
def watched(is_interactive: bool = False, watch: Watch | None = None) -> Iterator[Watch]:
    """Stops a decision inside the block that does not return, unless it may be in a debugger."""
    watch = watch or Watch()
    watch.begin()
    with _LOCK:
        _WATCHES.update([] if is_interactive else [watch])
        if not any(thread.is_alive() for thread in _WATCHDOGS):
            _WATCHDOGS[:] = [threading.Thread(target=_keep_watch, daemon=True)]
            _WATCHDOGS[0].start()
    try:
        try:
            yield watch
        finally:
            with _LOCK:
                _WATCHES.discard(watch)
    except _Overdue as error:
        place = describe_failure(error).rpartition(": ")[0]
        raise Refusal(
            f"{''.join(watch._seen)} did not return within {SECONDS_TO_ERROR:g} seconds, and was "
            f"stopped. {place}: look for a loop that never ends."
        ) from None
    except KeyboardInterrupt as error:
        if watch.turn and watch.turn is watch._seen and not is_interactive:
            place = describe_failure(error).rpartition(": ")[0]
            logging.getLogger("pokerlab").warning(f"{watch.turn[0]} had not returned. {place}")
        raise


def _keep_watch() -> None:
    while True:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        with _LOCK:
            if not _WATCHES:
                return _WATCHDOGS.clear()
            for watch in _WATCHES:
                watch.look()


def _raise_in(thread: int, error: type[BaseException]) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(error))
