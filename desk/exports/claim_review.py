"""ClaimReview, the schema.org markup by which search engines find a published check."""

from collections import Counter
from collections.abc import Iterator
from typing import IO, Any

from desk.exports.json_lines import write_array
from desk.exports.records import Export, deciding_verdicts
from desk.intake.columns import simplified
from desk.intake.folders import is_url
from desk.records import Item, Verdict
from desk.states import Status

_LINK_COLUMNS = ("url", "post_url", "permalink", "link")


def write_claim_reviews(export: Export, out: IO[bytes]) -> None:
    """Only a person's rating says whether a claim is true. A label never does: a rumor may be."""
    counts: Counter[str] = Counter()

    def reviews() -> Iterator[dict[str, Any]]:
        for item in export.items:
            verdict = item.settled
            if item.status != Status.DONE or not verdict or not verdict.rating:
                counts["unrated"] += 1
            elif not item.text.strip():
                counts["wordless"] += 1
            else:
                review = _review(item, verdict)
                counts["drafts"] += "url" not in review
                yield review

    write_array(reviews(), out)
    export.left_out(counts["unrated"], "items without a settled rating")
    export.left_out(counts["wordless"], "items without a text to quote as the claim")
    if counts["drafts"]:
        export.notes.append(f"Marked as drafts, for lack of a published article's URL: {counts['drafts']:,}.")


def _review(item: Item, verdict: Verdict) -> dict[str, Any]:
    deciding = deciding_verdicts(item)
    url = next((each.article_url for each in (verdict, *deciding) if each.article_url), None)
    links = {simplified(name): value for name, value in item.columns.items()}
    link = next(filter(is_url, (links.get(name, "") for name in _LINK_COLUMNS)), None)
    review = {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "identifier": item.id,
        "url": url,
        "creativeWorkStatus": None if url else "Draft",
        "claimReviewed": item.text,
        "reviewRating": {"@type": "Rating", "alternateName": verdict.rating},
        "author": {"@type": "Person", "name": verdict.reviewer},
        "dateCreated": verdict.at.date().isoformat(),
        "itemReviewed": {"@type": "Claim"}
        | ({"appearance": {"@type": "CreativeWork", "url": link}} if link else {}),
        "citation": list(dict.fromkeys(source for each in deciding for source in each.sources)),
    }
    return {name: value for name, value in review.items() if value}
