"""The text sub-label: python -m benchmarks.pairs.text DATA_DIR [PART...]

Set FACTLOUPE_FEATURE_CACHE to a folder, or each part reads its training rows again.
"""

import random
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median

from more_itertools import chunked

from benchmarks.pairs.data import (
    CLAIM_SETS,
    FILES,
    as_examples,
    scored_sample,
    shipped_model,
    shuffled_rows,
    wice,
)
from benchmarks.pairs.readers import trained_reader
from benchmarks.pairs.written import two_part_claims, written_cases
from engine.backbones.cache import clear_cache
from engine.cases import Pair, PairExample
from engine.contract import Context
from engine.factify.model import FactifyModel
from engine.factify.records import PairAnalysis
from engine.factify.text.half import TextHalf
from engine.metrics import Scores, score_labels

LEFT_OUT = ("scifact", "covidfact", "factcheck-bench")
DESK_LABELS = 200
DRAWS = 3


def analysed(model: FactifyModel, examples: Sequence[PairExample]) -> list[PairAnalysis]:
    pairs = [Pair(example.case.claim, example.case.document) for example in examples]
    return [analysis for batch in chunked(pairs, 32) for analysis in model.predict(batch, Context())]


def scored(model: FactifyModel, examples: Sequence[PairExample]) -> Scores:
    labels = [each.text.label if each.text else "not_entailed" for each in analysed(model, examples)]
    return score_labels(
        [str(each.text_label) for each in examples], labels, [each.group for each in examples]
    )


def report(name: str, model: FactifyModel, examples: Sequence[PairExample]) -> None:
    """Labels, and then the suggestions other than "unsure"."""
    said = [
        (each.text_label, found.text) for each, found in zip(examples, analysed(model, examples), strict=True)
    ]
    said = [(truth, text) for truth, text in said if text]
    by_truth = {label: [text for truth, text in said if truth == label] for label, _ in said}
    recalls = {label: fmean(each.label == label for each in texts) for label, texts in by_truth.items()}
    sure = [text.suggestion == truth for truth, text in said if text.suggestion != "unsure"]
    false, scores = by_truth.get("refuted", []), scored(model, examples)
    labelled = sum(each.label == "entailed" for each in false)
    suggested = sum(each.suggestion == "entailed" for each in false)
    print(f"{name}, {len(examples)} rows: accuracy {scores.accuracy}, macro-F1 {scores.macro_f1}")
    print(f"  mean recall {fmean(recalls.values()):.3f}:", *(f"{a} {b:.3f}" for a, b in recalls.items()))
    print(f"  suggested {len(sure) / len(said):.1%}, and right {fmean(sure or [0]):.3f}")
    print(f"  of {len(false)} false claims, {labelled} labelled and {suggested} suggested true", flush=True)


def articles(data: Path) -> None:
    for name in FILES:
        report(name, shipped_model(), scored_sample(data, name))


def left_out(data: Path) -> None:
    for name in LEFT_OUT:
        report(f"{name}, left out", _with_reader(data, name), scored_sample(data, name))


def trained(data: Path) -> None:
    for name in (*LEFT_OUT[:2], *CLAIM_SETS):
        report(name, shipped_model(), scored_sample(data, name))


def one_reader(data: Path) -> None:
    """The shipped model without its second reader."""
    model = shipped_model()
    english = model.text.readers["english"]
    model = replace(model, text=TextHalf({**model.text.readers, "english": replace(english, second=None)}))
    for name in LEFT_OUT:
        report(f"{name}, first reader alone", model, scored_sample(data, name))


def fnc1(data: Path) -> None:
    report("FNC-1", shipped_model(), scored_sample(data, "fnc1"))


def verdicts(data: Path) -> None:
    """A set unseen, and then after a desk has labelled some of its rows, whole claims at a time."""
    for name in LEFT_OUT[1:]:
        model, test, gains = _with_reader(data, name), scored_sample(data, name), []
        for seed in range(DRAWS):
            groups = sorted({example.group for example in test})
            random.Random(seed).shuffle(groups)
            labelled = sorted(test, key=lambda example: groups.index(example.group))[:DESK_LABELS]
            rest = [each for each in test if each.group not in {example.group for example in labelled}]
            adapted = model.fit([replace(example, split="") for example in labelled], Context())
            gains.append(scored(adapted, rest).macro_f1.value - scored(model, rest).macro_f1.value)
        print(
            f"{name} after {DESK_LABELS} labels: {fmean(gains):+.3f} ({min(gains):+.3f} to {max(gains):+.3f})"
        )


def evidence(data: Path, half: str = "test") -> None:
    rows = wice(data, half)
    found = [each.evidence for each in analysed(shipped_model(), as_examples(data, "wice", rows))]
    hits = [
        any(first.start < end and start < first.end for start, end in row["gold_spans"])
        for (first, *_), row in zip(found, rows, strict=True)
    ]
    length = fmean(span.end - span.start for spans in found for span in spans)
    print(f"WiCE, {len(rows)} rows: {fmean(hits):.1%}; spans of {length:.0f} characters")


def miscaptions(data: Path) -> None:
    for name, rest in (("first", 0), ("second", 2)):  # Its groups' numbers are all even.
        rows = [row for row in shuffled_rows(data, "verite") if int(row["group"]) % 4 == rest]
        report(f"VERITE, {name} half", shipped_model(), as_examples(data, "verite", rows))


def written(data: Path) -> None:
    kinds, examples = zip(*written_cases("test"), strict=True)
    said = defaultdict(list)
    for kind, example, found in zip(kinds, examples, analysed(shipped_model(), examples), strict=True):
        said[kind, example.text_label].append(found)
    for (kind, truth), found in said.items():
        labels = Counter(each.text.label for each in found)
        differing = sum(any(span.discrepancies for span in each.evidence) for each in found)
        print(f"{kind}: {truth} {dict(labels)}, {differing} with a differing detail")
    for kind, pairs in two_part_claims().items():
        found = shipped_model().predict(pairs, Context())
        print(f"two parts, {kind}: {sum(bool(each.parts) for each in found)} of {len(found)} partly")


def speed(data: Path) -> None:
    """By the clock, with the models loaded. Run it without FACTLOUPE_FEATURE_CACHE."""
    model, rows = shipped_model(), shuffled_rows(data, "articles") + wice(data, "test")
    pairs = [Pair(row["claim"], row["document"][:5000]) for row in rows if len(row["document"]) >= 5000]
    seconds = []
    model.predict(pairs[-4:], Context())
    for pair in pairs[:15] + pairs[-15:]:
        clear_cache()
        started = time.perf_counter()
        model.predict([pair], Context())
        seconds.append(time.perf_counter() - started)
    for name, own in (("fact-checks", seconds[:15]), ("web pages", seconds[15:])):
        print(f"5,000 characters of {name}: median {median(own):.2f} s, longest {max(own):.2f} s")


def _with_reader(data: Path, without: str) -> FactifyModel:
    model = shipped_model()
    return replace(
        model, text=TextHalf({**model.text.readers, "english": trained_reader(data, "english", without)})
    )


PARTS = {
    part.__name__: part
    for part in (
        articles,
        left_out,
        trained,
        one_reader,
        fnc1,
        verdicts,
        evidence,
        miscaptions,
        written,
        speed,
    )
}

if __name__ == "__main__":
    for chosen in sys.argv[2:] or PARTS:
        PARTS[chosen](Path(sys.argv[1]))
