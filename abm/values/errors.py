"""The errors that pokerlab raises on purpose. Each message is written for the user."""

import difflib
from collections.abc import Iterable


class PokerlabError(Exception):
    """Something that the user can put right. The command line prints it and exits with 2."""


class InputError(PokerlabError, ValueError):
    """A value, a name or a file that pokerlab cannot use."""


class AgentError(PokerlabError):
    """A user's agent, tilt rule, reporter or game failed, or broke the rules."""


class Refusal(AgentError):
    """Users' code does something that would make any result of it untrustworthy."""


class InterpretedWarning(UserWarning):
    """A user's code cannot be compiled, so it runs as plain Python."""


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the nearest one that does."""
    names = {other.lower(): other for other in known}
    nearest = difflib.get_close_matches(str(name).lower(), names, n=1)
    if nearest:
        advice = f"Did you mean {names[nearest[0]]!r}?"
    else:
        advice = f"Choose from: {', '.join(names.values())}." if names else "There are none."
    return InputError(f"Unknown {what} {name!r}. {advice}")
