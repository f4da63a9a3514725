"""The errors that pokerlab raises on purpose. Each message is written for the user."""

import difflib
from collections.abc import Iterable


class PokerlabError(Exception):
    """The base of the errors that a user can put right. A command prints one and exits with 2.

    Example:
        >>> issubclass(InputError, PokerlabError), issubclass(AgentError, PokerlabError)
        (True, True)
    """


class InputError(PokerlabError, ValueError):
    """A value, a name or a file is one that pokerlab cannot use. It is a `ValueError` too.

    Example:
        >>> from pokerlab.scenarios import duel
        >>> try:
        ...     duel("rationl", "random")
        ... except InputError as error:
        ...     print(error)
        Unknown agent 'rationl'. Did you mean 'rational'?...
    """


class AgentError(PokerlabError):
    """A user's agent, tilt rule, reporter or game failed, or broke the rules.

    Example:
        >>> from pokerlab.abm import Tournament
        >>> try:
        ...     Tournament(players=2, reporters={"bad": lambda model: 1 / 0}, rng=1).run_model()
        ... except AgentError as error:
        ...     print("ZeroDivisionError" in str(error))
        True
    """


class Refusal(AgentError):
    """Users' code does something that would make any result of it untrustworthy."""


class InterpretedWarning(UserWarning):
    """A user's code cannot be compiled, so it runs as plain Python."""


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    """Returns the error for a name that does not exist, with the nearest one that does."""
    names = {other.lower(): other for other in known}
    nearest = difflib.get_close_matches(str(name).lower(), names, n=1)
    if nearest:
        advice = f"Did you mean {names[nearest[0]]!r}?"
    else:
        advice = f"Choose from: {', '.join(names.values())}." if names else "There are none."
    return InputError(f"Unknown {what} {name!r}. {advice}")
