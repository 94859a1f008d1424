"""What if: scores a changed case beside the original, and stores nothing."""

from collections.abc import Collection

from desk.scoring.catalogue import model_behind, role_for
from desk.scoring.predicting import Analysis, judge_with, predict_one
from desk.workspace import Workspace
from engine.cases import Case, Post
from explain.what_if import carried_over


def predict_what_if(
    workspace: Workspace, case: Case, analysis: Analysis, changed: Case, dropped: Collection[str] = ()
) -> Analysis:
    """By the model that made `analysis`, so that the change is the only difference.

    `dropped` are the labels of entities to leave out. A text put into another language gets that one's model.
    """

    def judge(one: Case) -> Analysis:
        if role_for(one) == role_for(case):
            return judge_with(workspace, model_behind(workspace, analysis.model))([one])[0]
        return predict_one(workspace, one)

    if not (isinstance(case, Post) and isinstance(changed, Post) and analysis.kind == "post"):
        return judge(changed)
    found = getattr(judge(Post(changed.text, changed.image)), "entities", ())
    return judge(carried_over(case, analysis.entities, changed, found, dropped))
