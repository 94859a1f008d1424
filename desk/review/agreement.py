"""How well reviewers agree: Krippendorff's alpha over all, and Cohen's kappa for each two."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from db import queue
from desk.records import Verdict
from desk.storage import store
from desk.storage.loading import load_keys
from desk.workspace import Workspace

WINDOW = 2000
"""Agreement is measured on this many of the newest items that have several opinions."""

QUESTIONS = ("label", "text_label", "image_label", "rating")


@dataclass(frozen=True)
class Kappa:
    first: str
    second: str
    items: int
    agreed: float
    kappa: float | None


@dataclass(frozen=True)
class Agreement:
    question: str
    items: int
    blind: float
    """The share of answers given blind. The others may have followed the model or a colleague."""
    alpha: float | None
    """None, like kappa, when every answer is the same, which leaves chance nothing to be compared with."""
    pairs: tuple[Kappa, ...]


def agreement(workspace: Workspace, batch: str | None = None) -> list[Agreement]:
    """For each question that two people have answered. Adjudicated, copied and bulk ones do not count."""
    with store.reading(workspace) as connection:
        items = load_keys(workspace, connection, queue.compared_keys(connection, WINDOW, batch))
    results = []
    for question in QUESTIONS:
        answered = (
            [
                each
                for each in item.opinions.values()
                if getattr(each, question) and not (each.copied_from or each.bulk)
            ]
            for item in items
        )
        if units := [verdicts for verdicts in answered if len(verdicts) > 1]:
            results.append(_measure(question, units))
    return results


def _measure(question: str, units: Sequence[Sequence[Verdict]]) -> Agreement:
    from nltk.metrics.agreement import AnnotationTask
    from sklearn.metrics import cohen_kappa_score

    answers = [
        (each.reviewer, unit, getattr(each, question))
        for unit, verdicts in enumerate(units)
        for each in verdicts
    ]
    shared = defaultdict(list)
    for verdicts in units:
        for one, other in combinations(sorted(verdicts, key=lambda each: each.reviewer), 2):
            shared[one.reviewer, other.reviewer].append((getattr(one, question), getattr(other, question)))
    pairs = []
    for names, both in sorted(shared.items()):
        ones, others = zip(*both, strict=True)
        kappa = cohen_kappa_score(ones, others) if len({*ones, *others}) > 1 else None
        pairs.append(Kappa(*names, len(both), sum(one == other for one, other in both) / len(both), kappa))
    varied = len({answer for _, _, answer in answers}) > 1
    blind = sum(each.blind for verdicts in units for each in verdicts) / len(answers)
    return Agreement(
        question, len(units), blind, AnnotationTask(answers).alpha() if varied else None, tuple(pairs)
    )
