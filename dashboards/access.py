"""Keeps out everyone who was not given the dashboard's link, and other websites, which could drive
it through the user's browser."""

import re
import secrets
from dataclasses import dataclass
from urllib.parse import SplitResult, quote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from pokerlab.abm.values.errors import InputError

# With any port, since an SSH tunnel may have another at its near end.
_THIS_MACHINE = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
_PROXY_URL = re.compile(r"https?://[\w.:\[\]-]+(/[\w.~@%/-]*)?")
_COOKIE_SECONDS = 30 * 24 * 3600
_NOT_ITS_PAGE = (
    "The dashboard answers only its own page, at the address that it printed when it started. "
    "For other computers start it with --host, and behind a proxy with --proxy-url."
)
_NO_SECRET = (
    "This dashboard is private. Open the whole link that it printed when it started, which has a "
    "secret in it. After that, this address works in this browser."
)


def read_proxy_url(text: str) -> SplitResult:
    if not _PROXY_URL.fullmatch(text):
        raise InputError(
            f"--proxy-url {text}: it should be the page's address as the browser has it, such as "
            "https://hub.example.org/user/me/proxy/8765/."
        )
    url = urlsplit(text)
    return url._replace(netloc=_without_default_port(url.netloc.lower(), url.scheme))


@dataclass
class OwnPageOnly:
    """Lets a request through only if its Host and Origin are the page's, and it has the secret.

    A browser brings the secret once, as `?secret=`, and after that in a cookie. For a class every
    path begins with it instead, so that any address which is copied from the page lets others in.
    """

    app: ASGIApp
    elsewhere: SplitResult | None  # the page's address, if that is not this machine's own
    secret: str
    is_in_path: bool = False
    # It stands for the secret once, on a browser's command line, which other users can read.
    ticket: str | None = None

    def allows(self, host: str, origin: str | None) -> bool:
        """Says whether these headers are the page's own. Any name can be made to point here."""
        url, origins = self.elsewhere, [None, f"http://{host}"]
        if url:
            origins.append(f"{url.scheme}://{url.netloc}")
        is_named = url and _without_default_port(host, url.scheme) == url.netloc
        return bool(_THIS_MACHINE.fullmatch(host) or is_named) and origin in origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        # A browser shares its cookies among a host's ports, and each may have a dashboard.
        cookie = "pokerlab-" + re.sub(r"\W", "-", request.headers.get("host", ""), flags=re.ASCII)
        app, scope, is_welcome = self._route(request, request.cookies.get(cookie, ""))

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = "frame-ancestors 'self'"
                if is_welcome and scope["path"] == "/":
                    # Without a path it holds for the page's folder, whatever a proxy has made that.
                    terms = f"Max-Age={_COOKIE_SECONDS}; HttpOnly; SameSite=Lax"
                    terms += "; Path=/" * self.is_in_path
                    headers.append("Set-Cookie", f"{cookie}={self.secret}; {terms}")
            await send(message)

        await app(scope, receive, with_headers)

    def _route(self, request: HTTPConnection, cookie: str) -> tuple[ASGIApp, Scope, bool]:
        """Returns what answers the request, what that is given, and whether it had the secret."""
        scope, headers, is_page = request.scope, request.headers, request.scope["type"] == "http"

        def refused(why: str) -> tuple[ASGIApp, Scope, bool]:
            return PlainTextResponse(why, 403) if is_page else WebSocketClose(1008), scope, False

        if not self.allows(headers.get("host", "").lower(), headers.get("origin")):
            return refused(_NOT_ITS_PAGE)
        first, _, rest = scope["path"][1:].partition("/")
        if self.is_in_path and _same(first, self.secret):
            inner = {"path": f"/{rest}", "raw_path": quote(f"/{rest}").encode()}
            return self.app, {**scope, **inner}, True
        given = request.query_params.get("secret")
        if given and self.ticket and _same(given, self.ticket):
            given, self.ticket = self.secret, None
        if not (_same(cookie, self.secret) or _same(given or "", self.secret)):
            return refused(_NO_SECRET)
        if is_page and scope["path"] == "/" and (self.is_in_path or given is not None):
            pairs = scope["query_string"].decode("latin-1").split("&")
            query = "&".join(each for each in pairs if each.partition("=")[0] != "secret")
            folder = f"./{self.secret}/" if self.is_in_path else "./"
            return RedirectResponse(f"{folder}?{query}".removesuffix("?")), scope, True
        return self.app, scope, True


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def _without_default_port(host: str, scheme: str) -> str:
    """Drops the scheme's usual port, which a browser leaves out and a proxy may put in."""
    return host.removesuffix(":443" if scheme == "https" else ":80")
