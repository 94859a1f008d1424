"""Where a desk's own model came from, as data and as its card."""

from datetime import date
from pathlib import Path

from pydantic import Field, ValidationError

from desk.learning.comparison import FEWEST_HELD_OUT, Comparison
from engine.atomic import atomic_folder
from engine.cases import Case
from engine.contract import FittedModel
from engine.errors import ModelError
from engine.records import Record

LINEAGE = "lineage.json"


class Lineage(Record):
    start: str | None = None
    """The version that it was adapted from."""
    source: str = ""
    examples: int = 0
    trained_on: date = Field(default_factory=date.today)
    seen: frozenset[str] = frozenset()
    """A digest of each case that it, or a model that it came from, learned at a desk."""
    comparison: Comparison | None = None

    @property
    def finding(self) -> str:
        if not self.start:
            return "It was trained from the backbones. Measure it with `factloupe evaluate`."
        if self.comparison:
            return f"{self.comparison} The saved model was then trained on those labels too."
        return (
            "There were too few labels to tell whether it is better. A comparison needs about "
            f"{3 * FEWEST_HELD_OUT} of both kinds, {FEWEST_HELD_OUT} of them new to the old model."
        )


def read_lineage(folder: Path) -> Lineage:
    """A shipped model has an empty one."""
    file = folder / LINEAGE
    try:
        return Lineage.model_validate_json(file.read_bytes()) if file.exists() else Lineage()
    except ValidationError as error:
        raise ModelError(f"{file} is damaged: {error}") from error


def save_model(model: FittedModel[Case], folder: Path, judges: str, lineage: Lineage) -> None:
    """Whole or not at all."""
    origin = (
        f"Adapted from `{lineage.start}`, whose card and terms apply too," if lineage.start else "Trained"
    )
    card = (
        f"# {folder.name}\n\nJudges {judges}. {origin} on {lineage.trained_on}, with "
        f"{lineage.examples:,} labelled examples from {lineage.source}.\n\n{lineage.finding}\n"
    )
    try:
        with atomic_folder(folder) as draft:
            model.save(draft, card)
            (draft / LINEAGE).write_text(lineage.model_dump_json(), encoding="utf-8")
    except OSError as error:
        raise ModelError(f"The model cannot be saved in {folder.parent}: {error.strerror}.") from error
