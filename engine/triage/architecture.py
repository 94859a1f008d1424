"""The registry's entry for posts: KhiCL, with the triage around it."""

from pathlib import Path
from typing import TYPE_CHECKING

from engine.architecture import Architecture, RecipeOptions
from engine.backbones.pinned import CHINESE_BERT
from engine.khicl.records import PostAnalysis
from engine.khicl.settings import PAPER, SHIPPED, KhiclSettings

if TYPE_CHECKING:
    from engine.triage.model import TriageModel, TriageRecipe


def load_triage(folder: Path) -> "TriageModel":
    from engine.triage.model import TriageModel

    return TriageModel.load(folder)


def _shipped_recipe(options: RecipeOptions) -> "TriageRecipe":
    from engine.triage.model import TriageRecipe

    recipe = SHIPPED["zh" if options.language == "zh" else "en"]
    if options.settings:
        recipe = recipe.model_copy(update={"settings": KhiclSettings.of(options.settings, options.backbones)})
    return TriageRecipe(recipe.changed(fine_tuned=True) if options.fine_tune else recipe)


def _paper_recipe(options: RecipeOptions) -> "TriageRecipe":
    from engine.triage.model import TriageRecipe

    recipe = PAPER.changed(fine_tuned=options.fine_tune)
    if options.language == "zh":
        recipe = recipe.changed(language="zh", text_backbone=CHINESE_BERT.at_layer(12))
    return TriageRecipe(recipe)


KHICL = Architecture("khicl", "post", load_triage, PostAnalysis, _shipped_recipe, {"paper": _paper_recipe})
