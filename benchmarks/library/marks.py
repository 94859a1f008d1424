"""Measures the marks for a denial, another number and another place.

python -m benchmarks.library.marks DATA_DIR TRANSLATED_FILE dev|test

The written posts are model-written, by the author of the rules. Snopes posts are paired with their own
checks; they have no such labels, and some do deny the claim, so their rates bound the false marks.
"""

import sys
import tomllib
from collections import Counter
from pathlib import Path
from typing import get_args

from benchmarks.library import data as sets
from engine.claims.language import identify_language
from engine.graph.graph import open_graph
from engine.retrieval.differences import differences_from
from engine.retrieval.records import Difference, FactCheck, Query
from engine.retrieval.settings import language_pair

WRITTEN = Path(__file__).with_name("written.toml")


def main(data: Path, translations: Path, split: str) -> None:
    written = tomllib.loads(WRITTEN.read_text(encoding="utf-8"))["checks"][split == "test" :: 2]
    for sort in ("same", *get_args(Difference)):
        _report(
            f"Written, {sort}",
            [(Query(text=each[sort]), FactCheck(claim=each["claim"])) for each in written if sort in each],
        )
    checks = {check.id: check for check in sets.checks_of(data, "snopes")}
    for name, posts in (
        ("Snopes", sets.posts_of(data, "snopes", split)),
        ("Snopes, translated", sets.translated_posts(translations, split, signed=False)),
    ):
        _report(name, [(post.query, checks[min(post.right)]) for post in posts])


def _report(name: str, pairs: list[tuple[Query, FactCheck]]) -> None:
    marks: Counter[str] = Counter()
    for query, check in pairs:
        languages = language_pair(identify_language(query.text), identify_language(check.claim))
        marks.update(differences_from(query, check, languages, open_graph()))
    print(f"{name}, {len(pairs)} posts:", ", ".join(f"{mark} {marks[mark]}" for mark in get_args(Difference)))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
