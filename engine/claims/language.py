"""Tells which language a text is in."""

from functools import cache

import py3langid.langid
import regex
import wordfreq

UNKNOWN = "und"
CANDIDATES = 4
ENGLISH_LEAD = 0.5
"""In Zipf units. Every language borrows English words, and short posts in English use rare ones."""

_WORD = regex.compile(r"[\p{L}\p{M}]+(?:'\p{L}+)?")
_LATIN = regex.compile(r"\p{Latin}")
_UNLISTED = frozenset({"zh", "ja", "ko"})
"""Their words cannot be looked up without a segmenter."""
_DIALECTS = {"arz": "ar", "ary": "ar", "wuu": "zh", "yue": "zh"}
"""The identifier often takes the standard language for one of these."""


def identify_language(text: str) -> str:
    """The language's ISO 639 code, or `UNKNOWN`.

    On a few words the identifier is often wrong, so a language's vocabulary has to bear its guess out.
    """
    words = _WORD.findall(text.lower().replace("’", "'"))
    if not words:
        return UNKNOWN
    guesses = [_DIALECTS.get(code, code) for code, _ in _identifier().rank(" ".join(words))[:CANDIDATES]]
    letters = "".join(words)
    latin = len(_LATIN.findall(letters)) >= 0.6 * len(letters)
    if not latin and guesses[0] not in _listed():
        return guesses[0]
    commonness = {
        language: _commonness(words, language) + ENGLISH_LEAD * (language == "en")
        for language in [*(guess for guess in guesses if guess != "en"), *["en"] * latin]
        if language in _listed()
    }
    best = max(commonness, key=commonness.__getitem__, default=UNKNOWN)
    return best if best != UNKNOWN and _mostly_known(words, best) else UNKNOWN


def _commonness(words: list[str], language: str) -> float:
    frequencies = wordfreq.get_frequency_dict(language, "small")
    return sum(wordfreq.freq_to_zipf(frequencies.get(word, 1e-7)) for word in words) / len(words)


def _mostly_known(words: list[str], language: str) -> bool:
    return sum(wordfreq.zipf_frequency(word, language, "small") > 0 for word in words) >= 0.6 * len(words)


@cache
def _listed() -> frozenset[str]:
    return frozenset(wordfreq.available_languages("small")) - _UNLISTED


@cache
def _identifier() -> py3langid.langid.LanguageIdentifier:
    return py3langid.langid.LanguageIdentifier.from_model_file(py3langid.langid.MODEL_FILE)
