"""The text sub-label in other languages: python -m benchmarks.pairs.languages [DATA_DIR TRANSLATED_FILE]

A line of the file is a translated row of Climate-FEVER: `id`, `language`, `claim` and `document`.
"""

import json
import sys
import tomllib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from more_itertools import map_reduce

from benchmarks.pairs.data import as_examples, shipped_model, shuffled_rows
from benchmarks.pairs.text import report
from benchmarks.pairs.written import DETAIL
from engine.cases import Pair, PairExample
from engine.factify.records import LABELS

WRITTEN = tomllib.loads(Path(__file__).with_name("translated.toml").read_text(encoding="utf-8"))


def written(claims: str, documents: str) -> Iterator[PairExample]:
    """With the claims in one language, and the documents in another or the same."""
    facts = WRITTEN[documents]["facts"]
    for place, ((template, _), (quoted, account)) in enumerate(
        zip(WRITTEN[claims]["facts"], facts, strict=True)
    ):
        right, wrong = DETAIL.sub(r"\1", template), DETAIL.sub(r"\2", template)
        cases = [(right, account), (right, facts[place - 1][1]), (wrong, account)]
        cases += [(right, WRITTEN[documents][label].format(DETAIL.sub(r"\1", quoted))) for label in LABELS]
        for pair, label in zip(cases, LABELS * 2, strict=True):
            yield PairExample(Pair(*pair), label, None, str(place))


def translated(data: Path, file: Path) -> None:
    originals = {row["id"]: row for row in shuffled_rows(data, "climate-fever")}
    lines = map(json.loads, file.read_text(encoding="utf-8").splitlines())
    for language, rows in map_reduce(lines, lambda row: row["language"]).items():
        for sides in ((), ("claim",), ("claim", "document")):
            mixed = [originals[row["id"]] | {side: row[side] for side in sides} for row in rows]
            report(
                f"In {language}: {' and '.join(sides) or 'nothing'}",
                shipped_model(),
                as_examples(data, "", mixed),
            )


if __name__ == "__main__":
    for language in WRITTEN:
        report(f"Written, in {language}", shipped_model(), list(written(language, language)))
    across = chain(*((*written(other, "en"), *written("en", other)) for other in WRITTEN if other != "en"))
    report("Written, one side in English", shipped_model(), list(across))
    if sys.argv[1:]:
        translated(*map(Path, sys.argv[1:]))
