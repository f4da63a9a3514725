"""Lets one thread cancel play in another, which often calls `checkpoint` to find out."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_SIGNALS: ContextVar[tuple[threading.Event, ...]] = ContextVar("signals", default=())


class Cancelled(BaseException):
    """Play was cancelled. Like KeyboardInterrupt, this passes through `except Exception`."""


@contextmanager
def cancelled_by(signal: threading.Event) -> Iterator[None]:
    """Makes play in the block raise `Cancelled` within a second of `signal.set()`."""
    token = _SIGNALS.set((*_SIGNALS.get(), signal))
    try:
        yield
    finally:
        _SIGNALS.reset(token)


def present_signals() -> tuple[threading.Event, ...]:
    return _SIGNALS.get()


def checkpoint() -> None:
    """Raises `Cancelled` if this thread's play has been cancelled."""
    if any(signal.is_set() for signal in _SIGNALS.get()):
        raise Cancelled
