"""What a model must do, and what it may. The desk knows models by these protocols alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar, runtime_checkable

from engine.attribution.records import Attribution
from engine.cases import Case, Example, Task
from engine.predictions import Prediction
from engine.records import Progress, quietly

if TYPE_CHECKING:
    from engine.graph.graph import Graph

CaseT = TypeVar("CaseT", bound=Case, contravariant=True)
ExampleT = TypeVar("ExampleT", bound=Example, contravariant=True)
PredictionT = TypeVar("PredictionT", bound=Prediction, contravariant=True)


@dataclass(frozen=True, eq=False)
class Context:
    """What one run of a model may draw on. Features that it computes are kept as long as this is."""

    graphs: Path | None = None
    """The folder of the layers that a desk has added to the built-in graph."""
    progress: Progress = quietly

    @cached_property
    def graph(self) -> "Graph":
        from engine.graph.graph import open_graph

        return open_graph(self.graphs)


class Model(Protocol[CaseT]):
    @property
    def task(self) -> Task: ...

    @property
    def version(self) -> str:
        """Changes whenever the predictions would."""

    def predict(self, cases: Sequence[CaseT], context: Context) -> Sequence[Prediction]:
        """One prediction for each case, in order. Raises `PictureError` or `ModelError`."""


class FittedModel(Model[CaseT], Protocol[CaseT]):
    def save(self, folder: Path, card: str) -> None: ...


@runtime_checkable
class Trainable(Protocol[CaseT, ExampleT]):
    """A model that can be adapted, or a recipe that starts from the backbones."""

    def fit(self, examples: Sequence[ExampleT], context: Context) -> FittedModel[CaseT]:
        """Returns a new model, and stays as it is itself."""


@runtime_checkable
class Explainable(Protocol[CaseT, PredictionT]):
    def attribute(self, case: CaseT, prediction: PredictionT, context: Context) -> Attribution:
        """The words and regions that moved a prediction of this model."""
