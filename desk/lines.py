"""The JSON that `factloupe score` and the HTTP route give for one row."""

from typing import Any

from desk.scoring import Analysis


def score_line(row_id: str, analysis: Analysis) -> dict[str, Any]:
    if analysis.kind == "pair":
        return {"id": row_id, **analysis.model_dump(mode="json")}
    return {"id": row_id, **analysis.model_dump(mode="json", exclude={"logit", "blocks", "pairs"})}
