"""Keeps Solara from reporting an error when a tab merely closes at an awkward moment.

A tab may close while a picture is on its way to it, or before it has finished connecting. Solara
then frees the tab as it should, but also prints a traceback in the user's terminal.
"""

import logging
from traceback import extract_tb

# These are anyio's words to a thread that sends over a connection which has ended.
_CONNECTION_ENDED = ("This portal is not running", "This task group is not active")


def log_no_error_for_closed_tabs() -> None:
    logging.getLogger("solara.server.kernel").addFilter(lambda record: not _is_late_send(record))
    logging.getLogger("uvicorn.error").addFilter(lambda record: not _is_early_close(record))


def _is_late_send(record: logging.LogRecord) -> bool:
    _, error, _ = record.exc_info or (None, None, None)
    return isinstance(error, RuntimeError) and str(error).startswith(_CONNECTION_ENDED)


def _is_early_close(record: logging.LogRecord) -> bool:
    _, error, traceback = record.exc_info or (None, None, None)
    return isinstance(error, KeyError) and extract_tb(traceback)[-1].name == "page_close"
