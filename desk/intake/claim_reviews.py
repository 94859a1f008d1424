"""Fact-checks in ClaimReview markup and in replies of Google's Fact Check Tools.

Publishers leave out any field, give it as null, or repeat it in a list.
"""

import html
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urlsplit

from more_itertools import collapse

from desk.intake.values import as_text
from engine.retrieval.records import FactCheck

_HOLDERS = ("@graph", "dataFeedElement", "item", "itemListElement", "mainEntity", "review", "claims")


def checks_in(value: object) -> Iterator[FactCheck]:
    """Each review anywhere in a JSON value. One that names no claim comes with an empty one."""
    for each in _objects(value):
        if "claimReviewed" in each or any(
            str(kind).endswith("ClaimReview") for kind in _all(each.get("@type"))
        ):
            yield _from_markup(each)
        elif "claimReview" in each:
            yield from (_from_google(each, review) for review in _objects(each["claimReview"]))
        else:
            yield from checks_in([each.get(name) for name in _HOLDERS])


def _from_markup(review: object) -> FactCheck:
    url = _first(review, "url") or _first(review, "mainEntityOfPage.@id", "mainEntityOfPage")
    value, best = (_first(review, f"reviewRating.{name}") for name in ("ratingValue", "bestRating"))
    scaled = f"{value} of {best}" if value and best and not value.startswith("-") else ""
    return FactCheck(
        id=_first(review, "identifier"),
        claim=_first(review, "claimReviewed"),
        title=_first(review, "name", "headline"),
        subtitle=_first(review, "description", "reviewRating.ratingExplanation"),
        url=url,
        rating=_first(review, "reviewRating.alternateName", "reviewRating.name") or scaled,
        date=_first(review, "datePublished", "dateCreated", "dateModified"),
        publisher=_first(review, "publisher.name", "author.name", "author") or _host(url),
    )


def _from_google(claim: object, review: object) -> FactCheck:
    return FactCheck(
        claim=_first(claim, "text"),
        title=_first(review, "title"),
        url=_first(review, "url"),
        rating=_first(review, "textualRating"),
        date=_first(review, "reviewDate"),
        publisher=_first(review, "publisher.name", "publisher.site"),
    )


def _first(value: object, *paths: str) -> str:
    """The first text at any of the dotted paths."""
    for path in paths:
        found = [value]
        for name in path.split("."):
            found = [each.get(name) for each in _objects(found)]
        for each in _all(found):
            plain = each.get("@value") if isinstance(each, dict) else each
            if text := html.unescape(as_text(plain)).strip():
                return text
    return ""


def _all(value: object) -> Iterator[object]:
    return collapse([value], base_type=dict)


def _objects(value: object) -> Iterator[dict[str, object]]:
    return (each for each in _all(value) if isinstance(each, dict))


def _host(url: str) -> str:
    with suppress(ValueError):
        return (urlsplit(url).hostname or "").removeprefix("www.")
    return ""
