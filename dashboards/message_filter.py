"""Gives Solara only what the dashboard's page asks of it, since a visitor need not use the page.

Solara's widgets were made for a notebook, whose visitor may run any code. On a message they would
import any module and call any function. Its store of scripts would fetch any package from the
internet, and delete any of its own folders that is asked for.
"""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_SCRIPTS = "/_solara/cdn/"
_CHANNELS = ("solara.control", "jupyter.widget.control")  # The page makes no widget of its own.


@dataclass
class MessageFilter:
    app: ASGIApp
    scripts: Path  # the folder of those that are installed

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def filtered() -> Message:
            message = await receive()
            if message["type"] == "websocket.receive" and not _is_the_pages(message.get("text")):
                return {"type": "websocket.disconnect", "code": 1008}
            return message

        app, path = self.app, scope.get("path", "")
        script = f"{self.scripts}/{path.removeprefix(_SCRIPTS)}"
        if path.startswith(_SCRIPTS) and not os.path.isfile(script):  # noqa: PTH113, as Path's raises
            app = PlainTextResponse("No such script is installed.", 404)
        await app(scope, filtered, send)


def _is_the_pages(text: str | None) -> bool:
    """Says whether the page sends this kind of Jupyter message.

    It tells a widget only of events.
    """
    try:
        message = json.loads(text or "")
        kind, content = message["header"]["msg_type"], message["content"]
        if kind == "comm_open":
            return content["target_name"] in _CHANNELS
        return kind != "comm_msg" or set(content["data"].get("content", ())) <= {"event", "data"}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return False
