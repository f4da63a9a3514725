"""A Dask cluster as a pool of workers."""

import hashlib
import pickle
import sys
import warnings
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pokerlab import abm, agents
from pokerlab.abm.rules import version as rules
from pokerlab.abm.values.errors import InputError, PokerlabError
from pokerlab.scenarios.parallel.packing import Pool, pack

_MISMATCH = "This worker has other versions"

# It travels as text, which any Python can run, with any pokerlab or with none.
_CHECK = f"""
import importlib.metadata, socket, sys
try:
    from pokerlab.scenarios.parallel.cluster import versions
    found = versions()
except ImportError:
    known = [each.version for each in importlib.metadata.distributions(name="pokerlab")]
    found = "Python %d.%d and " % sys.version_info[:2]
    found += "another build of pokerlab " + known[0] if known else "no pokerlab"
if found != wanted:
    raise RuntimeError({_MISMATCH!r}, socket.gethostname(), found)
import pickle
from pokerlab.scenarios.parallel.packing import run_packed
"""
# Each task checks its own worker first, because one may join at any moment.
_PLAY = "exec(check, globals()) or run_packed(job, pickle.loads(task))"


def versions() -> str:
    """Returns all that must be the same on a worker, with a digest that shows edited source."""
    return (
        f"Python {sys.version_info.major}.{sys.version_info.minor} and pokerlab {_build()} "
        f"with version {rules.RULES_VERSION} of the rules"
    )


@cache
def _build() -> str:
    digest = hashlib.sha256()
    for folder in (Path(str(package.__file__)).parent for package in (abm, agents)):
        for path in sorted(folder.rglob("*.py"), key=Path.as_posix):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"{version('pokerlab')} (source {digest.hexdigest()[:8]})"


@contextmanager
def cluster(job: object, address: str) -> Iterator[Pool]:
    packed, wanted = pack(job), versions()
    client = _connect(address)

    def width() -> int:
        return max(1, sum(client.nthreads().values()))

    def submit(task: object) -> Future[Any]:
        names = {"check": _CHECK, "wanted": wanted, "job": sent, "task": pickle.dumps(task)}
        future: Future[Any] = executor.submit(eval, _PLAY, names)
        return future

    try:
        with client:
            for answer in client.run(exec, _CHECK, {"wanted": wanted}, on_error="return").values():
                if _is_mismatch(answer):
                    raise answer
            # As a task, and not scattered: the scheduler can then make it anew if workers die.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                sent = client.submit(bytes, packed, pure=False)
            executor = client.get_executor(pure=False)
            yield submit, width
    except PokerlabError:
        raise
    except Exception as error:
        if _is_mismatch(error):
            raise InputError(
                f"A worker on {error.args[1]} has {error.args[2]}, but this machine has {wanted}. "
                "It has played nothing. Install the same on both, and start the worker again."
            ) from None
        raise PokerlabError(f"The Dask cluster at {address} failed: {error!r}") from error


def _is_mismatch(answer: object) -> bool:
    return isinstance(answer, RuntimeError) and answer.args[:1] == (_MISMATCH,)


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError("A scheduler needs Dask: install pokerlab's extra `cluster`.") from None
    is_secure = str(address).startswith(("tls:", "wss:"))
    try:
        # Dask would find these two faults later, and leave half a client that hangs at exit.
        distributed.comm.addressing.resolve_address(address)
        if is_secure and not distributed.Security().get_connection_args("client")["ssl_context"]:
            raise ValueError("Dask has no certificates")
        return distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        advice = (
            "For TLS, name the certificates in Dask's configuration: distributed.comm.tls.ca-file, "
            "client.cert and client.key."
            if is_secure
            else "Start one with `dask scheduler`, and give the address that it prints, such as "
            "tcp://127.0.0.1:8786."
        )
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}. {advice}") from None
