"""What a person waits for at the command line, in the app and over HTTP, on real posts and empty caches.

python -m benchmarks.interfaces DATA [command] [server]
"""

import base64
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx
from playwright.sync_api import sync_playwright

from benchmarks.intake.servers import FACTLOUPE
from tests.servers import Server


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

        def checked() -> float:
            post = next(pictured)
            first_page()
            page.get_by_role("textbox", name="The post's text").fill(post["text"])
            page.keyboard.press("Tab")
            page.locator("input[type=file]").first.set_input_files(data / "pheme" / post["image"])
            page.wait_for_timeout(1000)
            return seconds(lambda: (check.click(), page.get_by_text("rumor score").wait_for()))

        try:
            print(f"The server answers after {seconds(lambda: served.start(models=True)):.1f} s")
            print(f"Its first page is drawn {seconds(first_page):.1f} s later")
            print(f"HTTP, the first post, with loading the models: {seconds(over_http, 1):.1f} s")
            print(f"HTTP, one post: {statistics.median(seconds(over_http, 1) for _ in range(11)):.2f} s")
            print(f"HTTP, 32 posts: {seconds(over_http, 32) / 32:.2f} s each")
            print(
                f"Check, from the click to the score: {statistics.median(checked() for _ in range(5)):.1f} s"
            )
        finally:
            served.kill()


if __name__ == "__main__":
    os.environ.pop("FACTLOUPE_FEATURE_CACHE", None)
    for name in sys.argv[2:] or ("command", "server"):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["FACTLOUPE_WORKSPACE"] = scratch
            {"command": command, "server": server}[name](Path(sys.argv[1]), Path(scratch))
