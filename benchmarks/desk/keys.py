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

# Resolves on the first frame after the server has sent all of a page that has a new verdict form.
_TIMER = """() => {
    const form = () => document.querySelector('[class*="st-key-review-"][class*="-note"]')
        ?.className.match(/review-\\w+/)[0];
    const idle = () => document.querySelector('[data-test-script-state="notRunning"]');
    const before = form();
    window.took = new Promise(resolve => document.addEventListener("keydown", event => {
        const look = () => requestAnimationFrame(() =>
            form() && form() !== before && idle() ? resolve(performance.now() - event.timeStamp) : look());
        look();
    }, {once: true, capture: true}));
}"""


def measure(server: Server) -> list[float]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.context.add_cookies([{"name": "factloupe_reviewer", "value": "Ada", "url": server.url}])
        page.goto(f"{server.url}/review?kind=Posts")
        page.get_by_role("textbox", name="Note").wait_for(timeout=120_000)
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
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FACTLOUPE_WORKSPACE"] = folder
        subprocess.run([Path(sys.executable).with_name("factloupe"), "import", sys.argv[1]], check=True)
        server = Server(Path(folder))
        try:
            times = measure(server.start(models="--scoring" in sys.argv))
        finally:
            server.kill()
    print(f"Median {np.median(times):.0f} ms, 95th percentile {np.percentile(times, 95):.0f} ms")
