"""How quickly the dashboard answers, in Chromium: its first paint, and a step at 4096 players.

python benchmarks/dashboard.py
"""

import json
import shutil
import statistics
import subprocess
import sys
import time

from playwright.sync_api import Browser, sync_playwright

REPEATS = 5

# From the click to the frame after the one that shows the new count of hands.
_TIME_A_STEP = """async (label) => {
    const hands = () => document.querySelector('[data-name="Hands"] dd').textContent;
    const frame = () => new Promise(requestAnimationFrame);
    const before = hands(), start = performance.now();
    [...document.querySelectorAll("button")].find(b => b.textContent.trim() === label).click();
    while (hands() === before) await frame();
    await frame();
    return (performance.now() - start) / 1000;
}"""


def measure() -> dict[str, float]:
    """Seconds: the median of several visits to a warm server, each with an empty browser cache.

    The first paint ends when the bracket is on the screen. The steps are the first level and the
    first round, which have the most matches.
    """
    command = [sys.executable, "-m", "pokerlab.scenarios", "dashboard", "--port=0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address = next(word for word in server.stdout.readline().split() if "://" in word)
            with sync_playwright() as playwright:
                path = shutil.which("chromium") or shutil.which("chromium-headless-shell")
                browser = playwright.chromium.launch(executable_path=path)
                _, *visits = (_visit(browser, address) for _ in range(1 + REPEATS))
        finally:
            server.terminate()
    return {name: statistics.median(visit[name] for visit in visits) for name in visits[0]}


def _visit(browser: Browser, address: str) -> dict[str, float]:
    with browser.new_context(viewport={"width": 1920, "height": 1080}) as context:
        page = context.new_page()
        page.set_default_timeout(300_000)  # The first visit may have to compile the engine.
        start = time.perf_counter()
        page.goto(address, wait_until="commit")
        page.wait_for_function("document.querySelector('.bracket svg')")
        seconds = {"first_paint_seconds": time.perf_counter() - start}
        page.get_by_text("predicted", exact=True).wait_for()
        seconds["level_step_seconds"] = page.evaluate(_TIME_A_STEP, "Level")
        seconds["round_step_seconds"] = page.evaluate(_TIME_A_STEP, "Round")
        return seconds


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
