"""PDF files, through PDFium, which is what Chrome shows them with."""

import ctypes
import io
import math
import re
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import pairwise, product, starmap

import pypdfium2 as pdfium
import pypdfium2.raw as raw
import regex
from more_itertools import consecutive_groups

from desk.intake.documents.lines import CELL, Line, paragraphs, raised, starts_item
from desk.intake.documents.records import DocumentError, Findings, check_length
from desk.intake.documents.scans import MAX_SCANS, SCAN_PIXELS, read_scan

MAX_PAGES = 500

_ONE_AT_A_TIME = threading.Lock()
"""PDFium is not thread-safe."""
_HYPHEN = "\x02\ufffe"
"""PDFium writes one of these for a hyphen at the end of a line, and no line break."""
_LINE = re.compile(rf"[^\r\n{_HYPHEN}]+[{_HYPHEN}]?")
_WORD = re.compile(r"\S+")
_LEFTWARD = regex.compile(r"[\p{Bidi_Class=AL}\p{Bidi_Class=R}\p{M}]+")
_NO_LETTER = regex.compile(r"[\p{Co}\p{Cc}\ufffd]")


def read_pdf(content: bytes, findings: Findings) -> None:
    pages: list[list[Line]] = []
    noted: dict[str, list[int]] = {how: [] for how in ("scanned", "illegible", "unread", "illustrated")}
    remarks: list[str] = []
    length = 0
    with _ONE_AT_A_TIME, closing(_open(content)) as document:
        for number in range(1, len(document) + 1):
            with closing(_flattened(document, number - 1, findings, remarks)) as page:
                lines, covered = list(_lines(page)), _covered(page)
                if not _is_scan(page, lines, covered):
                    noted["illustrated"] += [number] if covered > 0.02 else []
                elif not findings.ocr or len(noted["scanned"]) >= MAX_SCANS:
                    noted["unread"].append(number)
                else:
                    read, illegible = read_scan(_rendered(page))
                    noted["illegible"] += [number] if illegible else []
                    if _letters(read) > _letters(lines):
                        lines = read
                        noted["scanned"].append(number)
                    else:
                        noted["illustrated"].append(number)
            pages.append(lines)
            check_length(length := length + sum(len(line.text) for line in lines))
    kept, dropped = paragraphs(pages)
    for paragraph in (*kept, *remarks):
        findings.add(paragraph)
    findings.leave_out("page numbers and repeats of running heads", "\n".join(dropped))
    limit = f"OCR reads the first {MAX_SCANS} only" if findings.ocr else "OCR will read them on import"
    notes = {
        "scanned": "Read by OCR, which can mistake letters and drop words: {}.",
        "illegible": "OCR could not read some lines, which were left out: {}.",
        "unread": f"Scans were left out, since {limit}: {{}}.",
        "illustrated": "Pictures were not read: {}.",
    }
    findings.notes += [notes[how].format(_page_list(numbers)) for how, numbers in noted.items() if numbers]


def _open(content: bytes) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise DocumentError("needs a password. Save a copy without one.") from error
        raise
    if len(document) > MAX_PAGES:
        document.close()
        raise DocumentError(f"has more than {MAX_PAGES} pages. Upload the pages that matter.")
    document.init_forms()
    return document


def _flattened(
    document: pdfium.PdfDocument, index: int, findings: Findings, remarks: list[str]
) -> pdfium.PdfPage:
    """With its stamps, typed remarks and filled fields drawn in. A remark with no drawing joins `remarks`."""
    page = document[index]
    if not (count := raw.FPDFPage_GetAnnotCount(page)):
        return page
    with closing(page):
        for place in range(count):
            annotation = raw.FPDFPage_GetAnnot(page, place)
            kind, words = raw.FPDFAnnot_GetSubtype(annotation), _contents(annotation)
            if kind == raw.FPDF_ANNOT_FREETEXT:
                remarks += [] if raw.FPDFAnnot_HasKey(annotation, b"AP") else [words]
            elif kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_WIDGET):
                findings.leave_out("comments in the margin", words)
            raw.FPDFPage_CloseAnnot(annotation)
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    return document[index]


