"""Serves the dashboard from this very process, so that nothing outlives the command."""

import errno
import os
import socket
import threading
import time
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import Field

from pokerlab.abm.values.errors import InputError, PokerlabError
from pokerlab.abm.values.reading import Whole, checked

HOST, DEFAULT_PORT = "127.0.0.1", 8765

_PORT = Annotated[Whole, Field(ge=0, le=65535)]
_SOLARA = {
    "SOLARA_APP": "pokerlab.dashboards.app",
    "SOLARA_MODE": "production",
    "SOLARA_TELEMETRY_MIXPANEL_ENABLE": "false",
    "SOLARA_TELEMETRY_SERVER_USER_ID": "none",  # Or it would write one to the home folder.
    "SOLARA_ASSETS_PROXY": "true",  # Scripts and fonts then come from solara-assets.
    "SOLARA_ASSETS_FONTAWESOME_ENABLED": "false",
    "SOLARA_SERVER_HTTP_GZIP": "false",  # On one machine it only costs time.
    "SOLARA_KERNEL_CULL_TIMEOUT": "60s",  # for a tab that went away without saying so
    "SOLARA_THEME_LOADER": "plain",
    "SOLARA_THEME_SHOW_BANNER": "false",
    "SOLARA_THEME_TITLE": "pokerlab",
}


def serve(files: Iterable[str | Path], port: object, announce: Callable[[str], object]) -> None:
    """Runs until it is interrupted. `announce` gets the address once the page can be opened."""
    with _listen(checked("port", DEFAULT_PORT if port is None else port, _PORT)) as listener:
        from pokerlab.dashboards.state import library

        library.offer(files)
        os.environ.update(_SOLARA)
        warnings.filterwarnings("ignore", "Cookies with samesite")  # It is about iframes.
        import uvicorn

        config = uvicorn.Config(
            "solara.server.starlette:app", log_level="error", timeout_graceful_shutdown=1
        )
        server = uvicorn.Server(config)

        def announce_when_ready() -> None:
            while not server.started:
                time.sleep(0.05)
            announce(f"http://{HOST}:{listener.getsockname()[1]}")

        threading.Thread(target=announce_when_ready, daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.run([listener])
        if not server.started and not server.should_exit:
            raise PokerlabError("The dashboard did not start. The reason is above.")


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        is_taken = error.errno == errno.EADDRINUSE
        reason = "is in use, perhaps by another dashboard" if is_taken else "cannot be used"
        raise InputError(
            f"Port {port} {reason}. Choose another with --port, or let --port 0 find a free one."
        ) from None
