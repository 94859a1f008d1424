"""answer.csv, as the FACTIFY shared task takes it."""

import codecs
import csv
from collections.abc import Iterable, Iterator
from typing import IO

from desk.exports.records import Export
from desk.intake.own import defused


def write_answer_rows(answers: Iterable[tuple[str, str]], out: IO[bytes]) -> None:
    writer = csv.writer(codecs.getwriter("utf-8")(out))
    writer.writerow(("Id", "Category"))
    writer.writerows((defused(id), label) for id, label in answers)


def write_answers(export: Export, out: IO[bytes]) -> None:
    """The model's five-way label for each pair, since the task scores models."""

    def answers() -> Iterator[tuple[str, str]]:
        unscored = 0
        for item in (item for item in export.items if item.kind == "pair"):
            if (analysis := item.analysis) and analysis.kind == "pair" and analysis.label:
                yield item.id, analysis.label
            else:
                unscored += 1
        export.left_out(unscored, "pairs that the model has not labelled")

    write_answer_rows(answers(), out)
