"""From a row's cells to a post or a pair."""

import hashlib
import json
import re
from dataclasses import dataclass, field, replace
from typing import Any

from desk.intake import labels
from desk.intake.columns import Layout, simplified
from desk.intake.folders import PictureFolder, is_url, references
from desk.intake.histories import read_history
from desk.intake.limits import MAX_PICTURES, MAX_TEXT
from desk.intake.own import OWN_MARK, original_name, own_fields
from desk.intake.values import as_text
from desk.records import History, Labels, storable
from desk.rows import Carried, Cells, Rejected, Row
from engine.cases import Case, Pair, Post
from engine.errors import FactloupeError, PictureError
from engine.pictures import picture_digest
from engine.records import Picture

_PAIR_FIELDS = ("claim", "document", "claim_image", "document_image")
_TRAINING_COLUMNS = ("split", "group", "event", "fold")
_SPREADSHEET_ERRORS = ("#NAME?", "#VALUE!", "#REF!", "#ERROR!")
_ROUNDED_ID = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d+")


def understand(cells: Cells, layout: Layout, folder: PictureFolder) -> Row | Rejected:
    try:
        return _RowReader(cells, layout, folder).row()
    except FactloupeError as error:
        return Rejected(cells.number, str(error))


@dataclass
class _RowReader:
    """Takes each field out of a row's cells. What is left over are its other columns."""

    cells: Cells
    layout: Layout
    folder: PictureFolder
    warnings: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    urls: list[tuple[str, str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.left = {name: value for name, value in self.cells.values.items() if value not in (None, "")}
        self.own = OWN_MARK in self.left
        self.filled = {}
        for name, columns in self.layout.fields.items():
            for column in columns:
                if column in self.left:
                    self.filled[name] = column
                    break

    def row(self) -> Row:
        case: Case
        if not self.filled.keys().isdisjoint(_PAIR_FIELDS) or (self.own and self.left.get("kind") == "pair"):
            case = self._pair()
            blank = not (case.claim.strip() or case.document.strip())
        else:
            case = self._post()
            blank = not case.text.strip()
        if blank and not self.pictures and not self.urls and not self.own:
            raise FactloupeError(" ".join(["It has no text and no picture.", *self.faults]))
        given_id = self._text("id") if self.own else self._text("id").strip()
        labelled = self._post_label() if isinstance(case, Post) else self._pair_labels()
        history = self._history(case, labelled)
        if history and history.corrections and isinstance(case, Post):
            case = replace(case, entities=history.corrections[-1].entities)
        if isinstance(history, Carried) and isinstance(case, Post):
            case = replace(case, missing_images=case.missing_images + history.missing_images)
        columns = self._columns()
        row_id = self._id(given_id, case, columns)
        return Row(
            self.cells.number,
            row_id,
            case,
            columns=columns,
            warnings=(*self.cells.warnings, *self.faults, *dict.fromkeys(self.warnings)),
            image_urls=tuple(self.urls),
            history=history,
            **labelled,
        )

    def _post(self) -> Post:
        pictures = self._pictures("image", MAX_PICTURES) + self._pictures("more_images", MAX_PICTURES)
        first, missing = next(iter(pictures), None), len(self.faults) + len(self.urls)
        return Post(self._text("text"), first, more_images=tuple(pictures[1:]), missing_images=missing)

    def _pair(self) -> Pair:
        for own, borrowed in (("claim", "text"), ("claim_image", "image")):
            if own not in self.filled and borrowed in self.filled:
                self.filled[own] = self.filled.pop(borrowed)
        first, second = (next(iter(self._pictures(side, 1)), None) for side in _PAIR_FIELDS[2:])
        return Pair(self._text("claim"), self._text("document"), first, second)

    def _take(self, name: str) -> Any:
        return self.left.pop(self.filled[name], None) if name in self.filled else None

    def _text(self, name: str) -> str:
        value = self._take(name)
        if isinstance(value, dict | list):
            raise FactloupeError(f"Its {name} is a list or an object, not a text.")
        text = as_text(value)
        if len(text) > MAX_TEXT:
            raise FactloupeError(f"Its {name} is longer than {MAX_TEXT:,} characters.")
        if text in _SPREADSHEET_ERRORS:
            self.warnings.append(
                f"Its {name} is a spreadsheet's error, {text}. It may have begun with = or -."
            )
        return self._storable(text)

    def _storable(self, text: str) -> str:
        if (clean := storable(text)) != text:
            self.warnings.append("Some characters are damaged, and were replaced by \ufffd.")
        return clean

    def _pictures(self, name: str, most: int) -> list[Picture]:
        if name not in self.filled:
            return []
        named = references(self._take(name))
        if len(named) > most:
            self.warnings.append(f"Its {name} lists more pictures than the {most} that can be kept.")
        found = []
        for reference in named[:most]:
            if is_url(reference):
                self.urls.append((name, self._storable(reference)))
                continue
            try:
                found.append(self.folder.picture(reference))
            except PictureError as error:
                self.faults.append(str(error))
        self.pictures += found
        return found

    def _label(self, name: str, read: Any, expected: str) -> Any:
        """A value that is none of our labels stays among the other columns."""
        if name not in self.filled or not (given := as_text(self.left.get(self.filled[name]))).strip():
            return None
        if (label := read(given)) not in (None, (None, None)):
            del self.left[self.filled[name]]
            return label
        if simplified(self.filled[name]) != "category":
            self.warnings.append(f"The {name} {given[:40]!r} is not {expected}. It is kept as a column.")
        return None

    def _post_label(self) -> dict[str, Any]:
        return {"label": self._label("label", labels.post_label, "rumor or non-rumor")}

    def _pair_labels(self) -> dict[str, Any]:
        five_way = self._label("label", labels.five_way_label, "one of FACTIFY's five")
        sides = ("text_label", "image_label")
        stated = [self._label(side, labels.sub_label, "entailed, not_entailed or refuted") for side in sides]
        # In our exports the five-way label is derived, and would invent a sub-label that nobody gave.
        implied = five_way if five_way and not (any(stated) and self.own) else (None, None)
        return {side: own or other for side, own, other in zip(sides, stated, implied, strict=True)}

    def _history(self, case: Case, labelled: dict[str, Any]) -> History | None:
        if not self.own and not self.cells.annotations:
            return None
        history = read_history(self.left if self.own else {}, self.cells.annotations, case)
        if self.own:
            ours = own_fields(self.left)
            self.left = {original_name(n): value for n, value in self.left.items() if n not in ours}
            known = [Labels(), history.given or Labels(), *history.verdicts]
            if all(Labels(**labelled).choice != each.choice for each in known):
                self.warnings.append(
                    "The label was edited after the export. An import makes no verdict of it."
                )
        return history

    def _columns(self) -> dict[str, str]:
        columns = {}
        for name, value in self.left.items():
            if text := as_text(value):
                simple = simplified(name)
                known = simple in _TRAINING_COLUMNS and simple not in self.left and not self.own
                columns[simple if known else self._storable(name)] = self._storable(text)
        for name, url in self.urls:
            columns[f"{name}_url"] = f"{columns.get(f'{name}_url', '')} {url}".strip()
        return columns

    def _id(self, given: str, case: Case, columns: dict[str, str]) -> str:
        if given and not _ROUNDED_ID.fullmatch(given):
            return given
        texts = list(case.texts.values())
        content = [texts, [picture_digest(picture) for picture in self.pictures], sorted(columns.values())]
        if given:
            content.append([str(self.cells.number)])
            self.warnings.append(
                "A spreadsheet rounded the id to scientific notation, and its digits are lost, so the row "
                "got an id of its own. To keep the ids, export again and import that file unopened."
            )
        return f"{given or 'row'}-{hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]}"
