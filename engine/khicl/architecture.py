"""KhiCL's entry in the registry."""

from pathlib import Path
from typing import TYPE_CHECKING

from engine.architecture import Architecture, RecipeOptions
from engine.backbones.pinned import CHINESE_BERT
from engine.khicl.records import PostAnalysis
from engine.khicl.settings import PAPER, SHIPPED, KhiclSettings, Recipe

if TYPE_CHECKING:
    from engine.khicl.model import KhiclModel


def load_khicl(folder: Path) -> "KhiclModel":
    from engine.khicl.model import KhiclModel

    return KhiclModel.load(folder)


def _shipped_recipe(options: RecipeOptions) -> Recipe:
    recipe = SHIPPED["zh" if options.language == "zh" else "en"]
    if options.settings:
        recipe = recipe.model_copy(update={"settings": KhiclSettings.of(options.settings, options.backbones)})
    return recipe.changed(fine_tuned=True) if options.fine_tune else recipe


def _paper_recipe(options: RecipeOptions) -> Recipe:
    recipe = PAPER.changed(fine_tuned=options.fine_tune)
    if options.language == "zh":
        return recipe.changed(language="zh", text_backbone=CHINESE_BERT.at_layer(12))
    return recipe


KHICL = Architecture("khicl", "post", load_khicl, PostAnalysis, _shipped_recipe, {"paper": _paper_recipe})
