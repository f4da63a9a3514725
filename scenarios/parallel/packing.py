"""Sends a job to another process by value, with users' code inside it."""

import io
import marshal
import sys
import types
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from functools import lru_cache
from typing import Any

import cloudpickle

from pokerlab.abm.values.errors import InputError, InterpretedWarning

Pool = tuple[Callable[[Any], Future[Any]], Callable[[], int]]  # submit, and how many work at once


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> object:
        if isinstance(value, types.CodeType):  # cloudpickle would drop the name of its file.
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, io.IOBase) and value.closed:  # `with open(...) as file` leaves one.
            return _closed_file, ()
        return super().reducer_override(value)


def _closed_file() -> io.BytesIO:
    with io.BytesIO() as file:
        return file


def pack(job: object) -> bytes:
    buffer = io.BytesIO()
    try:
        _Packer(buffer).dump(job)
    except Exception as error:
        raise InputError(
            f"Your code cannot be sent to other processes ({error}). Use one worker."
        ) from error
    return buffer.getvalue()


def run_packed(packed: bytes, task: object) -> object:
    warnings.simplefilter("ignore", InterpretedWarning)  # The main process has warned already.
    try:
        return _unpack(packed)(task)
    finally:
        sys.stdout.flush()  # A worker is killed at the end, and would lose what users printed.


@lru_cache(maxsize=4)
def _unpack(packed: bytes) -> Any:
    """Unpickles a job. The result is cached, so that a worker compiles users' functions once."""
    try:
        return cloudpickle.loads(packed)
    except ImportError as error:
        raise InputError(
            f"A worker cannot import {error.name}. Install it there, or name your code as "
            "FILE.py:NAME, which is sent along."
        ) from error
