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
from pkgutil import resolve_name
from typing import Annotated

from pydantic import Field

from pokerlab.abm.values.errors import InputError, PokerlabError
from pokerlab.abm.values.reading import Whole, checked
from pokerlab.dashboards.guard import OwnPageOnly, read_proxy_url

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
    "SOLARA_THEME_FORCE_REFRESH": "true",  # Such a tab finds its run again from its address.
    "SOLARA_THEME_LOADER": "plain",
    "SOLARA_THEME_SHOW_BANNER": "false",
    "SOLARA_THEME_TITLE": "pokerlab",
}


def serve(
    files: Iterable[str | Path],
    port: object,
    announce: Callable[[str], object],
    proxy_url: str | None = None,
) -> None:
    """Runs until it is interrupted. `announce` gets the address once the page can be opened."""
    proxy = read_proxy_url(proxy_url) if proxy_url is not None else None
    with _listen(checked("port", DEFAULT_PORT if port is None else port, _PORT)) as listener:
        # Before users' files load: Solara reads these once, and one of them may import it.
        os.environ.update(_SOLARA, SOLARA_ROOT_PATH=proxy.path.rstrip("/") if proxy else "")
        if proxy:
            os.environ["SOLARA_BASE_URL"] = proxy.geturl()
        from pokerlab.dashboards.state import library

        library.offer(files)
        warnings.filterwarnings("ignore", "Cookies with samesite")  # It is about iframes.
        import uvicorn

        config = uvicorn.Config(
            OwnPageOnly(resolve_name("solara.server.starlette:app"), proxy),
            log_level="error",
            timeout_graceful_shutdown=1,
        )
        server = uvicorn.Server(config)

        def announce_when_ready() -> None:
            while not server.started:
                time.sleep(0.05)
            announce(proxy_url or f"http://{HOST}:{listener.getsockname()[1]}")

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
