"""The posts that may not be cleared, however low they score."""

from collections.abc import Mapping

from engine.claims.language import UNKNOWN
from engine.priority.records import Evidence


def not_cleared_because(evidence: Evidence, languages: Mapping[str, str]) -> str | None:
    """`languages` names, by code, those in which the detector was shown to find claims."""
    reading = evidence.reading
    if evidence.unread:
        return evidence.unread
    if reading.cut_short:
        return "The post is too long to have been read to its end."
    if reading.language is None:
        return "There are no words to judge, in the text or in a picture."
    if reading.language == UNKNOWN:
        return "The words do not read as a language that the model knows."
    known = ", ".join(sorted(languages.values())) or "none"
    if reading.language not in languages:
        return f"The model has not been shown to find claims in this language. It has in: {known}."
    if not all(language in languages for language in reading.other_languages):
        return f"Part of it is in a language where the model has not been shown to work. It has in: {known}."
    return None
