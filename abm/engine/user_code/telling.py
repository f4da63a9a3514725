"""Tells a player of a hand or a match that is over, and says where and why that failed."""

from collections.abc import Callable
from typing import Any

from pokerlab.abm.compiling.inspection import describe_failure
from pokerlab.abm.values.errors import AgentError


def tell(label: str, method: Callable[[Any], object], news: object) -> None:
    try:
        method(news)
    except Exception as error:
        failure = describe_failure(error, method)
        raise AgentError(f"{label} failed. {failure}\nThe situation: {news}") from error
