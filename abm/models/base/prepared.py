"""Lets a sweep look a field's agents up once, and make many models of it.

Its workers then need none of the files that the agents came from, and compile them once.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, NamedTuple

from pokerlab.abm.models.base.referees import Referees
from pokerlab.abm.models.roster import FieldSetup, Roster


class Prepared(NamedTuple):
    """A field whose agents have been looked up, with its referees."""

    referees: Referees
    settings: Mapping[str, Any] | None = None  # what it was made from; None matches any settings


_PREPARED: ContextVar[Prepared | None] = ContextVar("prepared", default=None)


@contextmanager
def reusing(prepared: Prepared | None) -> Iterator[None]:
    """Lets the first model that is made in the block use `prepared`, if its settings match."""
    token = _PREPARED.set(prepared)
    try:
        yield
    finally:
        _PREPARED.reset(token)


def prepare(setup_class: type[FieldSetup], settings: Mapping[str, Any]) -> Prepared:
    """Checks the settings, and looks up their agents."""
    prepared = _PREPARED.get()
    _PREPARED.set(None)
    with suppress(ValueError):  # Arrays among the settings do not say whether they are equal.
        if prepared and prepared.settings in (None, settings):
            return prepared
    return Prepared(Referees(Roster(setup_class(**settings))), settings)
