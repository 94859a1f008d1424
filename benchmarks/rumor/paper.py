"""The paper's recipe and its ablations on PHEME's customary split.

python -m benchmarks.rumor.paper DATA [--fine-tune]
"""

import sys
from pathlib import Path

from benchmarks.rumor.data import report, rows_of
from engine.contract import Context
from engine.evaluation import cross_validate
from engine.khicl.settings import ABLATIONS, PAPER
from engine.splits import customary

if __name__ == "__main__":
    examples = [each.example for each in rows_of(Path(sys.argv[1]), "pheme") if each.example.case.image]
    tuned = {"BERT fine-tuned": PAPER.changed(fine_tuned=True).model_copy(update={"epochs": 3})}
    context = Context()
    for name, recipe in (tuned if "--fine-tune" in sys.argv else {"BERT frozen": PAPER, **ABLATIONS}).items():
        report(name, cross_validate(recipe, examples, [customary(examples)], context))
