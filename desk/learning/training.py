"""Fits a model on labelled examples, and saves it in the workspace."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from typing import cast

from desk.learning.comparison import compare, hold_out
from desk.learning.examples import LabelledRow, case_digest
from desk.learning.lineage import Lineage, read_lineage
from desk.scoring.catalogue import SLOTS, Slot, folder_named, in_use, slot_of
from desk.workspace import Workspace
from engine.architecture import Architecture, RecipeOptions
from engine.backbones.cache import disk_cache
from engine.cases import Case, Example, PairExample
from engine.contract import Context, FittedModel, Trainable
from engine.errors import FactloupeError
from engine.folders import read_manifest, version_of
from engine.records import Progress, quietly
from engine.registry import architecture_of, architectures, load_model
from engine.splits import customary


@dataclass(frozen=True)
class Plan:
    slot: Slot
    learner: Trainable[Case, Example]
    start: Path | None = None
    """The folder of the model that is adapted. None trains from the backbones."""


def plan_for(
    workspace: Workspace,
    slot: Slot,
    model: str | None = None,
    *,
    fresh: bool = False,
    fine_tune: bool = False,
) -> Plan:
    """`model` is the name of one to start from, or of a paper's own recipe."""
    if publisher := _publisher_of(model):
        recipe = publisher.published[model or ""](RecipeOptions(slot.language, fine_tune=fine_tune))
        return Plan(slot, cast(Trainable[Case, Example], recipe))
    folder = folder_named(workspace, model) if model else in_use(workspace, slot)
    if not (fresh or fine_tune):
        return adapting(folder)
    if (make := architecture_of(folder).recipe) is None:
        raise FactloupeError(f"A model like {folder.name} cannot be trained from the backbones.")
    like = read_manifest(folder)
    settings, backbones = (like.settings, like.backbones) if model else ({}, {})
    options = RecipeOptions(slot.language, settings, fine_tune, backbones)
    return Plan(slot, cast(Trainable[Case, Example], make(options)))


def adapting(folder: Path) -> Plan:
    if not isinstance(model := load_model(folder), Trainable):
        raise FactloupeError(f"The model {folder.name} cannot be trained.")
    return Plan(slot_of(folder), model, folder)


def slot_to_train(workspace: Workspace, model: str | None, labelled: Sequence[LabelledRow]) -> Slot:
    """That of the named model, or else the commonest among the rows that a named recipe can take."""
    publisher = _publisher_of(model)
    if model and not publisher:
        return slot_of(folder_named(workspace, model))
    if not labelled:
        raise FactloupeError(
            "There are no labels. Files need a `label`, `text_label` or `image_label` column."
        )
    counts = Counter(each.slot for each in labelled)
    slots = [slot for slot in SLOTS.values() if not publisher or slot.task == publisher.task]
    return max(slots, key=counts.__getitem__)


def train(
    workspace: Workspace,
    plan: Plan,
    labelled: Sequence[LabelledRow],
    source: str,
    progress: Progress = quietly,
) -> tuple[FittedModel[Case], Lineage]:
    """Fits a model, and saves nothing.

    A model that adapts another is first compared with it, by a trial run without a part of the labels.
    """
    examples = [each.example for each in labelled]
    if not (examples := list(compress(examples, customary(examples).trains))):
        raise FactloupeError(f"There are no labelled {plan.slot.title} to train on.")
    examples = _with_two_labels(examples)
    context = Context(workspace.graphs, progress)
    seen_before = read_lineage(plan.start).seen if plan.start else frozenset()
    digests = [case_digest(example.case) for example in examples]
    comparison = None
    with disk_cache():
        held_out = hold_out(examples, [digest in seen_before for digest in digests])
        if plan.start and any(held_out):
            rest = [example for example, held in zip(examples, held_out, strict=True) if not held]
            trial = plan.learner.fit(rest, context)
            comparison = compare(load_model(plan.start), trial, list(compress(examples, held_out)), context)
        model = plan.learner.fit(examples, context)
    return model, Lineage(
        start=version_of(plan.start) if plan.start else None,
        source=source,
        examples=len(examples),
        seen=seen_before | set(digests),
        comparison=comparison,
    )


def _with_two_labels(examples: list[Example]) -> list[Example]:
    """Takes out a half of the pairs that has one label only, since a model would give that to everything."""
    pairs = [example for example in examples if isinstance(example, PairExample)]
    texts, pictures = (
        {getattr(pair, question) for pair in pairs if pair.split != "dev"} - {None}
        for question in ("text_label", "image_label")
    )
    if pairs and max(len(texts), len(pictures)) < 2:
        found = [
            f"every {side} is {label}"
            for side, of in (("text", texts), ("picture", pictures))
            for label in of
        ]
        raise FactloupeError(
            f"Training needs at least two different labels, and {' and '.join(found) or 'no row trains'}."
        )
    kept = (
        replace(
            pair,
            text_label=pair.text_label if len(texts) > 1 else None,
            image_label=pair.image_label if len(pictures) > 1 else None,
        )
        for pair in pairs
    )
    return [pair for pair in kept if pair.labels] if pairs else examples


def _publisher_of(recipe: str | None) -> Architecture | None:
    return next((each for each in architectures().values() if recipe in each.published), None)
