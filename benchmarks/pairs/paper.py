"""The UofA-Truth paper's two heads: python -m benchmarks.pairs.paper DATA_DIR [fnc1] [casia]"""

import sys
from collections.abc import Sequence
from pathlib import Path

from more_itertools import divide

from benchmarks.pairs.data import as_examples, shuffled_rows
from engine.cases import PairExample, SubLabel
from engine.contract import Context
from engine.factify.model import untrained
from engine.factify.records import LABELS
from engine.factify.uofa import PaperText
from engine.metrics import score_labels


def report(name: str, test: Sequence[PairExample], said: Sequence[SubLabel]) -> None:
    truth = [str(example.text_label or example.image_label) for example in test]
    scores = score_labels(truth, said, [example.group for example in test])
    print(f"{name}, {scores.rows} rows: accuracy {scores.accuracy}, macro-F1 {scores.macro_f1},")
    print(f"  weighted F1 {scores.weighted_f1}, confusion {scores.confusion}")


def fnc1(data: Path) -> None:
    examples = as_examples(data, "fnc1", shuffled_rows(data, "fnc1"))
    test = [example for example in examples if example.split == "test"]
    half = (
        untrained("uofa").fit([example for example in examples if example.split == "train"], Context()).text
    )
    assert isinstance(half, PaperText) and half.network
    # Not through `predict`, which would also search each of 25,413 documents for passages to show.
    logits, _ = half.network(half.inputs([(example.case.claim, example.case.document) for example in test]))
    report("FNC-1", test, [LABELS[place] for place in logits.argmax(1)])


def casia(data: Path) -> None:
    """Cut in the middle: each original is the unrelated picture of its neighbour, and this head memorises."""
    examples = sorted(as_examples(data, "casia", shuffled_rows(data, "casia")), key=lambda each: each.group)
    learnt, test = map(list, divide(2, examples))
    analyses = untrained("uofa").fit(learnt, Context()).predict([each.case for each in test], Context())
    report("CASIA", test, [analysis.image.label for analysis in analyses if analysis.image])


if __name__ == "__main__":
    for name in sys.argv[2:] or ("fnc1", "casia"):
        {"fnc1": fnc1, "casia": casia}[name](Path(sys.argv[1]))
