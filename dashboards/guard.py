"""Keeps other websites from driving the dashboard through the user's browser."""

import re
from dataclasses import dataclass
from urllib.parse import SplitResult, urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from pokerlab.abm.values.errors import InputError

# With any port, since an SSH tunnel may have another at its near end.
_THIS_MACHINE = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
_PROXY_URL = re.compile(r"https?://[\w.:\[\]-]+(/[\w.~@%/-]*)?")
_REFUSAL = (
    "The dashboard answers only its own page, at 127.0.0.1 or localhost. Behind a proxy, start it "
    "with --proxy-url."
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
    """Checks each request's Host, against a name that is made to point here, and its Origin."""

    app: ASGIApp
    proxy: SplitResult | None

    def allows(self, host: str, origin: str | None) -> bool:
        proxy, origins = self.proxy, [None, f"http://{host}"]
        if proxy:
            origins.append(f"{proxy.scheme}://{proxy.netloc}")
        is_own = _THIS_MACHINE.fullmatch(host) or (proxy and host == proxy.netloc)
        return bool(is_own) and origin in origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def unframed(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = "frame-ancestors 'self'"
            await send(message)

        app = self.app
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            if not self.allows(headers.get("host", "").lower(), headers.get("origin")):
                is_page = scope["type"] == "http"
                app = PlainTextResponse(_REFUSAL, 403) if is_page else WebSocketClose(1008)
        await app(scope, receive, unframed)
