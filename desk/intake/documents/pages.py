"""Saved web pages. trafilatura finds the article, and then all that a reader sees within it is read.

Its own text would lack the boxes, captions and embedded posts, in which a fact-check keeps its verdict.
"""

import email
import email.policy
import re
import warnings
from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from desk.intake.documents.article import reasons_to_omit
from desk.intake.documents.markup import page_checks
from desk.intake.documents.plain import decoded
from desk.intake.documents.records import DocumentError, Findings, check_length
from desk.intake.documents.shown import Block, blocks_of, drop_unseen

# It warns that a library for proxies is missing, and nothing is fetched here.
with warnings.catch_warnings(action="ignore"):
    import trafilatura

_STRETCH = 20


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
    checks, findings.title, findings.url = page_checks(page)
    findings.checks = [check for check in checks if check.claim]
    for claim, rating in dict.fromkeys((each.claim.rstrip(". "), each.rating) for each in checks):
        if rating:
            findings.add(f"The claim that {claim or 'this page checks'} is rated {rating.rstrip('. ')}.")
    drop_unseen(page, findings)
    article = trafilatura.extract(deepcopy(page), include_comments=False, fast=True) or ""
    _open_frames(page, frames)
    blocks = list(blocks_of(page))
    reasons = reasons_to_omit(page, _prose(blocks, article))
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
        page = document_fromstring(html.encode(), parser)
    except etree.ParserError:  # It is empty.
        return None
    if any("depth" in error.message for error in parser.error_log):  # The parser has dropped the rest.
        raise DocumentError("is nested too deeply to be read whole. Paste its text instead.")
    return page


def _prose(blocks: Sequence[Block], article: str) -> list[HtmlElement]:
    """The elements of the article's paragraphs, without the short lines that may stand elsewhere too.

    They are matched by stretches of letters, since trafilatura breaks lines in other places.
    """
    check_length(len(known := _squeezed(article)))
    stretches = {hash(known[at : at + _STRETCH]) for at in range(len(known))}
    found = []
    for block in blocks:
        letters = _squeezed(block.text)
        own = [letters[at : at + _STRETCH] for at in range(0, len(letters) - _STRETCH + 1, _STRETCH)]
        if 2 * sum(hash(each) in stretches for each in own) > len(own):
            found.append(block)
    if 2 * sum(len(block.text) for block in found) < len(known):
        return []
    return [block.element for block in [block for block in found if len(block.text) > 80] or found]


def _open_frames(page: HtmlElement, frames: Mapping[str, str]) -> None:
    unopened = dict(list(frames.items())[1:])
    for frame in list(page.iter("iframe")):
        frame.text, frame[:] = None, []
        if (inner := _parsed(frame.get("srcdoc") or unopened.pop(frame.get("src", ""), ""))) is not None:
            drop_unseen(inner, Findings(False, None))
            frame.extend(inner.iterfind("body"))


def _squeezed(text: str) -> str:
    return re.sub(r"\W+", "", text)
