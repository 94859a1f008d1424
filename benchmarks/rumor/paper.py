"""The paper's recipe and its ablations on PHEME's customary split.

python -m benchmarks.rumor.paper DATA [--fine-tune | --save FOLDER]

The last trains only the recipe with BERT frozen, which is the shipped `khicl-paper`.
"""

import sys
from itertools import compress
from pathlib import Path

from benchmarks.rumor.data import report, rows_of
from engine.contract import Context
from engine.evaluation import cross_validate, predict_examples
from engine.khicl.settings import ABLATIONS, PAPER
from engine.splits import customary

if __name__ == "__main__":
    examples = [each.example for each in rows_of(Path(sys.argv[1]), "pheme") if each.example.case.image]
    tuned = {"BERT fine-tuned": PAPER.changed(fine_tuned=True).model_copy(update={"epochs": 3})}
    context, fold = Context(), customary(examples)
    if "--save" in sys.argv:
        model = PAPER.fit(list(compress(examples, fold.trains)), context)
        model.save(Path(sys.argv[-1]), "Trained by `benchmarks.rumor.paper`.\n")
        report("BERT frozen", predict_examples(model, list(compress(examples, fold.scored)), context))
    else:
        recipes = tuned if "--fine-tune" in sys.argv else {"BERT frozen": PAPER, **ABLATIONS}
        for name, recipe in recipes.items():
            report(name, cross_validate(recipe, examples, [fold], context))
