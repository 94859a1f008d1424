"""The shipped recipes, each retrained from the backbones without the rows that it is scored on.

python -m benchmarks.rumor.shipped DATA {split,event,fold,weibo}
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.rumor.data import report, rows_of, training_part
from engine.graph.graph import open_graph
from engine.khicl.evaluation import Judged, cross_validate
from engine.khicl.settings import SHIPPED
from engine.khicl.training.fitting import prepare
from engine.khicl.training.labelled import Labelled
from engine.splits import Fold, customary, leaving_out, unsplit


def english(data: Path) -> tuple[Labelled, list[dict[str, str]]]:
    """All of PHEME, then MediaEval's training rows; and the columns of PHEME's."""
    pheme = rows_of(data, "pheme")
    examples = [each.example for each in pheme] + training_part(rows_of(data, "mediaeval"), SHIPPED["en"])
    return prepare(examples, open_graph(), SHIPPED["en"]), [each.columns for each in pheme]


def by_column(
    labelled: Labelled, columns: Sequence[dict[str, str]], name: str
) -> tuple[Labelled, Iterator[Fold]]:
    values = [each[name] for each in columns] + [None] * (len(labelled) - len(columns))
    return Labelled(unsplit(labelled.examples), labelled.features), leaving_out(labelled.examples, values)


def measure(data: Path, what: str) -> list[Judged]:
    graph, recipe = open_graph(), SHIPPED["zh" if what == "weibo" else "en"]
    if what == "weibo":
        labelled = prepare([each.example for each in rows_of(data, "weibo", "zh")], graph, recipe)
        return cross_validate(labelled, [customary(labelled.examples)], graph, recipe)
    labelled, columns = english(data)
    if what == "split":
        return cross_validate(labelled, [customary(labelled.examples)], graph, recipe)
    return cross_validate(*by_column(labelled, columns, what), graph, recipe)


if __name__ == "__main__":
    report(sys.argv[2], measure(Path(sys.argv[1]), sys.argv[2]))
