"""In a browser these moments come by chance, so a file that the real server loads brings them."""

import http.client
from contextlib import closing
from urllib.parse import urlsplit

import pytest

pytestmark = pytest.mark.slow

MOMENTS = """
from types import SimpleNamespace

import anyio
from anyio.from_thread import BlockingPortal
from solara.server import kernel_context
from solara.server.kernel import Kernel, send_websockets
from solara.server.kernel_context import VirtualKernelContext, contexts
from solara.server.starlette import WebsocketWrapper

from pokerlab.abm import holdem


@holdem.strategy
def calls(spot, rng):
    return holdem.CALL


async def fail(*_):
    raise RuntimeError("a real fault in sending")


async def send_through(portal):
    socket = SimpleNamespace(send_text=fail, close=anyio.lowlevel.checkpoint)
    sockets = {WebsocketWrapper(socket, portal)}
    await anyio.to_thread.run_sync(send_websockets, sockets, "a picture")
    assert not sockets


async def send_at_each_moment():
    async with BlockingPortal() as portal:
        await send_through(portal)
    await send_through(portal)
    await send_through(BlockingPortal())  # as if it had ended just after anyio saw it running


class Threads(dict):
    def copy(self):
        return {**self, **{f"a thread of {tab.id} that has just ended": tab for tab in tabs}}


anyio.run(send_at_each_moment)
names = ("connecting", "open", "open at the end")
tabs = [VirtualKernelContext(id=name, session_id="s", kernel=Kernel()) for name in names]
contexts.update(zip(names, tabs))
contexts["open"].page_connect("page")
kernel_context.current_context = Threads()
contexts["broken"] = SimpleNamespace(
    page_close=lambda _: {}["a real fault in closing"], close=lambda reason: None
)
"""


def test_a_tab_that_closes_is_no_error_and_a_real_fault_still_is(serve, tmp_path):
    (tmp_path / "moments.py").write_text(MOMENTS, encoding="utf-8")
    with serve("--port=0", "moments.py", cwd=tmp_path) as (server, address):
        url = urlsplit(address)
        for tab in ("connecting", "open", "broken"):
            with closing(http.client.HTTPConnection(url.netloc)) as browser:
                browser.request("POST", f"/_solara/api/close/{tab}?session_id=page&{url.query}")
                browser.getresponse().read()
                assert not browser.sock.recv(1)  # The server hangs up once it has logged an error.
        server.terminate()
        server.wait()
    log = (tmp_path / "errors.log").read_text("utf-8").splitlines()
    assert [line for line in log if line.partition(":")[0].endswith("Error")] == [
        "RuntimeError: a real fault in sending",
        "KeyError: 'a real fault in closing'",
    ]