def _contents(annotation: raw.FPDF_ANNOTATION) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, b"Contents", None, 0)
    raw.FPDFAnnot_GetStringValue(annotation, b"Contents", units := (raw.FPDF_WCHAR * (size // 2))(), size)
    return " ".join(bytes(units).decode("utf-16-le", "replace").split()).rstrip("\0")


def _lines(page: pdfium.PdfPage) -> Iterator[Line]:
    """In the order in which the file draws them, which keeps columns apart."""
    with closing(page.get_textpage()) as text:
        check_length(count := text.count_chars())
        # One at a time, since PDFium's whole text leaves some out, and so loses their places.
        letters = "".join(chr(min(raw.FPDFText_GetUnicode(text, at), 0x10FFFF)) for at in range(count))
        for found in _LINE.finditer(letters):
            if words := list(_WORD.finditer(letters, found.start(), found.end())):
                yield _line(text, words)


def _line(text: pdfium.PdfTextPage, words: Sequence[re.Match[str]]) -> Line:
    longest = max(words, key=lambda word: len(word[0])).start()
    raw.FPDFText_GetMatrix(text, longest, matrix := raw.FS_MATRIX())
    raw.FPDFText_GetCharOrigin(text, longest, x := ctypes.c_double(), y := ctypes.c_double())
    scale = math.hypot(matrix.c, matrix.d) or 1
    size = abs(raw.FPDFText_GetFontSize(text, longest)) * scale
    down = -(x.value * matrix.c + y.value * matrix.d) / scale  # Also on a page that lies on its side.

    parts = [_spelled(text, words[0])]
    for word, following in pairwise(words):
        bullet = len(parts) == 1 and starts_item(f"{word[0]} ")
        parts += [
            CELL if _gap(text, word, following) > 3.5 * size and not bullet else " ",
            _spelled(text, following),
        ]
    # Beyond Unicode's first plane PDFium gives each letter in two halves.
    whole = "".join(parts).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    bold = all(_is_bold(text, word.start()) for word in words)
    return Line(re.sub(f"[{_HYPHEN}]", "-", whole), down, round(size, 1), bold)


def _spelled(text: pdfium.PdfTextPage, word: re.Match[str]) -> str:
    """PDFium does not tell a raised digit, and gives some words of Arabic and Hebrew from left to right."""
    if word[0][-1].isdigit() and not _is_turned(text, word.start()):
        heights = [text.get_charbox(at, loose=True)[1::2] for at in range(*word.span())]
        (bottom, top), marked = heights[0], zip(word[0], heights, strict=True)
        return "".join(
            raised(sign) if bottom + (top - bottom) / 4 < low < top else sign for sign, (low, _) in marked
        )
    if not _LEFTWARD.fullmatch(word[0]):
        return word[0]
    first, last = (text.get_charbox(at, loose=True)[0] for at in (word.start(), word.end() - 1))
    return unicodedata.normalize("NFKC", word[0][::-1] if first < last else word[0])


def _is_turned(text: pdfium.PdfTextPage, at: int) -> bool:
    return abs(math.sin(raw.FPDFText_GetCharAngle(text, at))) > 0.02


def _gap(text: pdfium.PdfTextPage, *words: re.Match[str]) -> float:
    """Between the nearest ends of two words, whichever way their script runs."""
    ends = ([text.get_charbox(at, loose=True)[:2] for at in (word.start(), word.end() - 1)] for word in words)
    return min(starmap(math.dist, product(*ends)))


def _is_bold(text: pdfium.PdfTextPage, at: int) -> bool:
    raw.FPDFText_GetFontInfo(text, at, name := ctypes.create_string_buffer(128), len(name), None)
    return b"bold" in name.value.lower()


def _covered(page: pdfium.PdfPage) -> float:
    """The share of it that pictures take."""
    bounds = (picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return area / (math.prod(page.get_size()) or 1)


def _is_scan(page: pdfium.PdfPage, lines: Sequence[Line], covered: float) -> bool:
    """Also if its letters are shapes or have no known meaning, or a scanner has stamped a line on it."""
    letters = _letters(lines)
    if not letters:
        return raw.FPDFPage_CountObjects(page) > 0
    return letters < 0.7 * sum(len(line.text) for line in lines) or (covered > 0.4 and letters < 200)


def _letters(lines: Sequence[Line]) -> int:
    return sum(len(_NO_LETTER.sub("", line.text)) for line in lines)


def _rendered(page: pdfium.PdfPage) -> bytes:
    with closing(page.render(scale=SCAN_PIXELS / max(page.get_size()))) as bitmap:
        bitmap.to_pil().save(content := io.BytesIO(), "BMP")
    return content.getvalue()


def _page_list(numbers: Sequence[int]) -> str:
    runs = [list(run) for run in consecutive_groups(numbers)]
    spans = (f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"page{'s' * (len(numbers) > 1)} {', '.join(spans)}"
