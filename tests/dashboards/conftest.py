"""One real `pokerlab dashboard`, started from a user's folder, and real Chromium tabs on it."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from pokerlab.dashboards.navigation import TABS
from pokerlab.scenarios import run

PATIENCE = 180  # seconds: the server may be compiling, on a busy machine
EXAMPLES = Path(__file__).parents[2] / "examples"

USERS_FILES = {
    # The name that most Mesa users have, in the folder that the server starts in.
    "agents.py": """
from pathlib import Path

from pokerlab.abm import Player, holdem
from pokerlab.abm.engine.user_code.cancelling import checkpoint


@holdem.strategy
def timid(spot, rng, groups=3):
    return holdem.CALL if spot.group <= groups or spot.to_call == 0 else holdem.FOLD


@holdem.strategy
class Clumsy(Player):
    def act(self, spot, rng):
        return 1 // 0


@holdem.strategy
class Counting(Player):
    def __init__(self, model):
        super().__init__(model)
        self.seen = {}

    def act(self, spot, rng):
        self.seen[spot.street] = self.seen.get(spot.street, 0) + 1
        return spot.max_raise if spot.can_raise and self.seen[spot.street] % 5 == 0 else holdem.CALL


def thousands(model):
    return model.hands // 1000


def endless(model):
    Path(__file__).with_name("began").touch()
    try:
        while True:
            checkpoint()
    finally:
        Path(__file__).with_name("stopped").touch()
""",
    # Tests edit this one. That it imports Solara must not switch Solara's telemetry on.
    "edited.py": """
import solara.server.settings

from pokerlab.abm import holdem

assert not solara.server.settings.telemetry.mixpanel_enable

ACTIONS = {True: holdem.CALL, False: holdem.FOLD}  # With a dictionary, no edit costs a compile.


@holdem.strategy
def fickle(spot, rng, groups=3):
    return ACTIONS[spot.group <= groups or spot.to_call == 0]
""",
    "mine.toml": """
