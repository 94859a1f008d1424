"""Earlier checks and passages, in plain words. They quote publishers: escape them where they are shown."""

from collections.abc import Iterable

from engine.retrieval.records import Difference, FactCheck, Match
from explain.post.wording import as_percent

SHOWN = 3

_DIFFERENCES: dict[Difference, str] = {
    "denial": "the post denies it",
    "number": "the post gives another number",
    "place": "the post names another place",
}
_STANCES = {
    "entailed": "Seems to support the claim",
    "not_entailed": "Seems neither to support nor to refute the claim",
    "refuted": "Seems to refute the claim",
}


def worth_showing(matches: Iterable[Match]) -> list[Match]:
    return [match for match in matches if match.same_claim or match.related][:SHOWN]


def nearness(match: Match) -> str:
    if not (match.same_claim or match.related):
        return "Probably another claim"
    differences = " and ".join(_DIFFERENCES[each] for each in match.differences)
    return ("The same claim" if match.same_claim else "Related") + (
        f", but {differences}" if differences else ""
    )


def credit(check: FactCheck) -> str:
    """Whose rating it is. It is never the desk's verdict on the post in hand."""
    date = check.date.partition("T")[0] if check.date[:4].isdigit() else check.date
    who = (check.publisher or "Its publisher") + (f" ({date})" if date else "")
    return f"{who} rated it “{check.rating}”" if check.rating else f"{who} checked it, and no rating is given"


def stance(label: str | None, probability: float | None) -> str:
    if label is None or probability is None:
        return "The model cannot judge this passage"
    return f"{_STANCES[label]} ({as_percent(probability)})"


def as_document(check: FactCheck) -> str:
    """A check as the text of a source."""
    return "\n".join(
        filter(None, [check.title, check.subtitle, f"The claim: {check.claim}", f"{credit(check)}."])
    )
