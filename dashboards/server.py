"""Serves the dashboard from this very process, so that nothing outlives the command."""

import errno
import os
import re
import secrets
import signal
import socket
import threading
import time
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated

from pydantic import Field

from pokerlab.abm.values.errors import InputError, PokerlabError
from pokerlab.abm.values.reading import Whole, checked
from pokerlab.dashboards.access import OwnPageOnly, read_proxy_url
from pokerlab.dashboards.closed_tabs import log_no_error_for_closed_tabs
from pokerlab.dashboards.message_filter import MessageFilter

HOST, DEFAULT_PORT = "127.0.0.1", 8765

_PORT = Annotated[Whole, Field(ge=0, le=65535)]
_OWN_ADDRESS = (
    "this computer's address on the network, such as 192.168.1.20. Its network settings show it."
)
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
    announce: Callable[[str, str], object],
    proxy_url: str | None = None,
    host: str | None = None,
    secret: str | None = None,
) -> None:
    """Serves the page until it is interrupted, and with a `host` to that address's network.

    Once the page can be opened, `announce` gets its link, which holds the `secret`, and a link
    that works only once, for starting a browser.
    """
    if host is not None and proxy_url is not None:
        raise InputError("Give --host or --proxy-url. A proxy reaches the dashboard on 127.0.0.1.")
    url = read_proxy_url(proxy_url) if proxy_url is not None else None
    secret, ticket = _secret_for(secret), secrets.token_hex(16)
    port = checked("port", DEFAULT_PORT if port is None else port, _PORT)
    with _listen(HOST if host is None else _own_address(host), port) as listener:
        page = (proxy_url or "http://{}:{}".format(*listener.getsockname())).rstrip("/")
        link = f"{page}/?secret={secret}"
        if host is not None:
            url = read_proxy_url(link := f"{page}/{secret}/")
        # Before users' files load: Solara reads these once, and one of them may import it.
        os.environ.update(_SOLARA, SOLARA_ROOT_PATH=url.path.rstrip("/") if url else "")
        if url:
            os.environ["SOLARA_BASE_URL"] = url.geturl()
        log_no_error_for_closed_tabs()
        from pokerlab.dashboards.state import library

        library.offer(files)
        warnings.filterwarnings("ignore", "Cookies with samesite")  # It is about iframes.
        import uvicorn

        scripts = resolve_name("solara.server.settings:assets").proxy_cache_dir
        app = MessageFilter(resolve_name("solara.server.starlette:app"), scripts)
        guarded = OwnPageOnly(app, url, secret, host is not None, ticket)
        config = uvicorn.Config(guarded, log_level="error", timeout_graceful_shutdown=1)
        server = uvicorn.Server(config)

        def announce_when_ready() -> None:
            while not server.started:
                time.sleep(0.05)
            announce(link, f"{page}/?secret={ticket}")

        threading.Thread(target=announce_when_ready, daemon=True).start()
        _stop_cleanly_on_signals()
        with suppress(KeyboardInterrupt):
            server.run([listener])
        if not server.started and not server.should_exit:
            raise PokerlabError("The dashboard did not start. The reason is above.")


def _stop_cleanly_on_signals() -> None:
    """Makes `kill` and a closed terminal act as Ctrl-C does, so that dropped files are deleted."""
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)


def _secret_for(given: str | None) -> str:
    if given is None:
        return secrets.token_hex(6)
    if not re.fullmatch(r"[\w-]{8,64}", given, re.ASCII):
        raise InputError("--secret should be 8 to 64 letters (a to z), digits or hyphens.")
    return given


def _own_address(host: str) -> str:
    """Checks a host. It goes into the link and names the network, so 0.0.0.0 is refused."""
    with suppress(ValueError):
        if not (address := IPv4Address(host.strip())).is_unspecified:
            return str(address)
    raise InputError(f"--host {host}: it should be {_OWN_ADDRESS}")


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL:
            raise InputError(f"--host {host} is not {_OWN_ADDRESS}") from None
        is_taken = error.errno == errno.EADDRINUSE
        reason = "is in use, perhaps by another dashboard" if is_taken else "cannot be used"
        raise InputError(
            f"Port {port} {reason}. Choose another with --port, or let --port 0 find a free one."
        ) from None
