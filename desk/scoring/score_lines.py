"""The JSON that `factloupe score` and the HTTP route give for a row."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from more_itertools import chunked
from pydantic import JsonValue

from desk.rows import Rejected, Row
from desk.scoring.bulk import bulk
from desk.scoring.consulting import Enquiry, consult, raised_by
from desk.scoring.explaining import NotExplainableError, attribute
from desk.scoring.predicting import Unscored, stop_unless_models_ran
from desk.workspace import Workspace
from engine.cases import Post
from engine.predictions import Prediction


def score_lines(
    workspace: Workspace,
    rows: Sequence[Row],
    results: Sequence[Prediction | Unscored],
    *,
    explained: bool = False,
) -> list[dict[str, JsonValue] | Unscored]:
    """A post's line has what the library holds on it, and a priority that takes that into account."""
    posts = {
        place: Enquiry(row.case, result, row.id)
        for place, (row, result) in enumerate(zip(rows, results, strict=True))
        if isinstance(row.case, Post) and not isinstance(result, Unscored)
    }
    findings = dict(zip(posts, consult(workspace, list(posts.values())), strict=True))

    def line(place: int, result: Prediction) -> dict[str, JsonValue]:
        if result.kind != "post":
            return {"id": rows[place].id, **result.line(explained=explained)}
        raised = raised_by(result, findings[place].matches)
        return {"id": rows[place].id, **raised.line(explained=explained), **findings[place].line()}

    return [each if isinstance(each, Unscored) else line(place, each) for place, each in enumerate(results)]


def score_rows(
    workspace: Workspace, rows: Iterable[Row], model: str | None = None, *, explain: bool = False
) -> Iterator[dict[str, JsonValue] | Rejected]:
    """In order, a batch at a time. A model that cannot run stops it; a faulty row does not."""
    scorer = bulk()
    for chunk in chunked(rows, 64 * scorer.scale):
        results = scorer.predict(workspace, [row.case for row in chunk], model)
        stop_unless_models_ran(results)
        lines = score_lines(workspace, chunk, results, explained=explain)
        for row, result, line in zip(chunk, results, lines, strict=True):
            if isinstance(line, Unscored):
                yield Rejected(row.number, line.cause)
                continue
            if explain and not isinstance(result, Unscored):
                with suppress(NotExplainableError):
                    line |= attribute(workspace, row.case, result, model).line()
            yield line
