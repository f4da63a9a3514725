"""Stops compiled code, in which Python cannot notice a Ctrl-C.

A user's code runs on a thread of its own, and looks at one word of memory in each decision and in
each loop. Setting that word stops all such code. Whatever was not meant to stop begins its match
again.
"""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from llvmlite import binding, ir
from numba.core import cgutils
from numba.extending import intrinsic

T = TypeVar("T")

_SYMBOL, _WORD = "pokerlab_stop", np.zeros(1, np.int32)
_STOPPING = threading.Lock()
binding.add_symbol(_SYMBOL, _WORD.ctypes.data)


class Stopped(Exception):
    """Is raised in compiled code when any thread has asked all such code to stop."""


class Unsure(Exception):
    """Is raised where compiled code cannot do what Python does. Its message says what and where."""


def stoppably(call: Callable[[], T], checkpoint: Callable[[], object]) -> T:
    """Makes a compiled call, which Ctrl-C, or whatever `checkpoint` raises, ends at once."""
    results: list[T] = []
    errors: list[BaseException] = []
    ended = threading.Event()

    def work() -> None:
        try:
            results.append(call())
        except BaseException as error:
            errors.append(error)
        finally:
            ended.set()

    with _STOPPING:  # Whatever began now would only be stopped again.
        thread = threading.Thread(target=work, daemon=True)
    try:
        thread.start()
        while not ended.wait(0.1):
            checkpoint()
    except BaseException:
        with _STOPPING:
            _WORD[0] = 1
            try:
                ended.wait(2)  # Code that its author compiled does not look at the word.
            finally:
                _WORD[0] = 0
        raise
    if errors:
        raise errors.pop()
    return results[0]


def emit_stop_check(context: Any, builder: Any) -> None:
    module = builder.module
    word = module.globals.get(_SYMBOL) or ir.GlobalVariable(module, ir.IntType(32), _SYMBOL)
    is_set = builder.icmp_unsigned(
        "!=", builder.load_atomic(word, "monotonic", 4), ir.IntType(32)(0)
    )
    with cgutils.if_unlikely(builder, is_set):
        context.call_conv.return_user_exc(builder, Stopped, ())


@intrinsic  # type: ignore[untyped-decorator]
def stop_if_asked(context: Any) -> Any:
    """In compiled code: raises `Stopped` if some thread has asked all such code to stop."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        emit_stop_check(context, builder)
        return context.get_dummy_value()

    return numba.void(), build
