"""What a desk's verdicts do for a model that never saw their event.

python -m benchmarks.rumor.corrections DATA
"""

import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.rumor.data import report
from benchmarks.rumor.shipped import by_column, english
from engine.graph.graph import open_graph
from engine.khicl.evaluation import Judged
from engine.khicl.model import KhiclModel
from engine.khicl.settings import SHIPPED
from engine.khicl.training.adapting import adapted, held_out_probabilities
from engine.khicl.training.fitting import fit
from engine.khicl.training.labelled import Labelled
from engine.splits import Fold

VERDICTS = 100


def judged(model: KhiclModel, posts: Labelled) -> list[Judged]:
    return list(zip(posts.examples, model.judge(posts.features, open_graph()), strict=True))


def measure(labelled: Labelled, models: Iterable[tuple[Fold, KhiclModel]], seed: int = 0) -> None:
    """Each model is one trained without its fold's event."""
    graph, random = open_graph(), np.random.default_rng(seed)
    pictured = np.array([post.picture is not None for post in labelled.features])
    groups = np.array([example.group for example in labelled.examples])
    results: defaultdict[str, list[Judged]] = defaultdict(list)
    for fold, model in models:
        own = np.flatnonzero(pictured & fold.scored)
        doubt = np.array(
            [abs(each.logit) for _, each in judged(model, labelled.where(pictured & fold.scored))]
        )
        # Orders are compared on posts that neither could pick from.
        pool = random.permutation(len(own))[: max(len(own) * 2 // 3, VERDICTS)]
        picks = {"at random": own[pool[:VERDICTS]], "by doubt": own[pool[np.argsort(doubt[pool])[:VERDICTS]]]}
        beyond_pool = labelled.where(pictured & fold.scored & ~np.isin(groups, groups[own[pool]]))
        for order, rows in picks.items():
            new = adapted(model, labelled.where(np.isin(np.arange(len(labelled)), rows)), graph)
            results[f"Beyond the pool, verdicts {order}"] += judged(new, beyond_pool)
            if order == "at random":
                rest = labelled.where(pictured & fold.scored & ~np.isin(groups, groups[rows]))
                others = labelled.where(pictured & fold.trains & (random.random(len(labelled)) < 0.2))
                for when, which in {"before": model, "after": new}.items():
                    results[f"The event's other posts, {when}"] += judged(which, rest)
                    results[f"The other events' training posts, {when}"] += judged(which, others)
    for name, found in results.items():
        report(name, found)


def flips_found(labelled: Labelled, model: KhiclModel, seed: int = 0) -> None:
    """`labelled` are posts that `model` never saw."""
    random = np.random.default_rng(seed)
    sample = labelled.where(random.permutation(len(labelled)) < 1000)
    flipped = random.permutation(len(sample)) < len(sample) // 20
    opposite = {"rumor": "non-rumor", "non-rumor": "rumor"}
    examples = [
        replace(each, label=opposite[each.label]) if flip else each
        for each, flip in zip(sample.examples, flipped, strict=True)
    ]
    noisy = Labelled(examples, sample.features)
    chances = held_out_probabilities(model, noisy, open_graph())
    first = np.argsort(np.where(noisy.truth, chances, 1 - chances))[:100]
    print(
        f"Of {flipped.sum()} flipped labels among {len(sample)}, {flipped[first].sum()} are in the first 100."
    )


if __name__ == "__main__":
    everything, folds = by_column(*english(Path(sys.argv[1])), "event")
    trained = [(fold, fit(everything.where(fold.trains), open_graph(), SHIPPED["en"])) for fold in folds]
    measure(everything, trained)
    for each_fold, each_model in trained:
        if sum(each_fold.scored) >= 1000:
            flips_found(everything.where(each_fold.scored), each_model)
