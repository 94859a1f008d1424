"""The examples that ship with the app. Their texts are invented, and they are scored like any other."""

from dataclasses import dataclass
from functools import cache

from assets import ASSETS
from desk.intake.readers import read_rows
from desk.rows import Row
from engine.cases import Case


@dataclass(frozen=True)
class Sample:
    title: str
    case: Case
    credit: str


@cache
def samples() -> dict[str, Sample]:
    with read_rows(ASSETS / "examples" / "examples.jsonl") as rows:
        return {
            row.id: Sample(row.columns["name"], row.case, row.columns["credit"])
            for row in rows
            if isinstance(row, Row)
        }
