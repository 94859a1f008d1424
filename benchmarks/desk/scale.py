"""What Inbox, Review, search, History and Desk ask of the database, at 10,000 items and at 1,000,000.

python -m benchmarks.desk.scale [ITEMS]
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from benchmarks.desk.rows import rows
from desk.records import History, Verdict, now
from desk.review import inbox, queue
from desk.review.agreement import agreement
from desk.review.history import HistoryQuery, find_verdicts
from desk.review.queue import Filters, list_items
from desk.review.verdicts import save_verdict
from desk.rows import Row
from desk.states import Status
from desk.storage import progress, store
from desk.storage.adding import add_rows
from desk.workspace import Workspace

SMALL = 10_000
BATCHES = 10


def fill(workspace: Workspace, count: int) -> None:
    """The oldest 2,000 items have two verdicts each, and every item has a made-up risk, doubt and language.

    One in ten is in a group of ten copies, and one in a hundred has an earlier check.
    """

    def judged(row: Row) -> Row:
        labels = {
            "Ada": "rumor" if row.number % 3 else "non-rumor",
            "Ben": "rumor" if row.number % 6 else "non-rumor",
        }
        verdicts = tuple(Verdict(reviewer=name, label=label) for name, label in labels.items())
        return replace(row, history=History(verdicts=verdicts))

    for start in range(0, count, size := count // BATCHES):
        add_rows(
            workspace,
            (judged(row) if row.number < 2000 else row for row in rows(start, start + size)),
            f"batch {start // size}",
        )
    with store.writing(workspace) as connection:
        connection.exec_driver_sql(
            "UPDATE items SET risk = key % 997 * 616 % 997 / 997.0, doubt = key % 991 * 410 % 991 / 991.0,"
            " language = CASE WHEN key % 5000 = 1 THEN 'is' WHEN key % 20 = 3 THEN 'es' ELSE 'en' END,"
            " copy_group = CASE WHEN key % 100 < 10 THEN key / 100 + 1 END,"
            " earlier_check = CASE WHEN key % 100 = 57 THEN 'Made up: false' END"
        )


def steps(workspace: Workspace) -> dict[str, Callable[[], object]]:
    def listing(**filters: object) -> Callable[[], object]:
        return lambda: list_items(workspace, Filters(**filters), 25)

    def page(after: inbox.Place | None = None, **filters: object) -> Callable[[], object]:
        chosen = Filters(**filters)
        return lambda: (
            inbox.read_page(workspace, "Cy", chosen, 50, after),
            inbox.count_items(workspace, chosen),
        )

    def history(**query: object) -> Callable[[], object]:
        return lambda: find_verdicts(workspace, HistoryQuery(**query), "Cy", 100)

    def review() -> None:
        item = queue.next_item(workspace, "Cy", Filters())
        save_verdict(workspace, item.id, Verdict(reviewer="Cy", label="rumor"))

    return {
        "Take the next item and save a verdict": review,
        "Inbox, first page": page(),
        "Inbox, a page halfway down": page(inbox.Place(-0.5, 0)),
        "Inbox, newest first": page(order="newest"),
        "Inbox, a language of 1 post in 20": page(language="es"),
        "Inbox, a language of 1 post in 5,000": page(language="is"),
        "Inbox, with an earlier check": page(checked=True),
        "Inbox, two filters that leave nothing": page(checked=True, language="es"),
        "Inbox, search for the commonest word": page(search="word1", statuses=tuple(Status)),
        "Inbox, the day's work": lambda: (
            inbox.days_work(workspace, "Cy", now() - timedelta(days=1)),
            inbox.languages(workspace),
        ),
        "Queue by risk": listing(),
        "Queue by doubt, one batch": listing(order="doubt", batch="batch 7"),
        "Queue by age, risk over 0.9": listing(order="age", risk=(0.9, 1)),
        "Done items of one reviewer": listing(statuses=["done"], judged_by="Ada"),
        "Search, the commonest word": listing(search="word1"),
        "Search, a word in 1 post of 250": listing(search="word400"),
        "Search, a word in 1 post of 25,000": listing(search="word40000"),
        "Search, two words": listing(search="word3 word50"),
        "Search, no match": listing(search="nothing"),
        "History": history(),
        "History, search for the commonest word": history(search="word1"),
        "History, search with no match": history(search="nothing"),
        "Desk: progress": lambda: (progress.batches(workspace), progress.verdict_counts(workspace)),
        "Desk: agreement": lambda: agreement(workspace),
    }


def milliseconds(step: Callable[[], object]) -> float:
    """The median of processor time, which other work on the machine disturbs least."""
    times = []
    for _ in range(15):
        start = time.process_time()
        step()
        times.append(time.process_time() - start)
    return 1000 * statistics.median(times)


def main(large: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        workspaces = {count: Workspace(Path(folder, str(count))) for count in (SMALL, large)}
        for count, workspace in workspaces.items():
            fill(workspace, count)
        few, many = (steps(workspace) for workspace in workspaces.values())
        print(f"| Milliseconds | {SMALL:,} items | {large:,} items | Ratio |\n|---|---|---|---|")
        for name in few:
            before, after = milliseconds(few[name]), milliseconds(many[name])
            print(f"| {name} | {before:.1f} | {after:.1f} | {after / before:.1f} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
