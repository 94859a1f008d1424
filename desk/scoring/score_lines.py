"""The JSON that `factloupe score` and the HTTP route give for a row."""

from collections.abc import Iterable, Iterator
from typing import Any

from more_itertools import chunked

from desk.rows import Rejected, Row
from desk.scoring.bulk import bulk
from desk.scoring.explaining import attribute
from desk.scoring.predicting import Analysis, Unscored, stop_unless_models_ran
from desk.workspace import Workspace


def score_line(row_id: str, analysis: Analysis) -> dict[str, Any]:
    return {"id": row_id, **analysis.model_dump(mode="json", exclude={"logit", "blocks", "pairs"})}


def score_rows(
    workspace: Workspace, rows: Iterable[Row], model: str | None = None, *, explain: bool = False
) -> Iterator[dict[str, Any] | Rejected]:
    """In order, a batch at a time. A model that cannot run stops it; a faulty row does not."""
    scorer = bulk()
    for chunk in chunked(rows, 64 * scorer.scale):
        results = scorer.predict(workspace, [row.case for row in chunk], model)
        stop_unless_models_ran(results)
        for row, result in zip(chunk, results, strict=True):
            if isinstance(result, Unscored):
                yield Rejected(row.number, result.cause)
            else:
                yield score_line(row.id, result) | (
                    _explained(workspace, row, result, model) if explain else {}
                )


def _explained(workspace: Workspace, row: Row, analysis: Analysis, model: str | None) -> dict[str, Any]:
    attribution = attribute(workspace, row.case, analysis, model).model_dump(mode="json")
    if analysis.kind == "pair":
        return {"attribution": attribution}
    contributions = [term.model_dump() for term in analysis.contributions]
    return (
        analysis.model_dump(mode="json", include={"logit", "pairs"})
        | {"contributions": contributions}
        | attribution
    )
