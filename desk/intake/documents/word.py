"""Word files, as they read once every tracked change is accepted.

python-docx opens the file, but its own `text` skips any wrapper that it does not know, and a "not" with it.
So all text counts here, except in the few elements that are known to hide it.
"""

import io
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from docx.opc.package import OpcPackage
from docx.oxml import parse_xml
from lxml.etree import QName
from more_itertools import unique_everseen

from desk.intake.documents.lines import CELL, paragraphs, raised
from desk.intake.documents.records import DocumentError, Findings
from desk.intake.documents.scans import MAX_SCANS, read_scan
from engine.errors import PictureError

MAX_UNPACKED_BYTES = 200 * 2**20

_LOCKED = b"\xd0\xcf\x11\xe0"
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SYMBOLS = {"F0FE": "☒", "F0FD": "☒", "F078": "☒", "F0A8": "☐", "F06F": "☐", "F0FC": "✓", "F0FB": "✗"}
"""The boxes and ticks of the Wingdings font, which can be the answer on a form."""
_HIDING = {
    "vanish": "hidden text",
    "strike": "words that are struck through",
    "dstrike": "words that are struck through",
}
_DELETED = "words deleted in tracked changes"
_UNREAD = {
    "chart": "Charts",
    "oleObject": "Embedded files",
    "package": "Embedded files",
    "aFChunk": "Embedded files",
}


def read_word(content: bytes, findings: Findings) -> None:
    if content.startswith(_LOCKED):
        raise DocumentError("needs a password, or is an old .doc file. Save a copy as .docx, without one.")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise DocumentError(f"unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB.")
    (main,) = _related(OpcPackage.open(io.BytesIO(content)), "officeDocument")
    reader = _Reader(findings)
    for line in reader.lines([main]):
        findings.add(line)

    pictures = _related(main, "image")
    if pictures and not findings.has_text and findings.ocr:
        _read_scans(pictures, findings)
    elif pictures:
        findings.notes.append(f"Pictures were not read: {len(pictures)}.")
    for line in reader.lines(_related(main, "diagramData", "footnotes", "endnotes")):
        findings.add(line)
    for line in unique_everseen(reader.lines(_related(main, "header", "footer"))):
        findings.add(line)
    findings.leave_out("comments in the margin", "\n".join(reader.lines(_related(main, "comments"))))
    findings.notes += [f"{what} were not read." for kind, what in _UNREAD.items() if _related(main, kind)]


def _related(part: Any, *kinds: str) -> list[Any]:
    """By the last word of a relation's type, which is the same in Word's strict format."""
    links = [link for link in part.rels.values() if not link.is_external]
    return [link.target_part for kind in kinds for link in links if link.reltype.endswith(f"/{kind}")]


def _read_scans(pictures: list[Any], findings: Findings) -> None:
    pages = []
    for picture in sorted(pictures, key=lambda part: part.partname.idx or 0)[:MAX_SCANS]:
        with suppress(PictureError):
            lines, illegible = read_scan(picture.blob)
            pages.append(lines)
            findings.notes += ["OCR could not read some lines, which were left out."] * illegible
    for paragraph in paragraphs(pages)[0]:
        findings.add(paragraph)
    findings.notes.append(
        f"Read by OCR, which can mistake letters and drop words: {len(pages)} of {len(pictures)} pictures."
    )


class _Reader:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._boxes: list[str] = []
        """Text boxes wait for the end of the paragraph that they hang from."""

    def lines(self, parts: list[Any]) -> Iterator[str]:
        for part in parts:
            root = part.element if hasattr(part, "element") else parse_xml(part.blob)
            yield from filter(None, map(str.strip, self._text(root).split("\n")))

    def _text(self, element: Any) -> str:
        match name := QName(element).localname if isinstance(element.tag, str) else "":
            case "t" if not len(element):
                return (element.text or "").replace("\n", " ")
            case "pPr" | "rPr" | "sdtPr" | "rt" | "moveFrom":  # Tab stops, and what stands elsewhere too.
                return ""
            case "del":
                return self._leave_out(_DELETED, element)
            case "tr" if element.find("{*}trPr/{*}del") is not None:
                return self._leave_out(_DELETED, element)
            case "r" if hidden := [
                kind for flag, kind in _HIDING.items() if _is_on(element.find(f"{{*}}rPr/{{*}}{flag}"))
            ]:
                return self._leave_out(hidden[0], element)
            case "r" if _attribute(element.find("{*}rPr/{*}vertAlign"), "val") == "superscript":
                return raised(self._inner(element))
            case "AlternateContent" if len(
                element
            ):  # The same thing twice, for new programs and for old ones.
                worded = (each for each in element if each.find(".//{*}t") is not None)
                return self._text(next(worded, element[-1]))
            case "sym":
                return _SYMBOLS.get(_attribute(element, "char").upper(), "")
            case "checkBox":
                state = next(
                    (each for n in ("checked", "default") for each in element.iterfind(f"{{*}}{n}")), None
                )
                return "☒" if _is_on(state) else "☐"
            case "ddList":
                chosen = int(_attribute(element.find("{*}result"), "val") or 0)
                return "".join(
                    _attribute(each, "val") for each in element.findall("{*}listEntry")[chosen:][:1]
                )
            case "textpath":  # WordArt, as in a watermark.
                self._boxes.append(element.get("string", "") + "\n")
                return ""
            case "txbxContent":
                outer, self._boxes = self._boxes, []
                self._boxes = [*outer, self._inner(element)]
                return ""
            case "p":
                text = self._inner(element)
                if element.find("{*}pPr/{*}rPr/{*}del") is not None:  # Its end was deleted.
                    return text
                boxes, self._boxes = self._boxes, []
                return "".join([text, "\n", *boxes])
            case "tc":
                return " ".join(self._inner(element).split()) + CELL
            case "tr":
                return self._inner(element).strip(CELL) + "\n"
            case "num":
                return f"{self._inner(element)}/"  # Of a fraction.
        return _CHARACTERS.get(name) or self._inner(element)

    def _inner(self, element: Any) -> str:
        return "".join(map(self._text, element))

    def _leave_out(self, kind: str, element: Any) -> str:
        self._findings.leave_out(
            kind, "".join(each.text or "" for each in element.iter("{*}t", "{*}delText"))
        )
        return ""


def _attribute(element: Any, name: str) -> str:
    return "" if element is None else element.get(QName(QName(element).namespace, name), "")


def _is_on(flag: Any) -> bool:
    return flag is not None and _attribute(flag, "val") not in ("0", "false", "off")
