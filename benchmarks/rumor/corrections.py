"""What a desk's verdicts do for a model that never saw their event.

python -m benchmarks.rumor.corrections DATA
"""

import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from benchmarks.rumor.data import report
from benchmarks.rumor.shipped import english
from desk.learning.rechecking import FOLDS
from engine.cases import PostExample
from engine.contract import Context
from engine.evaluation import cross_validate, predict_examples
from engine.khicl.model import KhiclModel
from engine.khicl.settings import SHIPPED
from engine.splits import Fold, k_fold

VERDICTS = 100

context = Context()


def measure(examples: list[PostExample], models: Iterable[tuple[Fold, KhiclModel]], seed: int = 0) -> None:
    """Each model is one trained without its fold's event."""
    random = np.random.default_rng(seed)
    pictured = np.array([example.case.image is not None for example in examples])
    groups = np.array([example.group for example in examples])
    results = defaultdict(list)

    def predicted(model: KhiclModel, rows: np.ndarray) -> list:
        return list(predict_examples(model, list(compress(examples, rows)), context))

    for fold, model in models:
        event = pictured & fold.scored
        own, doubt = np.flatnonzero(event), np.array([abs(each.logit) for _, each in predicted(model, event)])
        # Orders are compared on posts that neither could pick from.
        pool = random.permutation(len(own))[: max(len(own) * 2 // 3, VERDICTS)]
        picks = {"at random": own[pool[:VERDICTS]], "by doubt": own[pool[np.argsort(doubt[pool])[:VERDICTS]]]}
        beyond_pool = event & ~np.isin(groups, groups[own[pool]])
        for order, rows in picks.items():
            new = model.fit([examples[row] for row in sorted(rows)], context)
            results[f"Beyond the pool, verdicts {order}"] += predicted(new, beyond_pool)
            if order == "at random":
                rest = event & ~np.isin(groups, groups[rows])
                others = pictured & fold.trains & (random.random(len(examples)) < 0.2)
                for when, which in {"before": model, "after": new}.items():
                    results[f"The event's other posts, {when}"] += predicted(which, rest)
                    results[f"The other events' training posts, {when}"] += predicted(which, others)
    for name, found in results.items():
        report(name, found)


def flips_found(examples: list[PostExample], model: KhiclModel, seed: int = 0) -> None:
    """`examples` are posts that `model` never saw."""
    random = np.random.default_rng(seed)
    sample = list(compress(examples, random.permutation(len(examples)) < 1000))
    flips = random.permutation(len(sample)) < len(sample) // 20
    opposite = {"rumor": "non-rumor", "non-rumor": "rumor"}
    noisy = [
        replace(each, label=opposite[each.label]) if flip else each
        for each, flip in zip(sample, flips, strict=True)
    ]
    flipped = set(map(id, compress(noisy, flips)))
    checked = cross_validate(model, noisy, k_fold(noisy, FOLDS), context)
    doubted = sorted(checked, key=lambda each: each[1].outputs["label"].probabilities[each[0].label])
    found = sum(id(example) in flipped for example, _ in doubted[:100])
    print(f"Of {len(flipped)} flipped labels among {len(sample)}, {found} are in the first 100.")


if __name__ == "__main__":
    everything, folds = english(Path(sys.argv[1]), "event")
    trained = [(fold, SHIPPED["en"].fit(list(compress(everything, fold.trains)), context)) for fold in folds]
    measure(everything, trained)
    for each_fold, each_model in trained:
        if sum(each_fold.scored) >= 1000:
            flips_found(list(compress(everything, each_fold.scored)), each_model)
