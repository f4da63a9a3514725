"""Keeps Solara from reporting an error when a tab merely closes at an awkward moment.

A tab may close while a picture is on its way to it, before it has finished connecting, or just as
one of its threads ends. Solara frees the tab all the same, but also prints a traceback in the
user's terminal.
"""

import logging
from traceback import walk_tb

_LOGGERS = ("solara.server.kernel", "solara.server.fastapi", "uvicorn.error")
# These are anyio's words to a thread that sends over a connection which has ended.
_CONNECTION_ENDED = ("This portal is not running", "This task group is not active")
# These strike a tab and its threads from Solara's lists, which may not hold them at that moment.
_CLOSING = ("VirtualKernelContext.page_close", "VirtualKernelContext.close")


def log_no_error_for_closed_tabs() -> None:
    for name in _LOGGERS:
        logging.getLogger(name).addFilter(lambda record: not _is_of_a_closed_tab(record))


def _is_of_a_closed_tab(record: logging.LogRecord) -> bool:
    _, error, traceback = record.exc_info or (None, None, None)
    if isinstance(error, KeyError):
        *_, (raiser, _) = walk_tb(traceback)
        return raiser.f_code.co_qualname in _CLOSING
    return isinstance(error, RuntimeError) and str(error).startswith(_CONNECTION_ENDED)
