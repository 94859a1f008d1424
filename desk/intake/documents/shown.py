"""The lines that a browser would show for a page, as far as its markup tells."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree
from lxml.html import HtmlElement, defs

from desk.intake.documents.lines import CELL, raised
from desk.intake.documents.records import Findings

INLINE = {*defs.font_style_tags, *defs.phrase_tags, "a", "bdi", "bdo", "data", "font", "img", "label"}
INLINE |= {"mark", "nobr", "picture", "q", "ruby", "span", "sub", "sup", "time", "wbr"}

_UNSEEN = {"head", "script", "style", "noscript", "select", "textarea", "rt", "rp", "desc", "defs"}
_HIDDEN = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
_VERDICT = re.compile(r"(?<![a-z])(?:rating|verdict|ruling|meter|fact-?check-?(?:box|result))|Rating|Verdict")


class Block(NamedTuple):
    element: HtmlElement
    text: str


def names_of(element: HtmlElement) -> str:
    return f"{element.get('class', '')} {element.get('id', '')}"


def is_verdict(element: HtmlElement) -> bool:
    return bool(_VERDICT.search(names_of(element)))


def drop_unseen(page: HtmlElement, findings: Findings) -> None:
    for element in list(page.iterdescendants()):
        if element.tag in _UNSEEN or (element.tag == "template" and "shadowrootmode" not in element.attrib):
            element.drop_tree()
    for element in page.xpath(".//sup/descendant-or-self::*"):
        element.text = raised(element.text or "")
    for element in list(page.iterdescendants()):
        struck = element.tag in ("del", "s", "strike")
        if (struck or _is_hidden(element)) and page in element.iterancestors():
            kind = "words that are struck through" if struck else "hidden text"
            findings.leave_out(kind, " ".join(block.text for block in blocks_of(element)))
            element.drop_tree()


def _is_hidden(element: HtmlElement) -> bool:
    """A script uncovers a whole page, and a rating that is folded away is one click from its reader."""
    if element.get("hidden") in (None, "until-found") and not _HIDDEN.search(element.get("style", "")):
        return False
    return not (element.tag == "body" or is_verdict(element) or element.xpath("descendant-or-self::h1"))


def blocks_of(root: HtmlElement) -> Iterator[Block]:
    """Each line, with the element that holds it."""
    holders, words, cells = [root], list[str](), 0

    def flush() -> Iterator[Block]:
        for line in "".join(words).split("\n") if holders[-1].tag == "pre" else ["".join(words)]:
            if text := " ".join(line.split()).strip(CELL):
                yield Block(holders[-1], text)
        words.clear()

    for event, element in etree.iterwalk(root, ("start", "end")):
        start = event == "start"
        if _is_cell(element):
            cells += 1 if start else -1
            words.append(" " if start else CELL)
        elif cells or element.tag in INLINE:
            words.append(" " if element.tag not in INLINE or is_verdict(element) else "")
        else:
            yield from flush()
            holders.append(element) if start else holders.pop()
        if start:
            words.append(_label(element) or element.text or "")
        elif element is not root:
            words.append(element.tail or "")
    yield from flush()


def _is_cell(element: HtmlElement) -> bool:
    """Old pages are laid out with tables, whose cells hold whole articles and are no data."""
    return element.tag in ("td", "th") and element.xpath("count(.//p | .//div | .//td | .//br | .//li)") < 2


def _label(element: HtmlElement) -> str:
    """What a picture stands for, as a rating's badge does."""
    drawn = element.get("role") == "img" and not element.text_content().strip()
    label = (element.get("alt") or element.get("aria-label") or "").strip()
    if not (drawn or element.tag in ("img", "svg")):
        return ""
    return f" [Picture: {label}] " if any(map(str.isalnum, label)) else label
