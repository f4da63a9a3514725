"""A Dask cluster as a pool of workers."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from pokerlab.abm.values.errors import InputError, PokerlabError
from pokerlab.scenarios.play.packing import Pool, pack, run_packed


@contextmanager
def cluster(job: Any, address: str) -> Iterator[Pool]:
    try:
        import distributed
    except ImportError:
        raise InputError("A scheduler needs Dask: install pokerlab's extra `cluster`.") from None
    packed = pack(job)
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
            yield partial(executor.submit, run_packed, packed), width
    except PokerlabError:
        raise
    except Exception as error:
        raise PokerlabError(f"The Dask cluster at {address} failed: {error!r}") from error
