"""Chooses the reader for a pair's languages, and says when neither can judge it."""

from typing import Literal, NamedTuple, TypeAlias

from engine.claims.language import UNKNOWN, identify_language
from engine.factify.text.search import clean_claim, split_text
from engine.khicl.doubt import unreadable_because

ReaderName: TypeAlias = Literal["english", "multilingual"]

SAMPLED = 12
"""Sentences, from all over a document."""
TAUGHT = frozenset(
    "ar bn de en es fa fr he hi id it ja ko mr nl pl ps pt ru sv sw ta tr uk ur vi zh bg el th".split()  # noqa: SIM905
)
"""The languages in which the multilingual backbone learned entailment, or was tested by its maker."""


class Route(NamedTuple):
    reader: ReaderName
    language: str | None
    """The claim's."""
    doubt: str | None


def route_of(claim: str, document: str) -> Route:
    sentences = split_text(document).sentences
    sample = " ".join(sentences[:: max(len(sentences) // SAMPLED, 1)])
    sides = {"Claim": _language(clean_claim(claim)), "Document": _language(sample)}
    doubts = (f"{side}: {why}" for side, (_, why) in sides.items() if why)
    foreign = any(language not in ("en", None) for language, _ in sides.values())
    return Route("multilingual" if foreign else "english", sides["Claim"][0], next(doubts, None))


def _language(text: str) -> tuple[str | None, str | None]:
    """The language, and why the text cannot be judged."""
    if not (reason := unreadable_because(text, "en")):
        return "en", None
    if (language := identify_language(text)) in ("en", UNKNOWN):
        return None, reason
    untaught = f"The text seems to be in a language ({language}) that this model cannot judge."
    return language, None if language in TAUGHT else untaught
