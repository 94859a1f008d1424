"""answer.csv, as the FACTIFY shared task takes it."""

import codecs
import csv
from typing import IO

from desk.exports.records import Job
from desk.intake.own import defused


def write_answers(job: Job, out: IO[bytes]) -> None:
    """The model's five-way label for each pair, since the task scores models."""
    writer = csv.writer(codecs.getwriter("utf-8")(out))
    writer.writerow(("Id", "Category"))
    unscored = 0
    for item in (item for item in job.items if item.kind == "pair"):
        if (analysis := item.analysis) and analysis.kind == "pair" and analysis.label:
            writer.writerow((defused(item.id), analysis.label))
        else:
            unscored += 1
    job.left_out(unscored, "pairs that the model has not labelled")
