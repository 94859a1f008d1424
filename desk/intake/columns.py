"""Which column of a file holds which field."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeAlias

from desk.intake.own import OWN_MARK
from desk.rows import Cells
from engine.errors import FactloupeError

ColumnMapping: TypeAlias = Mapping[str, str]
"""The user's choice of column, by field. An empty name says that the file lacks the field."""

# Per field, the names that other people give it. A column with the field's own name comes first.
_SYNONYMS = {
    "id": "post_id tweet_id status_id item_id id_str",
    "text": "body message content caption tweet tweet_text full_text post post_text",
    "image": "images photo photos picture pictures img image_path image_file image_url image_urls media_url",
    "more_images": "",
    "claim": "claim_text",
    "document": "document_text evidence article",
    "document_file": "document_path",
    "claim_image": "claim_image_url claim_image_path",
    "document_image": "document_image_url document_image_path",
    "label": "category",
    "text_label": "",
    "image_label": "",
}
FIELDS = tuple(_SYNONYMS)
PAIR_FIELDS = ("claim", "document", "document_file", "claim_image", "document_image")
_KNOWN = {name for own, others in _SYNONYMS.items() for name in (own, *others.split())}
_PICTURE_NAME = r".*\.(?i:jpe?g|png|webp|gif|heic)\s*$"
_LOOKS = {
    "text": re.compile(rf"(?s)(?!{_PICTURE_NAME}).*?(?:[^\W\d_]{{2}}\W* \W*[^\W\d_]|[\u0e00-\u9fff]{{4}})"),
    "image": re.compile(rf"(?!http){_PICTURE_NAME}"),
}


@dataclass(frozen=True)
class Preset:
    name: str
    signature: set[str]
    """Columns that, all together, tell this source from the others."""
    fields: dict[str, str]
    """Per field, its columns. The first that is filled in a row counts."""


PRESETS = (
    Preset("FACTIFY 2", {"column_1", "claim", "document", "claim_image"}, {"id": "id column_1"}),
    Preset(
        "Meedan Check",
        {"item_page_url", "claim"},
        # The last two are no columns of Check's own, but a workspace may have added them.
        {"id": "item_page_url", "text": "claim fact_check_title title description"},
    ),
    Preset("Meedan Check", {"fact_check_title", "fact_check_url"}, {"text": "text claim fact_check_title"}),
    Preset(
        "Meedan Check", {"fact_check_title", "fact_check_summary"}, {"text": "text claim fact_check_title"}
    ),
    Preset(
        "CrowdTangle",
        {"url", "message"},
        {"id": "id url", "text": "text message image_text link_text description"},  # The last is a link's.
    ),
    Preset(
        "CrowdTangle",
        {"url", "description", "photo"},
        {"id": "id url", "text": "text description image_text link_text"},
    ),
    Preset("4CAT", {"id", "body", "images"}, {"image": "images thumbnail_url"}),
    Preset("4CAT", {"id", "body", "thumbnail_url"}, {"image": "image thumbnail_url image_url"}),
)


@dataclass(frozen=True)
class Layout:
    """What a set of columns was found to mean."""

    fields: dict[str, tuple[str, ...]] = field(default_factory=dict)
    doubts: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The fields that several columns could hold."""
    source: str | None = None
    ignored_id: str | None = None
    """The column that would hold the id, had the user not said that there is none."""

    @property
    def problem(self) -> str | None:
        """Why no row can be read this way."""
        for name, columns in self.doubts.items():
            return (
                f"The columns {' and '.join(map(repr, columns))} could each be the {name}. "
                f"Choose one, as in --column '{name}={columns[0]}'."
            )
        if self.fields.keys() <= {"id", "label", "text_label", "image_label"}:
            return "No column holds a text, a claim or a picture. Name one, as in --column 'text=NAME'."
        return None


@lru_cache(maxsize=4096)
def simplified(column: str) -> str:
    """A column's name without case, spacing or the number that tells it from a namesake."""
    name = unicodedata.normalize("NFKC", re.sub(r" \(\d+\)$", "", column)).casefold()
    return re.sub(r"[\W_]+", "_", name).strip("_")


