"""Invented posts of 18 words, whose frequencies follow Zipf's law as real words do."""

import csv
import random
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from desk.rows import Row
from engine.cases import Post

WORDS = [f"word{rank}" for rank in range(1, 50_001)]
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def rows(start: int, stop: int) -> Iterator[Row]:
    chance = random.Random(start)
    for number in range(start, stop):
        text = " ".join(chance.choices(WORDS, cum_weights=_WEIGHTS, k=18))
        yield Row(number, str(number), Post(text), columns={"author": f"account{number % 977}"})


def write_csv(path: Path, count: int) -> Path:
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text", "author"])
        writer.writerows([row.id, row.case.text, row.columns["author"]] for row in rows(0, count))
    return path
