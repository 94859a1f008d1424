"""Times adding 300,000 checks, and one search among them.

python -m benchmarks.library.scale DATA_DIR WORK_DIR build
python -m benchmarks.library.scale DATA_DIR WORK_DIR search

The checks are Snopes' 14,231, and the rest are spliced: a claim from the thirds of three claims, with a
fourth's title and a fifth's subtitle. A spliced check is not encoded: its vectors are the normalised sum of
its five parents'. Both searches are exact, so their time does not depend on what the vectors hold.
"""

import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil

from benchmarks.library import data as sets
from db import vectors
from desk.library.entries import add_entries
from desk.library.indexing import pending
from desk.library.search import find_checks
from desk.storage import store
from desk.workspace import Workspace
from engine.backbones.cache import clear_cache
from engine.environment import set_environment
from engine.graph.vectors import unit
from engine.retrieval.encoding import shipped_encoder
from engine.retrieval.records import FactCheck, Query
from engine.retrieval.vector_index import packed, unpacked

CHECKS = 300_000


def build(data: Path, work: Path) -> None:
    workspace, real = Workspace(work / "large"), sets.checks_of(data, "snopes")
    parents = np.random.default_rng(0).integers(len(real), size=(CHECKS - len(real), 5))
    sets.fill(workspace, "Snopes", real)
    for step in ("Adding", "Adding again"):
        start, used = time.perf_counter(), time.process_time()
        added = add_entries(workspace, "Spliced", "", _spliced(real, parents))
        print(
            f"{step}: {added}, {time.perf_counter() - start:.0f} s, CPU {time.process_time() - used:.0f} s."
        )
    known = np.stack([unpacked(each.vectors) for each in shipped_encoder().encode_checks(real)])
    while pending(workspace):
        with store.writing(workspace) as connection:
            rows = vectors.waiting(connection, 5000)
            sums = unit(known[parents[[int(row["id"]) for row in rows]]].sum(axis=1))
            vectors.put(
                connection, {row["stamp"]: ("en", packed(each)) for row, each in zip(rows, sums, strict=True)}
            )


def search(data: Path, work: Path) -> None:
    """The memory is counted from a process that has its models, and has searched a library of one check."""
    small, large = Workspace(work / "small"), Workspace(work / "large")
    set_environment(feature_cache="")
    sets.fill(small, "One", [FactCheck(claim="A ferry sank off Houston.")])
    find_checks(small, [Query(text="No ferry sank off Houston"), Query(text="A ferry sank off Miami")])
    before, start = psutil.Process().memory_info().rss, time.perf_counter()
    find_checks(large, [Query(text="A ferry sank")])
    print(f"The first search, which loads the indexes: {time.perf_counter() - start:.1f} s.")
    walls, cpus = [], []
    for post in sets.posts_of(data, "snopes", "dev"):
        clear_cache()
        start, used = time.perf_counter(), time.process_time()
        find_checks(large, [post.query])
        walls.append(1000 * (time.perf_counter() - start))
        cpus.append(1000 * (time.process_time() - used))
    for name, times in (("One search", walls), ("Its CPU time", cpus)):
        print(f"{name}: median {np.median(times):.0f} ms, 95th percentile {np.quantile(times, 0.95):.0f} ms.")
    more = (psutil.Process().memory_info().rss - before) / 2**20
    print(f"{more:.0f} MB more. {os.cpu_count()} cores, at a load of {psutil.getloadavg()[0]:.1f}.")


def _spliced(real: list[FactCheck], parents: np.ndarray) -> Iterator[FactCheck]:
    thirds = [[" ".join(part) for part in np.array_split(check.claim.split(), 3)] for check in real]
    for number, (*claims, title, subtitle) in enumerate(map(np.ndarray.tolist, parents)):
        yield FactCheck(
            id=str(number),
            claim=" ".join(thirds[parent][place] for place, parent in enumerate(claims)),
            title=real[title].title,
            subtitle=real[subtitle].subtitle,
            url=f"https://checks.example/{number}",
            rating="False",
            publisher="Spliced",
        )


if __name__ == "__main__":
    {"build": build, "search": search}[sys.argv[3]](Path(sys.argv[1]), Path(sys.argv[2]).resolve())
