import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from pokerlab.dashboards.message_filter import MessageFilter


def through(folder, scope, message):
    """What the app behind the filter receives, and what the visitor is sent."""
    received, sent = [], []

    async def app(scope, receive, send):
        received.append(await receive())

    async def receive():
        return message

    async def send(answer):
        sent.append(answer)

    with ThreadPoolExecutor(1) as thread:  # A browser test may hold this one's event loop.
        thread.submit(asyncio.run, MessageFilter(app, folder)(scope, receive, send)).result()
    return received, sent


def jupyter(kind, **content):
    return {"text": json.dumps({"header": {"msg_type": kind}, "content": content})}


def to_a_widget(**content):
    return jupyter("comm_msg", data={"method": "custom", "content": content})


@pytest.mark.parametrize(
    ("frame", "passes"),
    [
        (to_a_widget(event="press", data=0), True),
        (jupyter("comm_open", target_name="solara.control"), True),
        (jupyter("kernel_info_request"), True),
        (to_a_widget(create_widget=["module", "function"], props={}, id="1"), False),
        (to_a_widget(event="press", update_ref={"functionRef": "close"}), False),
        (jupyter("comm_open", target_name="jupyter.widget"), False),
        ({"bytes": b"\0"}, False),
        ({"text": "[]"}, False),
    ],
)
def test_a_message_that_the_page_never_sends_ends_the_connection(tmp_path, frame, passes):
    message = {"type": "websocket.receive", **frame}
    (received,), _ = through(tmp_path, {"type": "websocket", "path": "/"}, message)
    assert received["type"] == ("websocket.receive" if passes else "websocket.disconnect")


@pytest.mark.parametrize(
    ("name", "passes"), [("a/b.js", True), ("a", False), ("a/c.js", False), ("a/\0", False)]
)
def test_solara_is_asked_only_for_scripts_that_are_installed(tmp_path, name, passes):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/b.js").touch()
    scope = {"type": "http", "path": f"/_solara/cdn/{name}"}
    received, sent = through(tmp_path, scope, {"type": "http.request"})
    assert bool(received) == passes
    assert passes or sent[0]["status"] == 404
