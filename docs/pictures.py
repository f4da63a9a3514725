"""Makes the dashboard's pictures in docs/images anew. It needs Chromium and the `dev` extra.

python docs/pictures.py [NAME]...
"""

import io
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from playwright.sync_api import Page, sync_playwright

FOLDER = Path(__file__).with_name("images")


class Picture(NamedTuple):
    query: str
    last_text: str  # that shows once the page is complete
    height: int = 810
    actions_back: int = 0  # from the end of the hand that is shown


PICTURES = {
    "dashboard": Picture("view=tournament&scenario=tilt&at.round=12", "predicted", 845),
    "dashboard-replay": Picture(
        "view=replay&scenario=tilt&players=16&seed=2&at.round=4&at.replay=[1,3,41]", "Stacks", 940
    ),
    "dashboard-cash": Picture(
        "view=cash&scenario=cash&at.step=1&at.hand=[1,1,30]", "Play back", 700, actions_back=5
    ),
    "dashboard-experiments": Picture("view=experiments&scenario=tilt&at.played=true", "Finished"),
    "dashboard-play": Picture(
        "view=play&opponent=equity&seed=3&at.actions=[-1,-1]", "Your turn", 620
    ),
}


def main(names: list[str]) -> None:
    command = [sys.executable, "-m", "pokerlab.scenarios", "dashboard", "--port=0", "--no-open"]
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            link = next(word for word in server.stdout.readline().split() if "://" in word)
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=chromium).new_page()
                page.set_default_timeout(300_000)  # The engine may have to be compiled.
                for name in names:
                    take(page, link, name)
        finally:
            server.terminate()


def take(page: Page, link: str, name: str) -> None:
    query, last_text, height, actions_back = PICTURES[name]
    page.set_viewport_size({"width": 1440, "height": height})
    page.goto(f"{link}&{query}")
    page.add_style_tag(content="html:root { font-size: 14.7px !important }")  # at any height
    page.locator(".main").get_by_text(last_text).first.wait_for()
    page.evaluate("dispatchEvent(new Event('resize'))")
    for _ in range(actions_back):
        page.keyboard.press("ArrowLeft")
    page.wait_for_timeout(2000)  # for the fonts, and for the charts to take the window's width
    with Image.open(io.BytesIO(page.screenshot())) as image:
        few_colours = image.convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=3)
    few_colours.save(FOLDER / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(PICTURES))
