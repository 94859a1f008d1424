"""From a row's cells to a post or a pair."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from desk.intake import labels
from desk.intake.columns import PAIR_FIELDS, Layout, simplified
from desk.intake.documents import read_document_file
from desk.intake.folders import Folder, NotFoundError, folded, is_url, references
from desk.intake.histories import read_history
from desk.intake.identity import Content, identify
from desk.intake.limits import MAX_PICTURES, MAX_TEXT
from desk.intake.options import ReadOptions
from desk.intake.own import OWN_MARK, original_name, own_fields
from desk.intake.values import as_text
from desk.records import History, Labels, storable
from desk.rows import Carried, Cells, Identity, Rejected, Row
from engine.cases import Case, Pair, Post
from engine.errors import FactloupeError, PictureError
from engine.pictures import open_picture, picture_digest
from engine.records import Picture

_SIDES = ("claim_image", "document_image")
_TRAINING_COLUMNS = ("split", "group", "event", "fold")
_SPREADSHEET_ERRORS = ("#NAME?", "#VALUE!", "#REF!", "#ERROR!")


class Reading(NamedTuple):
    """What the rows of one file share."""

    folder: Folder
    options: ReadOptions
    repeats: Counter[str]
    ocr: bool


def understand(cells: Cells, layout: Layout, reading: Reading) -> Row | Rejected:
    try:
        return _RowReader(cells, layout, reading).row()
    except FactloupeError as error:
        return Rejected(cells.number, str(error))


@dataclass
class _RowReader:
    """Takes each field out of a row's cells. What is left over are its other columns."""

    cells: Cells
    layout: Layout
    reading: Reading
    warnings: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    urls: list[tuple[str, str]] = field(default_factory=list)
    named: list[str] = field(default_factory=list)
    """Each picture that it names, found or not."""
    files: list[str] = field(default_factory=list)
    document_file: str = ""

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
        if not self.filled.keys().isdisjoint(PAIR_FIELDS) or (self.own and self.left.get("kind") == "pair"):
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
        row_id, identity = self._id(given_id, case)
        columns = self._columns()
        return Row(
            self.cells.number,
            row_id,
            case,
            columns=columns,
            warnings=(*self.cells.warnings, *self.faults, *dict.fromkeys(self.warnings)),
            image_urls=tuple(self.urls),
            history=history,
            identity=identity,
            **labelled,
        )

    def _post(self) -> Post:
        pictures = self._pictures("image", MAX_PICTURES) + self._pictures("more_images", MAX_PICTURES)
        missing = len(self.faults) + len(self.urls) + self.cells.omitted
        if self.cells.omitted:
            self.faults.append(
                "Its picture or file is not in the export. To add it, export the chat with media."
            )
        return Post(
            self._text("text"),
            next(iter(pictures), None),
            more_images=tuple(pictures[1:]),
            missing_images=missing,
        )

    def _pair(self) -> Pair:
        for own, borrowed in (("claim", "text"), ("claim_image", "image")):
            if own not in self.filled and borrowed in self.filled:
                self.filled[own] = self.filled.pop(borrowed)
        first, second = (next(iter(self._pictures(side, 1)), None) for side in _SIDES)
        return Pair(self._text("claim"), self._document(), first, second)

    def _document(self) -> str:
        """The name of its file stays among the other columns."""
        document = self._text("document")
        if not (reference := as_text(self.left.get(self.filled.get("document_file", ""))).strip()):
            return document
        if document.strip():
            self.warnings.append("It has a document and a document_file. The file was not read.")
            return document
        self.document_file = reference
        self.files.append(reference)
        if is_url(reference):
            self.urls.append(("document_file", self._storable(reference)))
            return ""
        try:
            path = self.reading.folder.locate(reference, "document")
            found = read_document_file(path, self.reading.options.encoding, ocr=self.reading.ocr)
        except FactloupeError as error:
            self.faults.append(str(error))
            return ""
        self.warnings += found.notes
        self.left["document_notes"] = " ".join(found.notes)
        return found.text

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
        given: list[str | bytes] = [*self._placed(name)]
        if not given and name in self.filled:  # Under a placed picture, a cell is a remark and no path.
            self.files.append(as_text(cell := self._take(name)).strip())
            given += references(cell)
        if len(given) > most:
            self.warnings.append(f"Its {name} has more pictures than the {most} that can be kept.")
        found = [picture for each in given[:most] if (picture := self._picture(name, each))]
        self.pictures += found
        return found

    def _placed(self, name: str) -> list[bytes]:
        """Those in a column of the field. One that lies anywhere else is the post's or the claim's."""
        own = self.layout.fields.get("document_image", ())
        if name == "more_images":
            return []
        return [
            content for column, content in self.cells.placed if (column in own) == (name == "document_image")
        ]

    def _picture(self, name: str, given: str | bytes) -> Picture | None:
        if isinstance(given, str) and is_url(given):
            self.urls.append((name, self._storable(given)))
            self.named.append(f"{name} {given}")
            return None
        picture = None
        try:
            picture = self.reading.folder.picture(given) if isinstance(given, str) else _checked(given)
        except (NotFoundError, PictureError) as error:
            self.faults.append(str(error))
        nameless = isinstance(given, bytes) or given.startswith("data:")
        # Without a text only the content tells two posts apart, since every phone has an IMG_0001.
        if picture and (nameless or self.filled.keys().isdisjoint(("text", "claim"))):
            self.named.append(f"{name} {picture_digest(picture)}")
        else:
            self.named.append(f"{name} {folded(given[:1000]) if isinstance(given, str) else len(given)}")
        return picture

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
            if name == "document_file":
                continue
            columns[f"{name}_url"] = f"{columns.get(f'{name}_url', '')} {url}".strip()
        return columns

    def _id(self, given: str, case: Case) -> tuple[str, Identity | None]:
        texts = (
            [case.text, f"file {folded(self.document_file)}"] if self.document_file else case.texts.values()
        )
        id, identity = identify(
            given,
            Content(list(texts), self.named, self.cells.omitted, self.files),
            self.reading.repeats,
            ignored=storable(as_text(self.left.get(self.layout.ignored_id or "")).strip()),
            chosen=bool(self.reading.options.mapping.get("id")),
        )
        if identity and identity.rounded:
            self.warnings.append(
                "A spreadsheet rounded the id to scientific notation, and its digits are lost, so the row "
                "got an id of its own. To keep the ids, export again and import that file unopened."
            )
        return id, identity


def _checked(picture: bytes) -> bytes:
    open_picture(picture)
    return picture
