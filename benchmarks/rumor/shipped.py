"""The shipped recipes, each retrained from the backbones without the rows that it is scored on.

python -m benchmarks.rumor.shipped DATA {split,event,fold,weibo}
"""

import sys
from pathlib import Path

from benchmarks.rumor.data import report, rows_of, training_part
from engine.cases import PostExample
from engine.contract import Context
from engine.evaluation import cross_validate
from engine.khicl.settings import SHIPPED
from engine.splits import Fold, customary, leaving_out, unsplit


def english(data: Path, column: str) -> tuple[list[PostExample], list[Fold]]:
    """All of PHEME, then MediaEval's training rows; and the folds that one of PHEME's columns makes."""
    pheme = rows_of(data, "pheme")
    examples = [each.example for each in pheme] + training_part(rows_of(data, "mediaeval"))
    if column == "split":
        return examples, [customary(examples)]
    values = [each.columns[column] for each in pheme] + [None] * (len(examples) - len(pheme))
    return unsplit(examples), list(leaving_out(examples, values))


if __name__ == "__main__":
    data, what = Path(sys.argv[1]), sys.argv[2]
    if what == "weibo":
        examples = [each.example for each in rows_of(data, "weibo", "zh")]
        report(what, cross_validate(SHIPPED["zh"], examples, [customary(examples)], Context()))
    else:
        report(what, cross_validate(SHIPPED["en"], *english(data, what), Context()))
