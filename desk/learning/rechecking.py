"""The labels that a cross-validated model most doubts."""

from collections.abc import Sequence
from typing import NamedTuple

from desk.learning.comparison import graded
from desk.learning.examples import LabelledRow
from desk.learning.training import adapting
from desk.scoring.catalogue import Slot, shipped_folder
from desk.workspace import Workspace
from engine.backbones.cache import disk_cache
from engine.cases import Question
from engine.contract import Context
from engine.errors import FactloupeError
from engine.evaluation import cross_validate
from engine.records import Progress, quietly
from engine.splits import k_fold

FEWEST = 20
FOLDS = 10
LISTED = 100


class Doubted(NamedTuple):
    id: str
    question: Question
    label: str
    likelihood: float
    """Of the desk's label, to a model that did not learn it."""


def most_doubted(
    workspace: Workspace, slot: Slot, labelled: Sequence[LabelledRow], progress: Progress = quietly
) -> list[Doubted]:
    """The least likely first.

    The folds start from the shipped model, since the one in use may have learned these very labels.
    """
    examples, ids = [each.example for each in labelled], {id(each.example): each.id for each in labelled}
    if len({example.group for example in examples}) < FEWEST:
        raise FactloupeError(f"This needs at least {FEWEST} labels that are not copies of one another.")
    learner, context = adapting(shipped_folder(slot)).learner, Context(workspace.graphs, progress)
    with disk_cache():
        found = [
            Doubted(ids[id(example)], question, truth, output.probabilities.get(truth, 0.0))
            for example, prediction in cross_validate(learner, examples, k_fold(examples, FOLDS), context)
            for question, truth, output in graded(example.labels, prediction)
        ]
    return sorted((each for each in found if each.likelihood < 0.5), key=lambda each: each.likelihood)[
        :LISTED
    ]
