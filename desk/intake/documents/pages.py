"""Saved web pages. trafilatura finds the article, and then all that a reader sees within it is read.

Its own text would lack the boxes, captions and embedded posts, in which a fact-check keeps its verdict.
"""

import email
import email.policy
import re
import warnings
from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, defs, document_fromstring

from desk.intake.documents.lines import CELL, raised
from desk.intake.documents.markup import page_checks
from desk.intake.documents.plain import decoded
from desk.intake.documents.records import Findings

with warnings.catch_warnings(
    action="ignore"
):  # It misses a library for proxies, and nothing is fetched here.
    import trafilatura

_UNSEEN = {
    "head",
    "script",
    "style",
    "noscript",
    "select",
    "textarea",
    "datalist",
    "rt",
    "rp",
    "desc",
    "defs",
}
_INLINE = {
    *defs.font_style_tags,
    *defs.phrase_tags,
    "a",
    "bdi",
    "bdo",
    "data",
    "font",
    "img",
    "label",
    "mark",
}
_INLINE |= {"nobr", "picture", "q", "ruby", "span", "sub", "sup", "time", "wbr"}
_HIDDEN = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
_VERDICT = re.compile(r"(?<![a-z])(?:rating|verdict|ruling|meter|fact-?check-?(?:box|result))|Rating|Verdict")
_FURNITURE = re.compile(
    r"(?i)(?<![a-z])(?:nav|navbar|navigation|menu|breadcrumbs?|share|sharing|newsletter|subscribe|related|"
    r"recommended|promo|ads?|advert|advertisement|cookies?|consent|sidebar)(?![a-z])"
)
_COMMENTS = re.compile(r"(?i)(?<![a-z])(?:comments|comment-?(?:list|body|content|form)|disqus)(?![a-z])")

_AROUND = "menus, links and the rest of the page around the article"


class _Block(NamedTuple):
    element: HtmlElement
    text: str


def read_page(content: bytes, findings: Findings) -> None:
    _read(decoded(content, findings, head=_head(content)), {}, findings)


def _head(html: bytes) -> bytes:
    """Where a page may name its encoding, unless that is UTF-16."""
    return b"" if b"\0" in html[:4096] else html[: html.rfind(b">", 0, 4096) + 1]


def read_archive(content: bytes, findings: Findings) -> None:
    """A page that was saved as one MHTML file, with its frames."""
    message: Any = email.message_from_bytes(content, policy=email.policy.default)
    pages: dict[str, str] = {}
    for part in message.walk():
        if part.get_content_type() == "text/html":
            html = part.get_payload(decode=True)
            text = decoded(html, findings, head=_head(html), declared=part.get_content_charset())
            pages[f"cid:{part.get('Content-ID', str(len(pages))).strip('<>')}"] = text
    _read(next(iter(pages.values()), ""), pages, findings)


def _read(html: str, frames: Mapping[str, str], findings: Findings) -> None:
    if (page := _parsed(html)) is None:
        return
    findings.checks, findings.title, findings.url = page_checks(page)
    for check in findings.checks:
        if check.rating:
            findings.add(f"The claim that {check.claim.rstrip('. ')} is rated {check.rating.rstrip('. ')}.")
    _drop_unseen(page, findings)
    prose = set(
        map(
            _squeezed,
            (trafilatura.extract(deepcopy(page), include_comments=False, fast=True) or "").split("\n"),
        )
    )
    _open_frames(page, frames)
    blocks = list(_blocks(page))
    core = [block for block in blocks if _squeezed(block.text) in prose]
    core = [block for block in core if len(block.text) > 80] or core
    article = _article(page, core)
    held = {each for block in core for each in (block.element, *block.element.iterancestors())}
    reasons = _reasons(page, article, held)
    for block in blocks:
        if reason := reasons[block.element]:
            findings.leave_out(reason, block.text)
        else:
            findings.add(block.text)
    if unsaved := sum(not reasons[frame] and not len(frame) for frame in page.iter("iframe")):
        findings.notes.append(
            f"Embedded videos or posts that the saved page does not hold were left out: {unsaved}."
        )


def _parsed(html: str) -> HtmlElement | None:
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        return document_fromstring(html.encode(), parser)
    except etree.ParserError:  # It is empty.
        return None


def _drop_unseen(page: HtmlElement, findings: Findings) -> None:
    for element in list(page.iterdescendants()):
        if element.tag in _UNSEEN or (element.tag == "template" and "shadowrootmode" not in element.attrib):
            element.drop_tree()
    for element in page.xpath(".//sup/descendant-or-self::*"):
        element.text = raised(element.text or "")
    for element in list(page.iterdescendants()):
        hidden = element.get("hidden") not in (None, "until-found") or _HIDDEN.search(
            element.get("style", "")
        )
        # A script uncovers a whole page, and a rating that is folded away is one click from its reader.
        if hidden and not (
            element.tag == "body" or _is_verdict(element) or element.xpath("descendant-or-self::h1")
        ):
            kind = "hidden text"
        elif element.tag in ("del", "s", "strike"):
            kind = "words that are struck through"
        else:
            continue
        if page in element.iterancestors():
            findings.leave_out(kind, " ".join(block.text for block in _blocks(element)))
            element.drop_tree()


