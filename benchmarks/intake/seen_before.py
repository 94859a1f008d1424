"""How many of CASIA's reposts "Seen before" finds among all the pictures, and how quickly.

python -m benchmarks.intake.seen_before DATA_DIR [ITEMS]

DATA_DIR holds casia/pairs.jsonl, and further pictures in */images. Of CASIA's groups in order of name,
the first, third and so on were used to choose the thresholds.
"""

import json
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from more_itertools import chunked

from benchmarks.desk.rows import rows
from db import matching
from desk.duplicates.fingerprints import picture_buckets
from desk.duplicates.index import index_some, near_copies
from desk.rows import Row
from desk.storage import store
from desk.storage.adding import add_rows
from desk.storage.loading import every_item, find_item
from desk.workspace import Workspace
from engine.cases import Post


def families(data: Path) -> list[dict[str, str]]:
    """Per group, the ids of the original and its three copies.

    A group's unrelated picture is itself a repost, of the original of the group before.
    """
    groups: dict[str, dict[str, str]] = {}
    for pair in map(json.loads, (data / "casia/pairs.jsonl").read_text().splitlines()):
        group = groups.setdefault(pair["group"], {"original": f"casia/{pair['document_image']}"})
        group[pair["image_label"]] = f"casia/{pair['claim_image']}"
    ordered = [groups[name] for name in sorted(groups)]
    following = ordered[1:] + ordered[:1]
    return [
        own | {"not_entailed": after["not_entailed"]} for own, after in zip(ordered, following, strict=True)
    ]


def look_up(workspace: Workspace, name: str, groups: list[dict[str, str]], copy: str) -> None:
    found, matches, false, times = 0, 0, 0, []
    for group in groups:
        item, start = find_item(workspace, group[copy]), time.process_time()
        ids = {each.item.id for each in near_copies(workspace, item.case, item.key)}
        times.append(1000 * (time.process_time() - start))
        found += group["original"] in ids
        matches += len(ids)
        false += len(ids - set(group.values()))
    print(f"| {name} | {found} of {len(groups)} | {false} of {matches} | {statistics.median(times):.0f} ms |")


def crowd(workspace: Workspace, count: int) -> None:
    """Fills the index with invented items that reuse the other pictures' fingerprints."""
    real = list(every_item(workspace))
    with store.reading(workspace) as connection:
        others = matching.prints_of(
            connection, [item.key for item in real if not item.id.startswith("casia/")]
        )
    prints = [(each, picture_buckets(each["picture 0"])) for each in others.values()]
    add_rows(workspace, rows(len(real), count), "crowd")
    chance = random.Random(0)
    for keys in chunked(range(len(real) + 1, count + 1), 10_000):
        drawn = {key: chance.choice(prints) for key in keys}
        with store.writing(workspace) as connection:
            matching.add(connection, *({key: each[part] for key, each in drawn.items()} for part in (0, 1)))


def main(data: Path, count: int) -> None:
    paths, groups = sorted(data.glob("*/images/*")), families(data)
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(Path(scratch))
        add_rows(workspace, (Row(1, p.relative_to(data).as_posix(), Post("", p)) for p in paths), "pictures")
        start = time.process_time()
        while index_some(workspace):
            pass
        print(f"{len(paths):,} pictures, indexed in {time.process_time() - start:.0f} s")
        print("| Looked up | Original found | False matches | Median time |\n|---|---|---|---|")
        look_up(workspace, "Reposts, tuning half", groups[::2], "entailed")
        look_up(workspace, "Reposts, held-out half", groups[1::2], "entailed")
        look_up(workspace, "Doctored reposts, held-out half", groups[1::2], "refuted")
        crowd(workspace, count)
        look_up(workspace, f"Reposts, held-out half, among {count:,} items", groups[1::2], "entailed")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 100_000)
