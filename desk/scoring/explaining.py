"""Attributions and attention for a prediction, from the model that made it."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from desk.scoring.catalogue import folder_behind
from desk.workspace import Workspace
from engine.attribution.records import Attribution, WordWeight
from engine.backbones.pinned import Backbone
from engine.cases import Case, Pair, Post
from engine.contract import Context, Explainable
from engine.errors import ModelError
from engine.factify.architecture import load_factify
from engine.khicl.records import PostAnalysis
from engine.predictions import Prediction
from engine.registry import load_model, load_with
from engine.triage.architecture import load_triage
from explain.post.inspection import Inspection

if TYPE_CHECKING:
    from engine.khicl.model import KhiclModel


class NotExplainableError(ModelError):
    """The model gives no attributions."""


def attribute(
    workspace: Workspace, case: Case, prediction: Prediction, model: str | None = None
) -> Attribution:
    behind = load_model(folder_behind(workspace, prediction.model, model))
    if not isinstance(behind, Explainable):
        raise NotExplainableError(f"The model {prediction.model} does not say which words moved its score.")
    return behind.attribute(case, prediction, Context(workspace.graphs))


def inspect(workspace: Workspace, post: Post, analysis: PostAnalysis, **changes: object) -> Inspection:
    """`changes` are settings to run the model under, in place of its own."""
    from explain.post.probing import inspect_post

    return inspect_post(*_behind(workspace, post, analysis), changes)


def inspect_fit(workspace: Workspace, post: Post, analysis: PostAnalysis, **changes: object) -> Inspection:
    """The same for the mismatch model. The post has a text that it can judge, and a picture."""
    from engine.triage.mismatch import shipped_mismatch
    from explain.post.probing import inspect_mismatch

    linked = replace(post, entities=analysis.entities)
    return inspect_mismatch(shipped_mismatch(), linked, analysis, Context(workspace.graphs), changes)


def post_attention(
    workspace: Workspace, post: Post, analysis: PostAnalysis, backbone: Backbone
) -> tuple[list[str], NDArray[np.float32]]:
    from explain.post.probing import text_attention

    return text_attention(*_behind(workspace, post, analysis), backbone)


def words_attended(workspace: Workspace, post: Post, analysis: PostAnalysis) -> tuple[WordWeight, ...]:
    from explain.post.probing import attention_by_word

    return attention_by_word(*_behind(workspace, post, analysis))


def pair_attention(workspace: Workspace, pair: Pair, version: str) -> tuple[list[str], NDArray[np.float32]]:
    """Tokens and their attention, (layers, heads, from, to). No tokens if the model did not read the pair."""
    reading = load_with(load_factify, folder_behind(workspace, version)).inspect(pair)
    return (reading.tokens(), reading.attention().numpy()) if reading else ([], np.empty(0, np.float32))


def _behind(workspace: Workspace, post: Post, analysis: PostAnalysis) -> tuple["KhiclModel", Post, Context]:
    model = load_with(load_triage, folder_behind(workspace, analysis.model)).rumor
    return model, replace(post, entities=analysis.entities), Context(workspace.graphs)
