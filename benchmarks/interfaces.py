"""What a person waits for at the command line, in the app and over HTTP, on real posts and empty caches.

python -m benchmarks.interfaces DATA [command] [server] [busy]
"""

import base64
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx
import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.intake.servers import FACTLOUPE
from desk.storage.progress import scoring_counts
from desk.workspace import Workspace
from tests.servers import Server, wait_until


def seconds(work: Callable[..., object], *arguments: Any) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def posts(data: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, (data / "pheme/posts.jsonl").read_text(encoding="utf-8").splitlines()))


def run(*arguments: str | Path) -> str:
    started = time.perf_counter()
    process = subprocess.Popen([FACTLOUPE, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return f"{time.perf_counter() - started:.2f} s, {usage.ru_maxrss / 2**20:.2f} GB"


def command(data: Path, folder: Path) -> None:
    print("--help:", run("--help"))
    texts = list(dict.fromkeys(post["text"] for post in posts(data)))
    for count in (1, 150, 1500):
        (file := folder / "posts.jsonl").write_text("\n".join(json.dumps({"text": t}) for t in texts[:count]))
        print(f"score, {count} posts without pictures:", run("score", file), flush=True)


def checked(page: Page, served: Server, data: Path, post: dict[str, Any]) -> float:
    """Seconds from the click on Check to the score."""
    page.goto(f"{served.url}/check")
    page.get_by_role("textbox", name="The post's text").fill(post["text"])
    page.keyboard.press("Tab")
    page.locator("input[type=file]").first.set_input_files(data / "pheme" / post["image"])
    page.wait_for_timeout(1000)
    check = page.get_by_role("button", name="Check the post")
    return seconds(lambda: (check.click(), page.get_by_text("· priority").wait_for()))


def busy(data: Path, folder: Path) -> None:
    """Check while an import is scored, and the memory of all the app's processes together."""
    pictured = list({post["image"]: post for post in posts(data) if post.get("image")}.values())
    rows = [{"text": post["text"], "image": post.get("image")} for post in posts(data)[:600]]
    with zipfile.ZipFile(upload := folder / "posts.zip", "w") as zipped:
        zipped.writestr("posts.jsonl", "\n".join(map(json.dumps, rows)))
        for name in {row["image"] for row in rows} - {None, ""}:
            zipped.write(data / "pheme" / name, name)
    served, peak = Server(folder).start(models=True), [0]

    def watch_memory(root: psutil.Process) -> None:
        while served.process.poll() is None:
            with suppress(psutil.Error):
                peak[0] = max(peak[0], sum(each.memory_info().rss for each in (root, *root.children(True))))
            time.sleep(0.2)

    def checks(when: str) -> None:
        waits = [checked(page, served, data, pictured.pop()) for _ in range(3)]
        print(f"Check, {when}: {', '.join(f'{each:.1f}' for each in waits)} s", flush=True)

    threading.Thread(target=watch_memory, args=(psutil.Process(served.process.pid),), daemon=True).start()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        (page := browser.new_page(viewport={"width": 1440, "height": 900})).set_default_timeout(600_000)
        try:
            checked(page, served, data, pictured.pop())
            checks("idle")
            page.goto(f"{served.url}/import")
            page.locator("input[type=file]").set_input_files(upload)
            page.get_by_role("button", name="Import", exact=True).click()
            page.get_by_text("already present").wait_for()
            wait_until(lambda: scoring_counts(Workspace.find())["scored"], seconds=600)
            checks("while an import is scored")
            print(f"Items by then: {dict(scoring_counts(Workspace.find()))}")
            print(f"Peak memory of all processes: {peak[0] / 2**30:.2f} GB")
        finally:
            served.kill()


def server(data: Path, folder: Path) -> None:
    pictured = iter({post["image"]: post for post in posts(data) if post.get("image")}.values())
    served = Server(folder)

    def over_http(count: int) -> None:
        chosen = [next(pictured) for _ in range(count)]
        items = [
            {
                "text": post["text"],
                "image": base64.b64encode((data / "pheme" / post["image"]).read_bytes()).decode(),
            }
            for post in chosen
        ]
        httpx.post(
            f"{served.url}/api/score", json={"items": items}, timeout=None, trust_env=False
        ).raise_for_status()

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        check = page.get_by_role("button", name="Check the post")

        def first_page() -> None:
            page.goto(served.url)
            check.wait_for()

        try:
            print(f"The server answers after {seconds(lambda: served.start(models=True)):.1f} s")
            print(f"Its first page is drawn {seconds(first_page):.1f} s later")
            print(f"HTTP, the first post, with loading the models: {seconds(over_http, 1):.1f} s")
            print(f"HTTP, one post: {statistics.median(seconds(over_http, 1) for _ in range(11)):.2f} s")
            print(f"HTTP, 32 posts: {seconds(over_http, 32) / 32:.2f} s each")
            waits = [checked(page, served, data, next(pictured)) for _ in range(5)]
            print(f"Check, from the click to the score: {statistics.median(waits):.1f} s")
        finally:
            served.kill()


if __name__ == "__main__":
    os.environ.pop("FACTLOUPE_FEATURE_CACHE", None)
    for name in sys.argv[2:] or ("command", "server", "busy"):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["FACTLOUPE_WORKSPACE"] = scratch
            {"command": command, "server": server, "busy": busy}[name](Path(sys.argv[1]), Path(scratch))
