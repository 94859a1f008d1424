"""ClaimReview, the schema.org markup by which search engines find a published check."""

from collections import Counter
from collections.abc import Iterator
from typing import IO, Any

from desk.exports.json_lines import write_array
from desk.exports.records import Export, json_bytes
from desk.intake.columns import simplified
from desk.intake.folders import is_url
from desk.records import Item
from desk.states import Status
from desk.storage.settings import Settings

_LINK_COLUMNS = ("url", "post_url", "permalink", "link")


def write_claim_reviews(export: Export, out: IO[bytes]) -> None:
    """Only a person's rating says whether a claim is true. A label never does: a rumor may be."""
    counts: Counter[str] = Counter()

    def reviews() -> Iterator[dict[str, Any]]:
        for item in export.items:
            if review := claim_review(item, export.settings):
                counts.update(written=1, drafts=int("url" not in review))
                yield review
            else:
                counts["wordless" if _is_rated(item) else "unrated"] += 1

    write_array(reviews(), out, for_a_page)
    export.left_out(counts["unrated"], "items without a settled rating")
    export.left_out(counts["wordless"], "items with neither a text nor a worded claim")
    if counts["drafts"]:
        export.notes.append(f"Marked as drafts, for lack of a published article's URL: {counts['drafts']:,}.")
    if counts["written"] and not export.settings.organisation:
        export.notes.append("No author is named. Give the desk's organisation under Desk, Settings.")


def claim_review(item: Item, settings: Settings) -> dict[str, Any] | None:
    """None without a settled rating and a claim. It names no reviewer, and holds no note."""
    if not ((verdict := item.settled) and _is_rated(item) and item.claim.strip()):
        return None
    url = next((each.article_url for each in (verdict, *item.deciding) if each.article_url), None)
    link = post_link(item)
    author = _filled(
        {"@type": "Organization", "name": settings.organisation, "url": settings.organisation_url}
    )
    claim = {
        "@type": "Claim",
        # Whether a claimant is a person or a body is not recorded. Google takes either type.
        "author": item.claimant and {"@type": "Person", "name": item.claimant},
        "appearance": link and {"@type": "CreativeWork", "url": link},
    }
    cited = [
        *(source.url for source in item.kept_sources),
        *(link for each in item.deciding for link in each.sources),
    ]
    rating = {"@type": "Rating", "alternateName": verdict.rating, "ratingExplanation": verdict.explanation}
    return _filled(
        {
            "@context": "https://schema.org",
            "@type": "ClaimReview",
            "identifier": item.id,
            "url": url,
            "creativeWorkStatus": None if url else "Draft",
            "claimReviewed": item.claim,
            "reviewRating": _filled(rating),
            "author": settings.organisation and author,
            "dateCreated": verdict.at.date().isoformat(),
            "itemReviewed": _filled(claim),
            "citation": list(dict.fromkeys(filter(None, cited))),
        }
    )


def for_a_page(value: object) -> bytes:
    """JSON in which nothing can end a page's script element, or open a comment in it."""
    content = json_bytes(value)
    for character in "<>&":
        content = content.replace(character.encode(), f"\\u{ord(character):04x}".encode())
    return content


def post_link(item: Item) -> str | None:
    """Where the item appeared, if its file said so."""
    links = {simplified(name): value for name, value in item.columns.items()}
    return next(filter(is_url, (links.get(name, "") for name in _LINK_COLUMNS)), None)


def _is_rated(item: Item) -> bool:
    return item.status == Status.DONE and bool(item.settled and item.settled.rating)


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
