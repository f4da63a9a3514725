"""Runs a job's tasks on threads, on processes or on a Dask cluster, with the same results.

Compiled play lets go of Python's lock, so threads serve it, and start at no cost. Interpreted
play needs processes. These get the job by value, users' code included.
"""

import contextvars
import io
import marshal
import os
import signal
import threading
import time
import types
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Annotated, Any, TypeVar

import cloudpickle
import loky
from pydantic import Field

from pokerlab.abm.engine.interrupt import cancelled_by, checkpoint
from pokerlab.abm.engine.stream import new_seed
from pokerlab.abm.errors import InputError, InterpretedWarning, PokerlabError
from pokerlab.abm.settings import Seed, Whole, checked

Task = TypeVar("Task")
Result = TypeVar("Result")

# Is told how much of the work is done, and how much there is.
Progress = Callable[[int, int], object]

MAX_WORKERS = 256
_WORKERS = Annotated[Whole, Field(ge=1, le=MAX_WORKERS)]

Pool = tuple[Callable[[Any], Future[Any]], Callable[[], int]]  # submit, and how many work at once


def seed_or_new(seed: object) -> int:
    return new_seed() if seed is None else checked("seed", seed, Seed)


def worker_count(workers: object) -> int:
    """By default, every core that this process may use."""
    count: int = loky.cpu_count() if workers is None else checked("workers", workers, _WORKERS)
    return min(count, MAX_WORKERS)


def run_tasks(
    job: Callable[[Task], Result],
    tasks: Iterable[Task],
    workers: object = None,
    *,
    compiled: bool,
    scheduler: str | None = None,
) -> Generator[Result, None, None]:
    """The result of `job` for each task, as they finish. Closing the iterator stops the work."""
    count, tasks = worker_count(workers), iter(tasks)
    first = list(islice(tasks, count))
    waiting = chain(first, tasks)
    if not first or (scheduler is None and len(first) == 1):
        for task in waiting:
            checkpoint()
            yield job(task)
        return

    pool: AbstractContextManager[Pool]
    if scheduler is not None:
        pool = _cluster(job, scheduler)
    else:
        pool = _threads(job, len(first)) if compiled else _processes(job, len(first))
    with pool as (submit, width):
        running: set[Future[Result]] = set()
        while True:
            running |= set(map(submit, islice(waiting, max(0, 3 * width() - len(running)))))
            if not running:
                return
            finished, running = wait(running, timeout=0.1, return_when=FIRST_COMPLETED)
            checkpoint()
            for future in sorted(finished, key=_has_failed):
                yield future.result()


def _has_failed(future: Future[Any]) -> bool:
    return future.cancelled() or future.exception() is not None


@contextmanager
def _threads(job: Any, count: int) -> Iterator[Pool]:
    stop, executor = threading.Event(), ThreadPoolExecutor(count)
    with cancelled_by(stop):
        context = contextvars.copy_context()
    try:
        yield lambda task: executor.submit(context.copy().run, job, task), lambda: count
    finally:
        stop.set()
        executor.shutdown(cancel_futures=True)


@contextmanager
def _processes(job: Any, count: int) -> Iterator[Pool]:
    packed = _pack(job)
    executor = loky.ProcessPoolExecutor(count, initializer=_serve, initargs=(os.getpid(),))
    try:
        yield partial(executor.submit, _run_packed, packed), lambda: count
    except BrokenExecutor as error:
        raise PokerlabError(
            "A worker process died, perhaps for lack of memory. Try fewer workers."
        ) from error
    finally:
        executor.shutdown(kill_workers=True)


@contextmanager
def _cluster(job: Any, address: str) -> Iterator[Pool]:
    try:
        import distributed
    except ImportError:
        raise InputError("A scheduler needs Dask: install pokerlab's extra `cluster`.") from None
    packed = _pack(job)
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {address}: {error}. Start one with "
            "`dask scheduler`, and give the address that it prints, such as tcp://127.0.0.1:8786."
        ) from None

    def width() -> int:
        return max(1, sum(client.nthreads().values()))

    try:
        with client:
            executor = client.get_executor(pure=False)
            yield partial(executor.submit, _run_packed, packed), width
    except PokerlabError:
        raise
    except Exception as error:
        raise PokerlabError(f"The Dask cluster at {address} failed: {error!r}") from error


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, types.CodeType):  # cloudpickle would drop the name of its file.
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)


def _pack(job: Any) -> bytes:
    buffer = io.BytesIO()
    try:
        _Packer(buffer).dump(job)
    except Exception as error:
        raise InputError(
            f"Your code cannot be sent to other processes ({error}). Use one worker."
        ) from error
    return buffer.getvalue()


def _run_packed(packed: bytes, task: Any) -> Any:
    warnings.simplefilter("ignore", InterpretedWarning)  # The process in charge has given it.
    return _unpack(packed)(task)


@lru_cache(maxsize=4)
def _unpack(packed: bytes) -> Any:
    """Once, so that a worker compiles users' functions once."""
    try:
        return cloudpickle.loads(packed)
    except ImportError as error:
        raise InputError(
            f"A worker cannot import {error.name}. Install it there, or name your code as "
            "FILE.py:NAME, which is sent along."
        ) from error


def _serve(parent: int) -> None:
    """Leaves Ctrl-C to the parent, and ends with it even if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.getppid() == parent:  # On Windows a launcher may stand between the two.
        threading.Thread(target=watch, daemon=True).start()
