"""The fact-checks that a saved web page declares, as JSON-LD or as microdata."""

import json
from collections.abc import Iterator
from contextlib import suppress

from lxml.html import HtmlElement

from desk.intake.claim_reviews import checks_in
from engine.retrieval.records import FactCheck


def page_checks(page: HtmlElement) -> tuple[list[FactCheck], str, str]:
    """The checks, and the page's title and address. Those two fill in what a check lacks."""
    title = page.xpath("normalize-space(//title)")
    url = page.xpath("string((//link[@rel='canonical']/@href | //meta[@property='og:url']/@content)[1])")
    site = page.xpath("string(//meta[@property='og:site_name']/@content)")
    declared = [*_json_ld(page), *map(_microdata, page.xpath("//*[contains(@itemtype, 'ClaimReview')]"))]
    checks = [
        check.model_copy(
            update={
                "title": check.title or title,
                "url": check.url or url,
                "publisher": check.publisher or site,
            }
        )
        for check in checks_in(declared)
    ]
    return checks, title, url


def _json_ld(page: HtmlElement) -> Iterator[object]:
    for script in page.xpath("//script[contains(@type, 'ld+json')]/text()"):
        with suppress(ValueError, RecursionError):  # A page's other blocks may be sound.
            yield json.loads(script, strict=False)


def _microdata(scope: HtmlElement) -> dict[str, list[object]]:
    """An item's properties in the shape of JSON-LD."""
    found: dict[str, list[object]] = {}
    for element in scope.xpath(".//*[@itemprop]"):
        if element.xpath("ancestor::*[@itemscope][1]") == [scope]:
            stated = next(filter(None, map(element.get, ("content", "href", "datetime"))), None)
            value = _microdata(element) if "itemscope" in element.attrib else stated or element.text_content()
            found.setdefault(element.get("itemprop"), []).append(value)
    return found
