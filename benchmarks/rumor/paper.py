"""The paper's recipe and its ablations on PHEME's customary split.

python -m benchmarks.rumor.paper DATA [--fine-tune]
"""

import sys
from dataclasses import replace
from pathlib import Path

from benchmarks.rumor.data import report, rows_of
from engine.graph.graph import open_graph
from engine.khicl.blocks.pairs import select_pairs
from engine.khicl.evaluation import cross_validate
from engine.khicl.settings import ABLATIONS, PAPER, Recipe
from engine.khicl.training.fitting import prepare
from engine.khicl.training.labelled import Labelled
from engine.splits import customary


def measure(labelled: Labelled, recipes: dict[str, Recipe]) -> None:
    graph = open_graph()
    for name, recipe in recipes.items():
        features = labelled.features
        if not recipe.settings.path_aware:
            features = [
                replace(post, selection=select_pairs(graph, post.entities, recipe.settings))
                for post in features
            ]
        report(
            name,
            cross_validate(
                replace(labelled, features=features), [customary(labelled.examples)], graph, recipe
            ),
        )


if __name__ == "__main__":
    examples = [each.example for each in rows_of(Path(sys.argv[1]), "pheme") if each.example.case.image]
    tuned = {"BERT fine-tuned": PAPER.changed(fine_tuned=True).model_copy(update={"epochs": 3})}
    measure(
        prepare(examples, open_graph(), PAPER),
        tuned if "--fine-tune" in sys.argv else {"BERT frozen": PAPER, **ABLATIONS},
    )
