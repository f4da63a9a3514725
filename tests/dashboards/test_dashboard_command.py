import http.client
import socket
import sys
import urllib.error
import urllib.request
from urllib.parse import urlsplit

import pytest

from pokerlab.dashboards.access import OwnPageOnly, read_proxy_url

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("mine.py", "def broken(:", "Cannot load mine.py"),
        ("mine.py", "def helper(): pass", "has no agent, tilt rule or game"),
        ("mine.toml", "stak = 3", "Did you mean 'stack'?"),
        ("notes.txt", "", "should be a .py file, a .toml scenario or a results folder"),
    ],
)
def test_a_bad_file_is_refused_before_anything_is_served(pokerlab, write, name, text, message):
    assert message in pokerlab.error("dashboard", write(name, text), "--port", 0, "--no-open")


def test_a_missing_file_and_a_folder_without_results_are_refused(pokerlab, tmp_path):
    assert "There is no file or folder" in pokerlab.error("dashboard", "nowhere", "--port", 0)
    assert str(tmp_path.name) in pokerlab.error("dashboard", tmp_path, "--port", 0)


def test_a_port_that_is_taken_or_impossible_gets_a_message(pokerlab):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in pokerlab.error("dashboard", "--port", port)
    assert "at most 65,535" in pokerlab.error("dashboard", "--port", 70_000)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--host 0.0.0.0", "this computer's address on the network"),
        ("--host classroom", "this computer's address on the network"),
        ("--secret short", "8 to 64 letters"),
        ("--host 127.0.0.1 --secret a/b", "8 to 64 letters"),
        ("--host 127.0.0.1 --proxy-url http://localhost/", "Give --host or --proxy-url"),
    ],
)
def test_a_class_is_served_only_at_one_address_and_with_a_secret(pokerlab, arguments, message):
    assert message in pokerlab.error("dashboard", *arguments.split())


def test_a_class_needs_the_whole_link_and_killing_the_command_leaves_no_server(serve, tmp_path):
    with serve("--port=0", "--host=127.0.0.1", cwd=tmp_path) as (server, address):
        direct, url = (
            urllib.request.build_opener(urllib.request.ProxyHandler({})),
            urlsplit(address),
        )
        with direct.open(f"{address}?view=play") as page:
            html = page.read().decode()
        assert "<title>pokerlab</title>" in html
        assert f"{url.path}static/" in html
        for path in ("/", f"{url.path[:-2]}/", "/static/main-vuetify.js"):
            with pytest.raises(urllib.error.HTTPError, match="403") as refusal:
                direct.open(f"http://{url.netloc}{path}")
            refusal.value.close()
        with pytest.raises(urllib.error.HTTPError, match="404") as refusal:
            direct.open(f"{address}_solara/cdn/../no-such-script.js")
        assert b"is installed" in refusal.value.read()
        refusal.value.close()
        server.terminate()
        assert server.wait() == 0 or sys.platform == "win32"  # So it has deleted its dropped files.
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", url.port))


def test_the_server_answers_only_its_own_page(server):
    own, query = urlsplit(server.address).netloc, urlsplit(server.address).query

    def status(path="/", **headers):
        connection = http.client.HTTPConnection(own)
        connection.request("GET", f"{path}?{query}", headers=headers)
        try:
            return connection.getresponse().status
        finally:
            connection.close()

    assert status() == status(Origin=f"http://{own}") == status(Host="localhost:9000") == 307
    assert status(Host="other.example") == status(Origin="http://other.example") == 403
    assert status(Origin="http://127.0.0.1:1") == status(Origin="null") == 403
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    upgrade |= {"Sec-WebSocket-Key": "A" * 22 + "==", "path": "/jupyter/api/kernels/1/channels"}
    assert status(Origin="http://other.example", **upgrade) == 403


def test_a_proxy_is_let_in_only_by_name(pokerlab):
    guard = OwnPageOnly(None, read_proxy_url("https://Hub.example:443/user/me/proxy/8765/"), "s")
    assert guard.allows("hub.example:443", "https://hub.example")
    assert not guard.allows("hub.example:444", "https://hub.example")
    assert guard.allows("hub.example", "https://hub.example")
    assert guard.allows("127.0.0.1:8765", "https://hub.example")
    assert not guard.allows("hub.example", "https://other.example")
    assert not guard.allows("hub.example.other.example", None)
    assert "as the browser has it" in pokerlab.error("dashboard", "--proxy-url", "hub.example")