def familiarity(cells: Sequence[str]) -> int:
    """How many of the cells are names of columns that we know."""
    names = {simplified(cell) for cell in cells if len(cell) < 40}
    return len(names & _KNOWN.union(*(preset.signature for preset in PRESETS), {"noteid", "summary"}))


def lay_out(columns: Sequence[str], mapping: ColumnMapping) -> Layout:
    names = {simplified(column) for column in columns}
    if {"noteid", "summary"} <= names or {"note_id", "summary"} <= names:
        raise FactloupeError(
            "This is a Community Notes file. It holds no post text: 'summary' is the debunking note. "
            "Import the posts that its tweetId column names instead."
        )
    if OWN_MARK in columns:
        own = {name: mapping.get(name, name) for name in FIELDS if name != "document_file"}
        return Layout({name: (c,) for name, c in own.items() if c in columns}, source="Factloupe")

    preset = next((preset for preset in PRESETS if preset.signature <= names), None)
    fields = {name: _named(columns, wanted) for name, wanted in mapping.items()}
    for name, wanted in preset.fields.items() if preset else ():
        fields.setdefault(name, tuple(c for want in wanted.split() for c in _among(columns, want)))
    if fields.get("text"):
        fields.setdefault("claim", ())

    doubts = {}
    free = [column for column in columns if not any(column in taken for taken in fields.values())]
    for name in (name for name in FIELDS if name not in fields):
        found = _among(free, name)
        if not found and _takes_synonyms(name, names, fields):
            found = _among(free, *_SYNONYMS[name].split())
        if len(found) == 1:
            fields[name] = found
        elif found:
            doubts[name] = found

    fields = {name: found for name, found in fields.items() if found}
    lone_claim = "claim" in fields and fields.keys().isdisjoint(PAIR_FIELDS[1:])
    if lone_claim and "text" in fields and "claim" not in mapping:
        doubts["text"] = fields.pop("text") + fields.pop("claim")
    ignored = None
    if mapping.get("id") == "":
        unsaid = lay_out(columns, {name: wanted for name, wanted in mapping.items() if name != "id"})
        ignored = next(iter(unsaid.fields.get("id", ())), None)
    return Layout(fields, doubts, preset.name if preset else None, ignored)


def unread_columns(rows: Sequence[Cells], layout: Layout, mapping: ColumnMapping) -> dict[str, str]:
    """For a file of posts without a text or a picture, the column whose cells look most like one."""
    if layout.source == "Factloupe" or not layout.fields.keys().isdisjoint(PAIR_FIELDS):
        return {}
    taken = {column for columns in layout.fields.values() for column in columns}
    free = [(c, cell[:500]) for row in rows for c, cell in row.values.items() if isinstance(cell, str)]
    found = {}
    for name, pattern in _LOOKS.items():
        alike = Counter(column for column, cell in free if column not in taken and pattern.match(cell))
        if alike and name not in layout.fields and name not in mapping:
            found[name] = max(alike, key=alike.__getitem__)
    return found


def _takes_synonyms(name: str, names: set[str], fields: Mapping[str, tuple[str, ...]]) -> bool:
    """A post's 'article' is no document, and a pair's 'caption' is no post."""
    if name == "text":
        return "claim" not in names and not fields.get("claim")
    if name == "image":
        return "claim_image" not in names
    return not name.startswith("document") or name == "document_image" or bool(fields.get("claim"))


def _among(columns: Sequence[str], *names: str) -> tuple[str, ...]:
    return tuple(column for column in columns if simplified(column) in names)


def _named(columns: Sequence[str], wanted: str) -> tuple[str, ...]:
    if wanted in columns:
        return (wanted,)
    return _among(columns, simplified(wanted))[:1] if wanted else ()


def check_mapping(columns: Sequence[str], mapping: ColumnMapping) -> None:
    for name, wanted in mapping.items():
        if name not in FIELDS:
            raise FactloupeError(f"There is no field {name!r}. The fields are {', '.join(FIELDS)}.")
        if wanted and not _named(columns, wanted):
            raise FactloupeError(f"The file has no column {wanted!r}. It has {listed(columns)}.")


def listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names[:30]) + (" and more" if len(names) > 30 else "")
