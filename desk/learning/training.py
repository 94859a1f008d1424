"""Trains either engine on labelled examples, and saves the model in the workspace."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any, Literal

from desk.learning.comparison import compare, hold_out
from desk.learning.examples import LabelledRow, case_digest
from desk.learning.lineage import Lineage, read_lineage, save_model
from desk.scoring.catalogue import ROLES, Role, folder_named, in_use, load, new_folder, role_of
from desk.workspace import Workspace
from engine.backbones.cache import disk_cache
from engine.errors import FactloupeError
from engine.factify import model as claim_models
from engine.folders import read_manifest, version_of
from engine.graph.graph import open_graph
from engine.khicl.settings import PAPER, SHIPPED, Recipe
from engine.khicl.training import fitting as rumor_training
from engine.khicl.training.adapting import adapted, as_read_by
from engine.records import Progress, quietly
from engine.splits import customary


@dataclass(frozen=True)
class Plan:
    role: Role
    start: Path | None
    """The model to adapt. None trains from the backbones."""
    architecture: Literal["factify", "uofa"] = "factify"
    recipe: Recipe = SHIPPED["en"]


def plan_for(
    workspace: Workspace,
    role: Role,
    model: str | None = None,
    *,
    fresh: bool = False,
    fine_tune: bool = False,
) -> Plan:
    """`model` is the name of one to start from, or `uofa` or `paper` for a paper's own recipe."""
    if model == "uofa":
        return Plan("pair", None, "uofa")
    folder = folder_named(workspace, model) if model and model != "paper" else None
    if role == "pair":
        folder = folder or in_use(workspace, role)
        is_uofa = folder.exists() and read_manifest(folder).architecture == "uofa"
        return Plan(role, None if fresh else folder, "uofa" if is_uofa else "factify")
    recipe = SHIPPED[role]
    if model == "paper":
        recipe = (
            PAPER.changed(language=role, text_backbone=recipe.settings.text_backbone)
            if role == "zh"
            else PAPER
        )
    elif not (fresh or fine_tune):
        return Plan(role, folder or in_use(workspace, role))
    elif folder:
        recipe = recipe.changed(**read_manifest(folder).settings)
    return Plan(role, None, recipe=recipe.changed(fine_tuned=True) if fine_tune else recipe)


def role_named(workspace: Workspace, model: str | None) -> Role | None:
    if model in (None, "paper"):
        return None
    return "pair" if model == "uofa" else role_of(folder_named(workspace, model or ""))


def commonest_role(labelled: Sequence[LabelledRow]) -> Role:
    if not labelled:
        raise FactloupeError(
            "There are no labels. Files need a `label`, `text_label` or `image_label` column."
        )
    return Counter(each.role for each in labelled).most_common(1)[0][0]


def fit(workspace: Workspace, plan: Plan, examples: Sequence[Any], progress: Progress = quietly) -> Any:
    if not examples:
        raise FactloupeError(f"There are no labelled {ROLES[plan.role]} to train on.")
    start = load(plan.start) if plan.start else None
    if plan.role == "pair":
        return claim_models.train(examples, architecture=plan.architecture, start=start, progress=progress)
    graph = open_graph(workspace.graphs)
    if start:
        return adapted(start, as_read_by(start, examples, graph, progress), graph)
    return rumor_training.train(examples, graph, plan.recipe, progress)


def train(
    workspace: Workspace,
    plan: Plan,
    labelled: Sequence[LabelledRow],
    name: str,
    source: str,
    progress: Progress = quietly,
) -> Path:
    """Saves the model, and leaves the one in use as it is.

    A model that adapts another is first compared with it, by a trial run without a part of the labels.
    """
    folder = new_folder(workspace, name)
    examples = [each.example for each in labelled]
    examples = list(compress(examples, customary(examples).trains))
    seen_before = read_lineage(plan.start).seen if plan.start else frozenset()
    digests = [case_digest(example.case) for example in examples]
    comparison = None
    with disk_cache():
        held_out = hold_out(examples, [digest in seen_before for digest in digests])
        if plan.start and any(held_out):
            rest = [example for example, held in zip(examples, held_out, strict=True) if not held]
            trial = fit(workspace, plan, rest, progress)
            progress("Comparing old and new", 0)
            comparison = compare(workspace, load(plan.start), trial, list(compress(examples, held_out)))
        model = fit(workspace, plan, examples, progress)
    lineage = Lineage(
        start=version_of(plan.start) if plan.start else None,
        source=source,
        examples=len(examples),
        seen=seen_before | set(digests),
        comparison=comparison,
    )
    save_model(model, folder, ROLES[plan.role], lineage)
    return folder
