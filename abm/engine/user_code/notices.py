"""Tells the user which of their code runs as Python, and why."""

import re
import warnings
from functools import lru_cache

from pokerlab.abm.rules.marks import Agent
from pokerlab.abm.values.errors import InterpretedWarning


def notify_of(reasons: dict[Agent, str]) -> None:
    """Warns of each strategy, tilt rule or game that is not compiled."""
    for source, reason in reasons.items():
        notify(source, f"{source.__name__} runs interpreted, which is slower. {reason}")


@lru_cache(maxsize=256)
def notify(source: object, message: str) -> None:
    """Warns once for each source, at the line of the user's code that the message names."""
    place = re.search(r"\. (.+?), line (\d+): ", message)
    file, line = (place[1], int(place[2])) if place else ("pokerlab", 0)
    warnings.warn_explicit(message, InterpretedWarning, file, line)