players = 8
seed = 5
agents."<img src=x>".use = "rational"
population = { "<img src=x>" = 0.5, random = "rest" }
reporters.thousands = "agents.py:thousands"
""",
    "endless.toml": 'players = 2\nreporters.endless = "agents.py:endless"\n',
}


@contextmanager
def serving(*arguments, cwd):
    """Yields the process, and the link that it printed."""
    environment = os.environ | {"LOKY_MAX_CPU_COUNT": "1"}  # Then it starts no workers.
    command = [sys.executable, "-m", "pokerlab.scenarios", "dashboard", "--no-open", *arguments]
    with (
        (cwd / "errors.log").open("w", encoding="utf-8") as log,
        subprocess.Popen(
            command, cwd=cwd, env=environment, stdout=subprocess.PIPE, stderr=log, text=True
        ) as server,
    ):
        try:
            words = [word for word in server.stdout.readline().split() if "://" in word]
            assert words, (cwd / "errors.log").read_text("utf-8")
            yield server, words[0]
        finally:
            server.kill()


@pytest.fixture
def serve():
    return serving


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which("chromium-headless-shell") or shutil.which("chromium")  # the lighter first
    if path is None:
        stop = pytest.fail if os.environ.get("POKERLAB_REQUIRE_BROWSER") else pytest.skip
        stop("The dashboard's browser tests need `chromium` on the PATH.")
    return path


def interrupt(done, total):
    if done:
        raise KeyboardInterrupt


@pytest.fixture(scope="session")
def server(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dashboard")
    for name, text in USERS_FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    sweep = {"players": 16, "tournaments": 30, "sweep": {"population.rational": [0.125, 0.5]}}
    stored = run(sweep, seed=3, out=folder / "stored", workers=1)
    with pytest.raises(KeyboardInterrupt):
        run(sweep, seed=3, out=folder / "unfinished", workers=1, progress=interrupt)
    evolving = {"players": 20, "steps": 10, "tournaments": 3, "sweep.selection": [1, 8]}
    evolved = run("imitation", evolving, seed=3, out=folder / "evolved", workers=1)
    files = [*USERS_FILES, "stored", "unfinished", "evolved"]
    files += [str(EXAMPLES / name) for name in ("kuhn.py", "moods.py", "swiss.py")]
    with serving("--port=0", *files, cwd=folder) as (_, address):
        yield SimpleNamespace(address=address, folder=folder, stored=stored, evolved=evolved)


@pytest.fixture(scope="session")
def running():
    with ExitStack() as stack:
        yield SimpleNamespace(stack=stack, browser=None)


@pytest.fixture
def browser(chromium, running, request, tmp_path_factory):
    """Gives all tests one browser, whose cache opens a tab in a third of the time.

    It is closed after the last of them, since Playwright holds the event loop that others need.
    """
    from playwright.sync_api import expect, sync_playwright

    if not running.browser:
        expect.set_options(timeout=PATIENCE * 1000)
        launch = running.stack.enter_context(sync_playwright()).chromium.launch_persistent_context
        profile = tmp_path_factory.mktemp("chromium")
        context = launch(
            profile, executable_path=chromium, args=["--disable-gpu"], reduced_motion="reduce"
        )
        running.browser = running.stack.enter_context(context)
    yield running.browser
    if (
        request.node
        is [each for each in request.session.items if "browser" in each.fixturenames][-1]
    ):
        running.stack.close()
        running.browser = None  # A worker may be given the tests in another order.


class Tab:
    """A tab, which notes each error and each request to another address.

    A picture arrives piece by piece, from the top down, and its address comes last. So a test waits
    for the piece that it reads or presses, or for a later one.
    """

    def __init__(self, browser, link, query="", width=1366, height=768):
        self.page = page = browser.new_page()
        page.set_viewport_size({"width": width, "height": height})
        self.faults = []
        page.set_default_timeout(PATIENCE * 1000)
        address, _, secret = link.partition("/?")
        page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        page.on("pageerror", lambda error: self.faults.append(str(error)))

        def note_stranger(request):
            if not request.url.replace("ws:", "http:").startswith((address, "data:", "blob:")):
                self.faults.append(request.url)

        page.on("request", note_stranger)
        page.on("websocket", note_stranger)
        page.goto(f"{address}/?{secret}&{query}", wait_until="commit")

    def __call__(self, selector):
        return self.page.locator(selector)

    def button(self, label):
        return self.page.get_by_role("button", name=label, exact=True)

    def click(self, *labels):
        """A view's tab is reached through its group."""
        groups = {tab.title: tab.group for tab in TABS.values() if tab.title != tab.group}
        for label in labels:
            if label in groups and not self.button(label).count():
                self.button(groups[label]).click()
            self.button(label).click()

    def control(self, key):
        return self(f'[data-key="{key}"]')

    def figure(self, name):
        return self(f'[data-name="{name}"] dd')

    def set(self, values=None, **more):
        for key, value in ((values or {}) | more).items():
            box = self.box(key)
            if isinstance(value, bool):
                box.set_checked(value)
            elif box.evaluate("box => box.tagName") == "SELECT":
                box.select_option(str(value))
            else:
                box.fill(str(value))
                box.press("Enter")

    def box(self, key):
        return self.control(key).locator("label :is(input, select, textarea)")

    def saved(self, button):
        with self.page.expect_download() as started:
            button.click()
        return started.value.path()

    def words_of_saved(self, card):
        """Saves a card's first chart as SVG, and returns the texts in that file."""
        picture = self.saved(card.locator("[data-save=svg]").first)
        return list(ElementTree.parse(picture).getroot().itertext())

    def download(self, label):
        return self.saved(self.button(label)).read_text("utf-8")


@pytest.fixture
def wait_until():
    def wait_until(condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    return wait_until


@pytest.fixture
def visit(browser):
    """Opens tabs, each as another visitor. None may have an error, or ask another address."""
    tabs = []

    def visit(address, query="", **options):
        for tab in tabs:
            tab(".pokerlab").wait_for()
        browser.clear_cookies()
        tabs.append(Tab(browser, address, query, **options))
        return tabs[-1]

    yield visit
    for tab in tabs:
        tab.page.close()
    assert [tab.faults for tab in tabs] == [[]] * len(tabs)


@pytest.fixture
def tab(open_at):
    return open_at("scenario=tilt&players=8")


@pytest.fixture
def open_at(server, visit):
    """Opens a tab at an address, given from its question mark on."""
    with (server.folder / "errors.log").open(encoding="utf-8") as log:
        log.read()  # An earlier test's error is not this one's.
        yield partial(visit, server.address)
        assert "Traceback" not in log.read()
