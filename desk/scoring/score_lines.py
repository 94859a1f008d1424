"""The JSON that `factloupe score` and the HTTP route give for a row."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from more_itertools import chunked
from pydantic import JsonValue

from desk.rows import Rejected, Row
from desk.scoring.bulk import bulk
from desk.scoring.explaining import NotExplainableError, attribute
from desk.scoring.predicting import Unscored, stop_unless_models_ran
from desk.workspace import Workspace
from engine.predictions import Prediction


def score_line(row_id: str, prediction: Prediction, *, explained: bool = False) -> dict[str, JsonValue]:
    return {"id": row_id, **prediction.line(explained=explained)}


def score_rows(
    workspace: Workspace, rows: Iterable[Row], model: str | None = None, *, explain: bool = False
) -> Iterator[dict[str, JsonValue] | Rejected]:
    """In order, a batch at a time. A model that cannot run stops it; a faulty row does not."""
    scorer = bulk()
    for chunk in chunked(rows, 64 * scorer.scale):
        results = scorer.predict(workspace, [row.case for row in chunk], model)
        stop_unless_models_ran(results)
        for row, result in zip(chunk, results, strict=True):
            if isinstance(result, Unscored):
                yield Rejected(row.number, result.cause)
            else:
                line = score_line(row.id, result, explained=explain)
                if explain:
                    with suppress(NotExplainableError):
                        line |= attribute(workspace, row.case, result, model).line()
                yield line
