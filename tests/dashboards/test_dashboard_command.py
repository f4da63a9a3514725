import socket
import urllib.request

import pytest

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


def test_killing_the_command_leaves_no_server_behind(serve, tmp_path):
    with serve("--port=0", cwd=tmp_path) as (server, address):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(address) as page:
            assert "<title>pokerlab</title>" in page.read().decode()
        server.kill()
        server.wait()
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", int(address.rpartition(":")[2])))
