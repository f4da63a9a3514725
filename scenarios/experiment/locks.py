"""Keeps a second run out of a results folder."""

import errno
from pathlib import Path

import filelock

from pokerlab.abm.values.errors import InputError

_NO_LOCKS = {errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP}
_LEASE_SECONDS = 10.0


def lock(folder: Path) -> filelock.BaseFileLock:
    """Returns the folder's lock, already held."""
    try:
        return _acquire(folder)
    except filelock.Timeout:
        raise InputError(
            f"Another run is writing to {folder}, so it was left untouched. Wait for that run, or "
            "choose another folder."
        ) from None


def is_held(held: filelock.BaseFileLock) -> bool:
    """Says whether this run still has the lock, for a lease lapses while its run is paused."""
    if not isinstance(held, filelock.SoftFileLease):
        return True
    owner = held.owner  # as the disk has it now
    return owner is not None and owner.token == held.token


def _acquire(folder: Path) -> filelock.BaseFileLock:
    held: filelock.BaseFileLock = filelock.FileLock(folder / ".lock", fallback_to_soft=False)
    try:
        held.acquire(timeout=0)
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
        # Many clusters' home folders have no locks. A lease is a file that its holder keeps
        # renewing, so one that a killed run left behind lapses while we wait.
        held = filelock.SoftFileLease(folder / ".lease", lease_duration=_LEASE_SECONDS)
        held.acquire(timeout=1.5 * _LEASE_SECONDS)
    return held
