"""Puts the lines of printed pages back together into paragraphs.

In doubt two lines are joined, since a sentence that is cut can lose its "no evidence that", and a heading
that runs on loses nothing.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

import regex

CELL = " | "
"""Stands between the cells of a table's row."""

_END = regex.compile(r"""\p{Sentence_Terminal}["'”’»)\]\p{N}]{0,4}$""")
_SHORTENED = regex.compile(r"(?<!\w)(?:\p{L}|\p{Lu}\p{Ll}{1,3})\.$")
_ITEM = re.compile(r"\s*(?:[•◦▪■●‣\uf0a7\uf0b7]|[-*#>|]+\s|\(?\d{1,2}[.)]\s)")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\u3000-\u303f\uff00-\uffef]")
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page\s*)?\d{1,3}(?:\s*(?:/|of)\s*\d{1,3})?\W*")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MARGIN_LINES = 2


class Line(NamedTuple):
    text: str
    down: float
    """How far down the page it is."""
    size: float
    """That of its letters, in the same unit. OCR cannot tell it, and gives 0."""
    bold: bool = False


def ends_sentence(line: str) -> bool:
    """Not at what may be a shortened word, as in "Dr." or "U.S."."""
    end = line[-12:]
    return bool(_END.search(end)) and not _SHORTENED.search(end) and not re.search(r"\d[.,]\d+$", end)


def raised(text: str) -> str:
    """With its digits as superscripts, so that a note's number or an exponent does not join a figure."""
    return text.translate(_RAISED)


def starts_item(line: str) -> bool:
    return bool(_ITEM.match(line))


def joined(lines: Sequence[str]) -> str:
    parts = []
    for line, following in pairwise([*map(str.strip, lines), ""]):
        broken = regex.search(r"(\p{L}+)[-\u2010]$", line[-40:])
        if (
            not following
            or line.endswith("\xad")
            or (_UNSPACED.match(line[-1]) and _UNSPACED.match(following))
        ):
            parts.append(line)
        elif broken:
            parts.append(line if _is_compound(broken[1], following) else line[:-1])
        else:
            parts.append(f"{line} ")
    return "".join(parts)


def _is_compound(start: str, following: str) -> bool:
    """Whether a hyphen at a line's end belongs to the word, as in "non-toxic" and not in "oper-ating"."""
    from wordfreq import zipf_frequency

    if not (end := regex.match(r"\p{L}+", following)) or (following[0].isupper() and not end[0].isupper()):
        return True
    first, second, whole = (zipf_frequency(word, "en") for word in (start, end[0], start + end[0]))
    return whole < 2.5 and min(first, second) > 3.5 and min(len(start), len(end[0])) > 2


def paragraphs(pages: Sequence[Sequence[Line]]) -> tuple[list[str], list[str]]:
    """Also returns the page numbers and the repeats of running heads, which are left out.

    Running heads and footnotes follow the text, so that they interrupt no sentence that crosses a page.
    """
    sizes = Counter[float]()
    for line in (line for page in pages for line in page):
        sizes[line.size] += len(line.text)
    usual = max(sizes, key=sizes.__getitem__, default=0)
    repeats = Counter(key for page in pages for key in {_key(line) for line in _margins(page)})
    body: list[Line] = []
    footnotes: list[Line] = []
    heads: dict[str, str] = {}
    dropped = []
    for page in pages:
        margins, kept = _margins(page), []
        for line in page:
            running = line in margins and repeats[_key(line)] >= max(2, len(pages) / 3)
            if (line in margins and len(pages) > 1 and _PAGE_NUMBER.fullmatch(line.text)) or (
                running and _key(line) in heads
            ):
                dropped.append(line.text)
            elif running and body:
                heads[_key(line)] = line.text
            else:
                kept.append(line)
                heads |= {_key(line): ""} if running else {}
        end = len(kept)
        while page is not pages[-1] and end and 0 < kept[end - 1].size < 0.9 * usual:
            end -= 1
        body += kept[: end or None]
        footnotes += kept[end:] if end else ()
    return [*_grouped(body), *_grouped(footnotes), *filter(None, heads.values())], dropped


def _margins(page: Sequence[Line]) -> list[Line]:
    """The lines at the top and the bottom that stand apart from the rest."""
    ordered = sorted(page, key=lambda line: line.down)
    pitch, found = _pitch(ordered), []
    for edge in (ordered, ordered[::-1]):
        for count, (line, inner) in enumerate(pairwise(edge[: _MARGIN_LINES + 1]), 1):
            if abs(inner.down - line.down) > (min(1.5 * pitch, 3 * line.size) or 1.5 * pitch):
                found += edge[:count]
                break
    return found


def _key(line: Line) -> str:
    """The same on every page, although the page's number may be in it."""
    return re.sub(r"(?i)^\d{1,3}\b|\b\d{1,3}(?:\s*(?:/|of)\s*\d+)?$", "", line.text)


def _pitch(lines: Sequence[Line]) -> float:
    """The usual distance between two lines of a paragraph."""
    steps = sorted(step for one, other in pairwise(lines) if (step := other.down - one.down) > one.size / 2)
    return median_low(steps[: len(steps) // 2 + 1] or [0])


def _grouped(lines: Sequence[Line]) -> Iterator[str]:
    pitch, start = _pitch(lines), 0
    for place, (line, following) in enumerate(pairwise(lines), 1):
        if _parts(line, following, pitch):
            yield joined([each.text for each in lines[start:place]])
            start = place
    if lines:
        yield joined([each.text for each in lines[start:]])


def _parts(line: Line, following: Line, pitch: float) -> bool:
    """Whether a paragraph ends between two lines."""
    if CELL in line.text or CELL in following.text:
        return True
    if following.text[0].islower():
        return False
    step = following.down - line.down
    apart = step > 1.4 * pitch or step > 3 * line.size > 0
    ended = ends_sentence(line.text) or line.text.endswith(":")
    if starts_item(following.text) and (ended or starts_item(line.text) or not following.text[0].isdigit()):
        return True
    styled = line.bold != following.bold or abs(line.size - following.size) > 0.12 * line.size
    # Upward it goes on in another column or page.
    return apart or styled or (step < 0 and ends_sentence(line.text))
