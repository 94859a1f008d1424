"""The conventions of our own exports, each beside its inverse, so that an export imports as it was."""

import re
from typing import Any

OWN_MARK = "factloupe_export"
"""The column that marks a row as ours. It holds the format's version."""
VERSION = 2

TEXT_FIELDS = ("text", "claim", "document")
PICTURE_FIELDS = ("image", "more_images", "claim_image", "document_image")
LABEL_FIELDS = ("label", "text_label", "image_label")
VERDICT_FIELDS = ("label_source", "rating", "reviewers", "note", "sources", "article_url", "blind", "bulk")
FINDING_FIELDS = ("claim_reviewed", "claimant", "explanation", "evidence", "item_sources")
MODEL_FIELDS = ("suggestion", "priority", "rumor_probability", "mismatch", "model")
SHOWN_FIELDS = (
    *("id", "kind", *TEXT_FIELDS, *PICTURE_FIELDS, *LABEL_FIELDS),
    *("status", *VERDICT_FIELDS, *FINDING_FIELDS, *MODEL_FIELDS, "batch"),
)
"""For people and other tools. A user's own columns follow them."""
CARRIED_FIELDS = ("verdicts", "history", OWN_MARK)
"""What an import rebuilds the item's history from."""
OWN_FIELDS = frozenset((*SHOWN_FIELDS, *CARRIED_FIELDS))

_SINCE_VERSION_2 = frozenset((*FINDING_FIELDS, "priority", "mismatch"))
_KEPT = "column."
_CONTINUED = re.compile(r"(.*) \[continued \d+\]", re.DOTALL)
_FORMULA = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r\n])")


def own_fields(row: dict[str, Any]) -> frozenset[str]:
    """The names that are ours in an exported row. In version 1, the later ones were a user's columns."""
    return OWN_FIELDS - _SINCE_VERSION_2 if str(row.get(OWN_MARK)) == "1" else OWN_FIELDS


def exported_name(column: str) -> str:
    """The name of a user's column in an export, where it must not pass for one of ours."""
    taken = column in OWN_FIELDS or column.startswith(_KEPT) or _CONTINUED.fullmatch(column)
    trimmed = not column or column != column.strip().lstrip("\ufeff")  # As a table's header would be.
    return f"{_KEPT}{column}." if taken or trimmed else column


def original_name(column: str) -> str:
    return column[len(_KEPT) : -1] if column.startswith(_KEPT) else column


def defused(cell: str) -> str:
    """A CSV cell that a spreadsheet shows as text, and does not run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def restored(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def continued(column: str, part: int) -> str:
    """The column for a part of a text that is too long for one cell of a workbook."""
    return f"{column} [continued {part}]" if part else column


def rejoined(values: dict[str, Any]) -> dict[str, Any]:
    whole: dict[str, Any] = {}
    for column, value in values.items():
        if part := _CONTINUED.fullmatch(column):
            whole[part[1]] = whole.get(part[1], "") + value
        else:
            whole[column] = value
    return whole
