"""Who is let in, without a server."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse

from pokerlab.dashboards.access import OwnPageOnly


def guard(**more):
    return OwnPageOnly(PlainTextResponse("The page"), None, "open-sesame", **more)


def answer(guard, address, kind="http", host="127.0.0.1:8765", cookie=""):
    """The status, or the code that a WebSocket is closed with, and the headers."""
    (path, _, query), sent = address.partition("?"), []
    scope = {"type": kind, "path": path, "query_string": query.encode()}
    scope["headers"] = Headers({"host": host, "cookie": cookie.partition(";")[0]}).raw

    async def send(message):
        sent.append(message)

    with ThreadPoolExecutor(1) as thread:  # A browser test may hold this one's event loop.
        thread.submit(asyncio.run, guard(scope, None, send)).result()
    return sent[0].get("status") or sent[0]["code"], Headers(raw=sent[0].get("headers", []))


@pytest.mark.parametrize("address", ["/", "/?secret=", "/?secret=open-sésame", "/static/main.js"])
def test_without_the_secret_nothing_is_served(address):
    status, headers = answer(guard(), address)
    assert (status, headers.get("set-cookie")) == (403, None)
    assert answer(guard(), address, "websocket")[0] == 1008


def test_the_link_leaves_a_cookie_with_which_plain_addresses_work():
    status, headers = answer(guard(), "/?secret=open-sesame&view=season&at.match=[1,2]")
    assert (status, headers["location"]) == (307, "./?view=season&at.match=[1,2]")
    cookie = headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert answer(guard(), "/?view=season", cookie=cookie)[0] == 200
    assert answer(guard(), "/", cookie=cookie.replace("sesame", "barley"))[0] == 403
    another = answer(guard(), "/?secret=open-sesame", host="127.0.0.1:8766")[1]["set-cookie"]
    assert another.partition("=")[0] != cookie.partition("=")[0]


def test_the_link_that_starts_a_browser_works_once():
    once = guard(ticket="admit-one")
    assert [answer(once, "/?secret=admit-one")[0] for _ in range(2)] == [307, 403]


def test_a_student_who_has_opened_the_link_is_led_there_from_a_plain_address():
    lesson = guard(is_in_path=True)
    status, headers = answer(lesson, "/open-sesame/?view=play")
    assert status == 200
    _, headers = answer(lesson, "/?view=play", cookie=headers["set-cookie"])
    assert headers["location"] == "./open-sesame/?view=play"
