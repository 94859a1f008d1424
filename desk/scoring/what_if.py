"""What if: scores a changed case beside the original, and stores nothing."""

from collections.abc import Collection
from dataclasses import replace

from desk.scoring.catalogue import PAPER, folder_behind
from desk.scoring.predicting import predict_one
from desk.workspace import Workspace
from engine.cases import Case, Post
from engine.khicl.records import entities_of
from engine.predictions import Prediction
from explain.what_if import carried_over


def predict_what_if(
    workspace: Workspace, case: Case, prediction: Prediction, changed: Case, dropped: Collection[str] = ()
) -> Prediction:
    """By the model that made `prediction`, so that the change is the only difference.

    `dropped` are the labels of entities to leave out. A text put into another language gets that one's model.
    """
    model = str(folder_behind(workspace, prediction.model))
    if isinstance(case, Post) and isinstance(changed, Post):
        found = entities_of(predict_one(workspace, replace(changed, entities=None), model))
        changed = carried_over(case, entities_of(prediction), changed, found, dropped)
    return predict_one(workspace, changed, model)


def predict_as_paper(workspace: Workspace, case: Case) -> Prediction:
    """By the paper's own recipe, whichever model is in use."""
    return predict_one(workspace, case, PAPER)


def lettering_of(picture: bytes) -> str:
    """What a screenshot says, to try as the post's text."""
    from engine.entities.lettering import read_lettering

    return " ".join(line.text for line in read_lettering([picture])[0].lines)
