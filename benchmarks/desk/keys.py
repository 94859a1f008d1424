"""From a key press to the next item drawn in Chromium, with the models scoring in the background or not.

python -m benchmarks.desk.keys FILE [--scoring]
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from tests.servers import Server

PRESSES = 60

# Two frames are timed: the first that has a new verdict form and a new post, and the first after
# the server has sent the whole page and the chart is drawn.
_TIMER = """() => {
    const find = (selector) => document.querySelector(selector);
    const form = () => find('[class*="st-key-review-"][class*="-note"]')?.className.match(/review-\\w+/)[0];
    const item = () => find('[class*="st-key-item-"][class*="-post"]')?.className.match(/item-\\d+/)[0];
    const before = [form(), item()];
    const readable = () => form() && item() && form() !== before[0] && item() !== before[1];
    const whole = () => find('[data-test-script-state="notRunning"]')
        && (!find(".stPlotlyChart") || find(".barlayer .point"));
    const frameWith = (seen) => new Promise(resolve => {
        const look = () => requestAnimationFrame(() => seen() ? resolve(performance.now()) : look());
        look();
    });
    window.took = new Promise(resolve => document.addEventListener("keydown", async event => {
        const times = await Promise.all([frameWith(readable), frameWith(() => readable() && whole())]);
        resolve(times.map(time => time - event.timeStamp));
    }, {once: true, capture: true}));
}"""


def measure(server: Server) -> list[list[float]]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.context.add_cookies([{"name": "factloupe_reviewer", "value": "Ada", "url": server.url}])
        page.goto(f"{server.url}/review?kind=Posts")
        page.get_by_role("textbox", name="Private note").wait_for(timeout=120_000)
        if "--scoring" in sys.argv:
            page.get_by_text(re.compile(r"^Scored (\d\d|\d,)")).wait_for(timeout=600_000)
        times = []
        for _ in range(PRESSES):
            page.wait_for_timeout(800)
            page.evaluate(_TIMER)
            page.keyboard.press("1")
            times.append(page.evaluate("window.took"))
        return times


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["FACTLOUPE_WORKSPACE"] = folder
        subprocess.run([Path(sys.executable).with_name("factloupe"), "import", sys.argv[1]], check=True)
        server = Server(Path(folder))
        try:
            times = measure(server.start(models="--scoring" in sys.argv))
        finally:
            server.kill()
    for name, column in zip(("The post and its buttons", "The whole page"), np.transpose(times), strict=True):
        print(
            f"{name}: median {np.median(column):.0f} ms, 95th percentile {np.percentile(column, 95):.0f} ms"
        )
