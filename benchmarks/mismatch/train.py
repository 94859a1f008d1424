"""Trains the mismatch model, and prints how it does on the events that it was held out from.

python -m benchmarks.mismatch.train DATA FOLDER
"""

import sys
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from benchmarks.mismatch.data import training_posts
from engine.graph.graph import open_graph
from engine.mismatch.examples import SHARES, make_examples
from engine.mismatch.features import encode_posts
from engine.mismatch.settings import SHIPPED, MismatchRecipe
from engine.mismatch.training import PARTS, Trained, fit_mismatch


def report(trained: Trained) -> None:
    kinds = np.array([example.kind for example in trained.held_out])
    warned = expit(trained.logits) >= trained.model.settings.warn_from
    scores = dict(zip(PARTS, trained.parts.T, strict=True)) | {"whole": trained.logits}
    for kind in SHARES:
        rows = np.isin(kinds, ["own", kind])
        ranked = {} if kind == "own" else scores
        areas = "".join(
            f", {name} {roc_auc_score(kinds[rows] == kind, each[rows]):.3f}" for name, each in ranked.items()
        )
        print(f"{kind}: {sum(kinds == kind)} posts, {warned[kinds == kind].mean():.1%} warned of{areas}")


if __name__ == "__main__":
    graph = open_graph()
    recipe = MismatchRecipe(settings=SHIPPED.model_copy(update={"graph": graph.base}))
    examples = make_examples(training_posts(Path(sys.argv[1])), graph, recipe.folds, recipe.seed)
    encoded = encode_posts([example.post for example in examples], recipe.settings, graph)
    result = fit_mismatch(recipe, examples, encoded)
    result.model.save(Path(sys.argv[2]), "Trained by `benchmarks.mismatch.train`.\n")
    report(result)
