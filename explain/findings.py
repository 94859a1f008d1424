"""Earlier checks and passages, in plain words. They quote publishers: escape them where they are shown."""

from collections.abc import Iterable, Mapping

from engine.cases import Question, SubLabel
from engine.retrieval.records import Difference, FactCheck, Match
from explain.pair.wording import PICTURE_NAMES, TEXT_NAMES
from explain.post.wording import as_percent

SHOWN = 3

_DIFFERENCES: dict[Difference, str] = {
    "denial": "the post denies it",
    "number": "the post gives another number",
    "place": "the post names another place",
}
_SIDES: dict[Question, tuple[str, Mapping[SubLabel, str]]] = {
    "text_label": ("text", TEXT_NAMES),
    "image_label": ("picture", PICTURE_NAMES),
}


def label_words(question: Question, label: str) -> str:
    """Such as "rumor", "text supported" or "picture altered"."""
    if question not in _SIDES:
        return label
    return f"{_SIDES[question][0]} {label_name(question, label)}"


def label_name(question: Question, label: str) -> str:
    """Such as "rumor", "supported" or "altered"."""
    names = _SIDES[question][1] if question in _SIDES else {}
    return next((name for each, name in names.items() if each == label), label)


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
    """The model's reading of a passage."""
    if label is None or probability is None:
        return "The model is unsure of this passage"
    return f"The claim seems {label_name('text_label', label)} here ({as_percent(probability)})"


def as_document(check: FactCheck) -> str:
    """A check as the text of a source."""
    return "\n".join(
        filter(None, [check.title, check.subtitle, f"The claim: {check.claim}", f"{credit(check)}."])
    )
