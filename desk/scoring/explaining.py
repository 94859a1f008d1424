"""Attributions for a prediction, from the model that made it."""

from dataclasses import replace
from typing import TYPE_CHECKING

from desk.scoring.catalogue import folder_behind
from desk.workspace import Workspace
from engine.attribution.records import Attribution
from engine.cases import Case, Post
from engine.contract import Context, Explainable
from engine.errors import ModelError
from engine.khicl.architecture import load_khicl
from engine.khicl.records import PostAnalysis
from engine.predictions import Prediction
from engine.registry import load_model, load_with

if TYPE_CHECKING:
    from explain.post.inspection import Inspection


class NotExplainableError(ModelError):
    """The model gives no attributions."""


def attribute(
    workspace: Workspace, case: Case, prediction: Prediction, model: str | None = None
) -> Attribution:
    behind = load_model(folder_behind(workspace, prediction.model, model))
    if not isinstance(behind, Explainable):
        raise NotExplainableError(f"The model {prediction.model} does not say which words moved its score.")
    return behind.attribute(case, prediction, Context(workspace.graphs))


def inspect(workspace: Workspace, post: Post, analysis: PostAnalysis) -> "Inspection":
    from explain.post.inspection import Inspection

    model = load_with(load_khicl, folder_behind(workspace, analysis.model))
    return Inspection(model, Context(workspace.graphs), replace(post, entities=analysis.entities))
