"""Attributions for an analysis, from the model that made it."""

from typing import TYPE_CHECKING, Any

from desk.scoring.catalogue import model_behind
from desk.scoring.predicting import Analysis
from desk.workspace import Workspace
from engine.cases import Case, Pair, Post
from engine.khicl.records import PostAnalysis

if TYPE_CHECKING:
    from explain.post.inspection import Inspection


def inspect(
    workspace: Workspace, post: Post, analysis: PostAnalysis, model: str | None = None
) -> "Inspection":
    from engine.graph.graph import open_graph
    from explain.post.inspection import Inspection

    as_analysed = Post(post.text, post.image, analysis.entities)
    return Inspection(
        model_behind(workspace, analysis.model, model), open_graph(workspace.graphs), as_analysed
    )


def attribute(workspace: Workspace, case: Case, analysis: Analysis, model: str | None = None) -> Any:
    """A `PostAttribution` or a `PairAttribution`."""
    if isinstance(case, Post) and analysis.kind == "post":
        from explain.post.attribution import attribute_post

        return attribute_post(inspect(workspace, case, analysis, model))
    from explain.pair.attribution import attribute_pair

    assert isinstance(case, Pair) and analysis.kind == "pair"
    return attribute_pair(model_behind(workspace, analysis.model, model), case, analysis)
