"""Twenty reviewers log verdicts over HTTP while the server is killed again and again.

python -m benchmarks.desk.crashes [VERDICTS]
"""

import os
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from benchmarks.desk.rows import rows
from desk.records import new_token
from desk.storage.adding import add_rows
from desk.storage.loading import every_item
from desk.workspace import Workspace
from tests.servers import Server

REVIEWERS = 20


def run(workspace: Workspace, server: Server, verdicts: int, kills: int) -> Counter[str]:
    add_rows(workspace, rows(0, verdicts), "crashes")
    confirmed: list[tuple[str, str, str]] = []
    retries = []

    def review(name: str) -> None:
        with httpx.Client(base_url=server.url, timeout=120, trust_env=False) as client:

            def post(path: str, **body: object) -> dict:
                for _ in range(2400):
                    try:
                        return client.post(path, json={"reviewer": name, **body}).raise_for_status().json()
                    except httpx.TransportError as error:
                        retries.append(error)
                        time.sleep(0.1)
                raise TimeoutError("The server did not come back.")

            item = post("/api/next")
            while item:
                token = new_token()
                following = post("/api/verdicts", id=item["id"], token=token, label="rumor", next=True)[
                    "next"
                ]
                confirmed.append((token, item["id"], name))
                item = following

    server.start()
    with ThreadPoolExecutor(REVIEWERS) as pool:
        reviewers = [pool.submit(review, f"reviewer {number}") for number in range(REVIEWERS)]
        for kill in range(1, kills + 1):
            while len(confirmed) < verdicts * kill / (kills + 1) and not all(
                each.done() for each in reviewers
            ):
                time.sleep(0.005)
            server.restart()
        for each in reviewers:
            each.result()
    items = list(every_item(workspace))
    stored = Counter((each.token, item.id, each.reviewer) for item in items for each in item.verdicts)
    return Counter(
        confirmed=len(confirmed),
        cut_off=sum(not isinstance(error, httpx.ConnectError) for error in retries),
        lost=(Counter(confirmed) - stored).total(),
        doubled_or_misplaced=(stored - Counter(confirmed)).total(),
        items_without_exactly_one=sum(len(item.verdicts) != 1 for item in items),
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FACTLOUPE_WORKSPACE"] = folder
        server = Server(Path(folder))
        try:
            print(dict(run(Workspace.find(), server, int(sys.argv[1]) if sys.argv[1:] else 5000, kills=5)))
        finally:
            server.kill()
