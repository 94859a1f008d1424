"""The registry's entries for pairs: the default model, and the UofA-Truth paper's."""

from pathlib import Path
from typing import TYPE_CHECKING

from engine.architecture import Architecture, RecipeOptions
from engine.factify.records import PairAnalysis

if TYPE_CHECKING:
    from engine.factify.model import FactifyModel


def load_factify(folder: Path) -> "FactifyModel":
    from engine.factify.model import FactifyModel

    return FactifyModel.load(folder)


def _default_recipe(options: RecipeOptions) -> "FactifyModel":
    from engine.factify.model import untrained

    return untrained("factify")


def _paper_recipe(options: RecipeOptions) -> "FactifyModel":
    from engine.factify.model import untrained

    return untrained("uofa")


FACTIFY = Architecture("factify", "pair", load_factify, PairAnalysis, _default_recipe)
UOFA = Architecture("uofa", "pair", load_factify, PairAnalysis, _paper_recipe, {"uofa": _paper_recipe})
