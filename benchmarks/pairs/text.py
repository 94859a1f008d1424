"""The text sub-label: python -m benchmarks.pairs.text DATA_DIR [PART...]

Set FACTLOUPE_FEATURE_CACHE to a folder, or each part reads its training rows again.
"""

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import fmean

from more_itertools import chunked

from benchmarks.pairs.data import (
    CLAIM_SETS,
    as_examples,
    scored_sample,
    shipped_model,
    shuffled_rows,
    text_recipe,
)
from benchmarks.pairs.written import written_cases
from engine.cases import Pair, PairExample
from engine.contract import Context
from engine.factify.model import FactifyModel, untrained
from engine.factify.records import LABELS
from engine.factify.text import reader
from engine.factify.text.passages import find_excerpts
from engine.metrics import Scores, score_labels

DESK_LABELS = 200
DRAWS = 5


def predicted(model: FactifyModel, examples: Sequence[PairExample]) -> list[str]:
    pairs = [Pair(example.case.claim, example.case.document) for example in examples]
    analyses = [analysis for batch in chunked(pairs, 256) for analysis in model.predict(batch, Context())]
    return [analysis.text.label if analysis.text else "not_entailed" for analysis in analyses]


def scored(examples: Sequence[PairExample], labels: Sequence[str]) -> Scores:
    return score_labels(
        [str(each.text_label) for each in examples], labels, [each.group for each in examples]
    )


def shipped(data: Path) -> None:
    for name in (*CLAIM_SETS, "fnc1"):
        test = scored_sample(data, name)
        scores = scored(test, predicted(shipped_model(), test))
        print(f"{name}, {len(test)} rows: macro-F1 {scores.macro_f1}, confusion {scores.confusion}")


def unadapted(data: Path) -> None:
    for name in CLAIM_SETS:
        test = scored_sample(data, name)
        excerpts = find_excerpts([(example.case.claim, example.case.document) for example in test])
        encoded = reader.encode_pairs(
            [(excerpt.premise, excerpt.claim) for excerpt in excerpts], reader.ENTAILMENT
        )
        labels = [LABELS[row[:3].argmax()] for row in encoded]
        print(f"{name}, the entailment model alone: macro-F1 {scored(test, labels).macro_f1}")


def left_out(data: Path) -> None:
    """Each set unseen, and then after a desk has labelled some of its rows, whole claims at a time."""
    for name in CLAIM_SETS:
        model, test = (
            untrained("factify").fit(text_recipe(data, without=name), Context()),
            scored_sample(data, name),
        )
        before = predicted(model, test)
        print(f"{name} left out: macro-F1 {scored(test, before).macro_f1}")
        gains = []
        for seed in range(DRAWS):
            groups = sorted({example.group for example in test})
            random.Random(seed).shuffle(groups)
            labelled = sorted(test, key=lambda example: groups.index(example.group))[:DESK_LABELS]
            seen = {example.group for example in labelled}
            rest, old = zip(
                *((each, label) for each, label in zip(test, before, strict=True) if each.group not in seen),
                strict=True,
            )
            adapted = model.fit([replace(example, split="") for example in labelled], Context())
            gains.append(
                scored(rest, predicted(adapted, rest)).macro_f1.value - scored(rest, old).macro_f1.value
            )
        print(f"  after {DESK_LABELS} labels: {fmean(gains):+.3f} ({min(gains):+.3f} to {max(gains):+.3f})")


def evidence(data: Path) -> None:
    rows = [row for row in shuffled_rows(data, "wice") if row["gold_spans"]][1::2]  # The others tuned it.
    firsts = [each.passages[0] for each in find_excerpts([(row["claim"], row["document"]) for row in rows])]
    hits = [
        any(first.start < end and start < first.end for start, end in row["gold_spans"])
        for first, row in zip(firsts, rows, strict=True)
    ]
    lengths = [first.end - first.start for first in firsts]
    print(
        f"WiCE, {len(rows)} rows: {fmean(hits):.1%}; mean span {fmean(lengths):.0f}, longest {max(lengths)}"
    )


def miscaptions(data: Path) -> None:
    halves = {"tuning": 0, "other": 2}  # Its groups' numbers are all even.
    for truth, name in product(("refuted", "entailed"), halves):
        rows = [row for row in shuffled_rows(data, "verite") if row["text_label"] == truth]
        half = as_examples(data, "verite", [row for row in rows if int(row["group"]) % 4 == halves[name]])
        labels = predicted(shipped_model(), half)
        print(f"VERITE, {name} half, {len(half)} {truth} captions:", Counter(labels))


def written(data: Path) -> None:
    kinds, examples = zip(*written_cases("test"), strict=True)
    said = defaultdict(list)
    for kind, example, label in zip(kinds, examples, predicted(shipped_model(), examples), strict=True):
        said[kind, example.text_label].append(label)
    for (kind, truth), labels in said.items():
        print(f"{kind}: {labels.count(truth)} of {len(labels)} right, {labels.count('entailed')} entailed")


PARTS = {part.__name__: part for part in (shipped, unadapted, left_out, evidence, miscaptions, written)}

if __name__ == "__main__":
    for chosen in sys.argv[2:] or PARTS:
        PARTS[chosen](Path(sys.argv[1]))
