"""Keeps the solvers' products of matrices on one core."""

from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits


@contextmanager
def on_one_core() -> Iterator[None]:
    """Stops OpenBLAS from sharing a product among threads, which spin as they wait for each other.

    On a busy machine that is thirty times slower, and on an idle one it gains little.
    """
    with threadpool_limits(1, user_api="blas"):
        yield
