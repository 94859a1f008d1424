"""The research sets as posts, and the part of each that trains, chooses or tests."""

import csv
import gzip
import json
import random
import re
import tomllib
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TypeVar

from engine.claims.training import ClaimExample

LANGUAGES = {"en": "English", "es": "Spanish", "bg": "Bulgarian", "ar": "Arabic", "zh": "Chinese"}


@dataclass(frozen=True)
class TriageRow:
    text: str
    positive: bool
    """Worth checking, or a rumor, as its set labels it."""
    language: str = "en"
    verifiable: bool | None = None
    group: str = ""
    event: str = ""


Drawn = TypeVar("Drawn", TriageRow, ClaimExample)


def draw(rows: Iterable[Drawn], count: int) -> list[Drawn]:
    """A fixed random choice. A larger one holds every smaller one."""
    return sorted(rows, key=lambda row: zlib.crc32(row.text.encode()))[:count]


def positives(rows: Iterable[TriageRow]) -> list[TriageRow]:
    return [row for row in rows if row.positive]


def negatives(rows: Iterable[TriageRow]) -> list[TriageRow]:
    return [row for row in rows if not row.positive]


@dataclass(frozen=True)
class Corpus:
    folder: Path

    def tweets(self, language: str, split: str) -> list[TriageRow]:
        return [
            TriageRow(row["text"], row["checkworthy"], language, row.get("verifiable"))
            for row in self._rows("checkworthy/tweets", split)
            if row["language"] == language
        ]

    def debates(self, split: str) -> list[TriageRow]:
        return [
            TriageRow(row["text"], row["checkworthy"]) for row in self._rows("checkworthy/debates", split)
        ]

    def chatter(self, split: str) -> list[TriageRow]:
        """The set has no `dev` rows, so a fifth of its `train` rows stand in."""
        rows = self._rows("chatter/posts", "test" if split == "test" else "train")
        if split != "test":
            rows = [row for row in rows if (zlib.adler32(row["text"].encode()) % 5 == 0) == (split == "dev")]
        return [TriageRow(row["text"], False) for row in rows]

    def posts(self, name: str, *splits: str | None) -> list[TriageRow]:
        """Rows with no label are posts that fact-checkers took up. With no `splits`, all rows."""
        return [
            TriageRow(
                re.sub(r" ?\bURL\b", "", row["text"]) if name == "twitter1516" else row["text"],
                row.get("label", "rumor") == "rumor",
                "zh" if name == "weibo" else "en",
                group=row.get("group", row["id"]),
                event=row.get("event", ""),
            )
            for row in self._rows(f"{name}/posts", *splits)
        ]

    def claims(self, name: str, split: str) -> list[TriageRow]:
        """The claims of a set of pairs."""
        claims = dict.fromkeys(row["claim"] for row in self._rows(f"{name}/pairs", split))
        return [TriageRow(claim, True) for claim in claims]

    def headlines(self) -> list[TriageRow]:
        """FNC-1's training headlines, which report rumors."""
        with gzip.open(self.folder / "fnc1/train_stances.csv.gz", "rt", encoding="utf-8") as file:
            return [
                TriageRow(text, True) for text in dict.fromkeys(r["Headline"] for r in csv.DictReader(file))
            ]

    def _rows(self, name: str, *splits: str | None) -> list[dict]:
        return [row for row in _read(self.folder / f"{name}.jsonl") if not splits or row["split"] in splits]


def written(split: str) -> list[TriageRow]:
    """The invented posts. Every fifth of each list is a `dev` row."""
    languages = tomllib.loads(Path(__file__).with_name("written.toml").read_text(encoding="utf-8"))
    return [
        TriageRow(text, kind == "claims", language)
        for language, lists in languages.items()
        for kind, lines in lists.items()
        for at, text in enumerate(lines.strip().splitlines())
        if (at % 5 == 4) == (split == "dev")
    ]


def forwards(chatter: Sequence[TriageRow], ends: Sequence[TriageRow], fewest: int = 6) -> list[TriageRow]:
    """Long forwards, each of up to 60 everyday posts and then one of `ends`, whose label it takes."""
    chance = random.Random(0)
    chats = (chance.sample(chatter, chance.randint(fewest, 60)) for _ in ends)
    return [
        replace(end, text="\n\n".join(texts_of([*chat, end]))) for chat, end in zip(chats, ends, strict=True)
    ]


def texts_of(rows: Iterable[TriageRow]) -> list[str]:
    return [row.text for row in rows]


@cache
def _read(file: Path) -> list[dict]:
    with file.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
