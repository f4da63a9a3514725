"""Keeps out other websites, which could drive the dashboard through the user's browser, and on a
network everyone who was not given its address."""

import re
import secrets
from dataclasses import dataclass
from urllib.parse import SplitResult, quote, urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from pokerlab.abm.values.errors import InputError

# With any port, since an SSH tunnel may have another at its near end.
_THIS_MACHINE = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
_PROXY_URL = re.compile(r"https?://[\w.:\[\]-]+(/[\w.~@%/-]*)?")
_REFUSAL = (
    "The dashboard answers only its own page, at the whole address that it printed when it "
    "started. For other computers start it with --host, and behind a proxy with --proxy-url."
)


def read_proxy_url(text: str) -> SplitResult:
    if not _PROXY_URL.fullmatch(text):
        raise InputError(
            f"--proxy-url {text}: it should be the page's address as the browser has it, such as "
            "https://hub.example.org/user/me/proxy/8765/."
        )
    url = urlsplit(text)
    default_port = ":443" if url.scheme == "https" else ":80"  # A browser leaves it out.
    return url._replace(netloc=url.netloc.lower().removesuffix(default_port))


@dataclass
class OwnPageOnly:
    """Checks each request's Host, against a name that is made to point here, and its Origin.

    With a `secret`, every path has to begin with it, and the app gets the rest.
    """

    app: ASGIApp
    elsewhere: SplitResult | None  # the page's address, if that is not this machine's own
    secret: str | None = None

    def allows(self, host: str, origin: str | None) -> bool:
        url, origins = self.elsewhere, [None, f"http://{host}"]
        if url:
            origins.append(f"{url.scheme}://{url.netloc}")
        is_own = _THIS_MACHINE.fullmatch(host) or (url and host == url.netloc)
        return bool(is_own) and origin in origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def unframed(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = "frame-ancestors 'self'"
            await send(message)

        app = self.app
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            is_welcome = self.allows(headers.get("host", "").lower(), headers.get("origin"))
            if self.secret:
                first, _, rest = scope["path"][1:].partition("/")
                is_welcome &= secrets.compare_digest(first.encode(), self.secret.encode())
                scope = {**scope, "path": f"/{rest}", "raw_path": quote(f"/{rest}").encode()}
            if not is_welcome:
                is_page = scope["type"] == "http"
                app = PlainTextResponse(_REFUSAL, 403) if is_page else WebSocketClose(1008)
        await app(scope, receive, unframed)
