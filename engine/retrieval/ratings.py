"""Reads whether a publisher's rating says that a claim is false."""

from functools import cache

import regex

from engine.retrieval.cues import cue, folded

_CLAUSE_END = regex.compile(r"[.:;。।\n]")
_GAPS = regex.compile(r"[-_/,\s]+")


def says_false(rating: str) -> bool:
    """Whether the rating says false, fake, altered or misleading. In doubt, it does not.

    Of a rating in sentences only the first counts, since the others explain what is true.
    """
    text = _GAPS.sub(" ", _CLAUSE_END.split(folded(rating[:300]).strip())[0]).strip()
    if "?" in text or cue("hedges").search(text):
        return False
    rest, false = cue("false").subn("|", text)
    if not cue("negations").search(rest):
        return bool(false) and not cue("true").search(rest)
    return not false and bool(_denied_truth().search(rest))


@cache
def _denied_truth() -> regex.Pattern[str]:
    """As in "not true", "no es cierto" and, with the negation last, "doğru değil"."""
    negation, true = cue("negations").pattern, cue("true").pattern
    return regex.compile(rf"{negation} ?(?:es |e |ist |is )?{true}|{true}\w? {negation}(?: है)?$")
