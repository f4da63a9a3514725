"""Makes Ctrl-C wait for the end of a piece of work that must not be left half done.

A second Ctrl-C does not wait, and neither does the first if a decision hangs.
"""

import _thread
import logging
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType

SECONDS_TO_NOTICE = 1.0
SECONDS_TO_HANG = 2.0  # at one decision

_SIGNALS = tuple(signal.valid_signals())
_HOLD: ContextVar["Hold | None"] = ContextVar("hold", default=None)


class Hold:
    """Holds back Ctrl-C during one piece of work. `is_asked` says whether one is waiting."""

    def __init__(self, work: str) -> None:
        self.is_asked = self._has_ended = False
        self._work, self._wake = work, threading.Event()
        self._watcher: threading.Thread | None = None

    def _handle(self, number: int, frame: FrameType | None) -> None:
        was_asked, self.is_asked = self.is_asked, True
        if self._has_ended:
            return
        if was_asked:
            raise KeyboardInterrupt
        self._watcher = threading.Thread(target=self._watch, args=(number,), daemon=True)
        self._watcher.start()

    def _watch(self, number: signal.Signals) -> None:
        decision = _decision()
        if self._wake.wait(SECONDS_TO_NOTICE):
            return
        logging.getLogger("pokerlab").warning(
            f"Finishing {self._work}. To stop in the middle of it, interrupt again."
        )
        while not self._wake.wait(SECONDS_TO_HANG):
            earlier, decision = decision, _decision()
            if decision is not None and decision is earlier:
                _thread.interrupt_main(number)
                return

    def _end(self) -> None:
        self._has_ended = True
        if self._watcher:
            self._wake.set()
            self._watcher.join()


@contextmanager
def holding_interrupts(work: str) -> Iterator[Hold]:
    """Raises the KeyboardInterrupt of a Ctrl-C only when the outermost such block ends.

    `work` names what is being finished, for a notice if that takes long.
    """
    if outer := _HOLD.get():
        yield outer
        return
    hold, is_main = Hold(work), threading.current_thread() is threading.main_thread()
    held = [each for each in _SIGNALS if is_main and _interrupts(each)]
    with _within(hold):
        try:
            for each in held:
                signal.signal(each, hold._handle)
            yield hold
        finally:
            hold._end()
            for each in held:
                signal.signal(each, signal.default_int_handler)
    if hold.is_asked:
        raise KeyboardInterrupt


@contextmanager
def interrupting_at_once() -> Iterator[None]:
    """Lets Ctrl-C interrupt at once in the block, for a model that will be thrown away."""
    with _within(Hold("")):
        yield


@contextmanager
def _within(hold: Hold) -> Iterator[None]:
    token = _HOLD.set(hold)
    try:
        yield
    finally:
        _HOLD.reset(token)


def _interrupts(number: int) -> bool:
    """Whether this signal raises KeyboardInterrupt. A program may have set others than SIGINT."""
    return signal.getsignal(number) is signal.default_int_handler


def _decision() -> FrameType | None:
    """Returns the call in which the main thread now waits for users' code, if it does.

    That is the outermost call from the engine into Python code that is not pokerlab's, or else
    the wait for compiled code.
    """
    frame, found = sys._current_frames().get(threading.main_thread().ident or 0), None
    while frame and (caller := frame.f_back):
        home, callers_home = (each.f_globals.get("__name__", "") for each in (frame, caller))
        is_called = callers_home.startswith(("pokerlab.abm.engine", "pokerlab.abm.compiling"))
        is_users = not home.startswith(("pokerlab.", "numba."))  # To compile is not to hang.
        if home.endswith("compiling.stopping") or (is_called and is_users):
            found = frame
        frame = caller
    return found