def _open_frames(page: HtmlElement, frames: Mapping[str, str]) -> None:
    unopened = dict(list(frames.items())[1:])
    for frame in list(page.iter("iframe")):
        frame.text, frame[:] = None, []
        if (inner := _parsed(frame.get("srcdoc") or unopened.pop(frame.get("src", ""), ""))) is not None:
            _drop_unseen(inner, Findings(False, None))
            frame.extend(inner.iterfind("body"))


def _blocks(root: HtmlElement) -> Iterator[_Block]:
    """Each line that the page shows, with the element that holds it."""
    holders, words, cells = [root], list[str](), 0

    def flush() -> Iterator[_Block]:
        preformatted = holders[-1].tag == "pre"
        for line in "".join(words).split("\n") if preformatted else ["".join(words)]:
            if text := " ".join(line.split()).strip(CELL):
                yield _Block(holders[-1], text)
        words.clear()

    for event, element in etree.iterwalk(root, ("start", "end")):
        # Old pages are laid out with tables, whose cells are no data.
        cell = element.tag in ("td", "th") and len(element.xpath("p | div | table | br | h1 | h2 | h3")) < 2
        cells += cell if event == "start" else -cell
        if cell or element.tag in _INLINE or cells:
            words.append(
                CELL
                if cell and event == "end"
                else " " * (element.tag not in _INLINE or _is_verdict(element))
            )
        else:
            yield from flush()
            holders.append(element) if event == "start" else holders.pop()
        if event == "start":
            words.append(_label(element) or element.text or "")
        elif element is not root:
            words.append(element.tail or "")
    yield from flush()


def _label(element: HtmlElement) -> str:
    """What a picture stands for, as a rating's badge does."""
    picture = element.tag in ("img", "svg") or (
        element.get("role") == "img" and not element.text_content().strip()
    )
    if not picture or not (label := (element.get("alt") or element.get("aria-label") or "").strip()):
        return ""
    return f" [Picture: {label}] " if any(map(str.isalnum, label)) else label


def _article(page: HtmlElement, core: list[_Block]) -> HtmlElement:
    """The <main> or <article> with the prose, or else the smallest element with that and its heading."""
    if not core:
        return page
    around = _around(core[0].element, core[-1].element)
    if marked := [each for each in around if each.tag in ("main", "article") or each.get("role") == "main"]:
        return marked[-1]
    heading = core[0].element.xpath("preceding::h1[1]")
    return next(each for each in _around(around[0], *heading) if each.tag != "p")


def _around(first: HtmlElement, *others: HtmlElement) -> list[HtmlElement]:
    """The elements that hold them all, smallest first."""
    lines = [{other, *other.iterancestors()} for other in others]
    return [each for each in (first, *first.iterancestors()) if all(each in line for line in lines)]


def _reasons(page: HtmlElement, article: HtmlElement, held: set[HtmlElement]) -> dict[HtmlElement, str]:
    """For each element, why it is left out, or nothing. Those that are `held` have a part of the article."""
    reasons = {page: "" if page is article else _AROUND}
    barred, quoted = set(), set()
    for element in page.iterdescendants():
        parent = element.getparent()
        reason = "" if element is article else reasons[parent]
        if parent in barred:
            barred.add(element)
        elif not reason and (parent in quoted or element.tag in ("blockquote", "figure", "iframe")):
            quoted.add(element)
        elif element is not article and (furniture := _furniture(element, element in held)):
            reason = furniture
            barred.add(element)
        elif element not in held and (_is_verdict(element) or element.tag == "h1"):
            reason = ""
        reasons[element] = reason
    return reasons


def _furniture(element: HtmlElement, held: bool) -> str:
    if element.tag in ("nav", "button", "dialog") or element.get("role") in (
        "navigation",
        "banner",
        "contentinfo",
        "dialog",
    ):
        return "" if held and element.tag != "nav" else _AROUND
    if held or element.tag in _INLINE:
        return ""
    names = f"{element.get('class', '')} {element.get('id', '')}"
    if _COMMENTS.search(names):
        return "readers' comments"
    if _is_verdict(element):
        return ""
    if _FURNITURE.search(names) and not element.xpath(".//blockquote[not(ancestor::a)]"):
        return (
            "" if any(map(_is_verdict, element.iterdescendants())) and not element.xpath(".//a") else _AROUND
        )
    if element.tag == "footer" and not element.xpath("ancestor::article"):
        return _AROUND
    if element.tag == "article" and not element.xpath("ancestor::article"):  # Another story.
        return _AROUND
    if element.tag in ("ul", "ol", "aside") and len(links := element.xpath(".//a")) > 1:
        linked = sum(len(_squeezed(link.text_content())) for link in links)
        return _AROUND if linked > 0.8 * len(_squeezed(element.text_content())) else ""
    return ""


def _is_verdict(element: HtmlElement) -> bool:
    return bool(_VERDICT.search(f"{element.get('class', '')} {element.get('id', '')}"))


def _squeezed(text: str) -> str:
    return re.sub(r"\W+", "", text)
