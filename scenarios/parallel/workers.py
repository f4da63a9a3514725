"""Runs a job's tasks on threads, on processes or on a Dask cluster, with the same results.

Compiled play lets go of Python's lock, so threads serve it, and start at no cost. Interpreted
play needs processes. These get the job by value, users' code included.
"""

import contextvars
import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import chain, islice
from typing import Annotated, Any, TypeVar

import loky
from pydantic import Field

from pokerlab.abm.engine import cancelled_by, checkpoint, new_seed
from pokerlab.abm.values.errors import PokerlabError
from pokerlab.abm.values.reading import Seed, Whole, checked
from pokerlab.scenarios.parallel.cluster import cluster
from pokerlab.scenarios.parallel.packing import Pool, pack, run_packed

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_WORKERS = 256
_WORKERS = Annotated[Whole, Field(ge=1, le=MAX_WORKERS)]


def seed_or_new(seed: object) -> int:
    return new_seed() if seed is None else checked("seed", seed, Seed)


def worker_count(workers: object) -> int:
    """Checks `workers`. None stands for every core that this process may use."""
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
    """Yields the result of `job` for each task as it finishes.

    Closing the iterator stops the work.
    """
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
        pool = cluster(job, scheduler)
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
def _threads(job: Callable[[Task], Result], count: int) -> Iterator[Pool]:
    stop, executor = threading.Event(), ThreadPoolExecutor(count)
    with cancelled_by(stop):
        context = contextvars.copy_context()
    try:
        yield lambda task: executor.submit(context.copy().run, job, task), lambda: count
    finally:
        stop.set()
        executor.shutdown(cancel_futures=True)


@contextmanager
def _processes(job: Callable[[Task], Result], count: int) -> Iterator[Pool]:
    packed = pack(job)
    executor = loky.ProcessPoolExecutor(count, initializer=_set_up_worker, initargs=(os.getpid(),))
    try:
        yield partial(executor.submit, run_packed, packed), lambda: count
    except BrokenExecutor as error:
        raise PokerlabError(
            "A worker process died, perhaps for lack of memory. Try fewer workers."
        ) from error
    finally:
        executor.shutdown(kill_workers=True)


def _set_up_worker(parent: int) -> None:
    """Makes a worker process ignore Ctrl-C, and exit when its parent does, even by a kill."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.getppid() == parent:  # On Windows a launcher may stand between the two.
        threading.Thread(target=watch, daemon=True).start()
