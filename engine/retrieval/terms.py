"""Turns a text into the terms that are indexed and matched, in any script."""

import re
import unicodedata
from functools import lru_cache

import regex
from anyascii import anyascii
from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

_MARKS = regex.compile(r"\p{M}+|\p{Cf}+|ـ")
_IN_NUMBER = re.compile(r"[,.](?<=\d.)(?=\d{3}\b)")
_BEYOND_ENGLISH = re.compile(r"[^\x00-\x7f\u2010-\u2027]")
_DIGIT = regex.compile(r"[\d--0-9]", regex.VERSION1)
_SURROGATE = regex.compile(r"\p{Cs}")
UNSPACED = regex.compile(
    r"(?P<syllables>[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}]+)|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+"
)
"""Scripts in which spaces do not tell the words."""
_NOT_SOUNDED = regex.compile(r"[^a-z]|[aeiouyhw]")
_SOFT_C = regex.compile(r"c(?=[eiy])")
_DOUBLED = regex.compile(r"(.)\1+")
_ALIKE = str.maketrans("bfvcgjqxzdm", "pppkkkkkstn")


def new_analyzer() -> TextAnalyzer:
    """What the index makes of a `normalised` text: its words in lower case, with English endings removed."""
    words = TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.remove_long(80)).filter(Filter.lowercase())
    return words.filter(Filter.ascii_fold()).filter(Filter.stemmer("english")).build()


def normalised(text: str) -> str:
    """Without accents or thousands separators. Scripts that have no spaces become n-grams."""
    if _BEYOND_ENGLISH.search(text):
        bare = _MARKS.sub("", unicodedata.normalize("NFKD", _SURROGATE.sub(" ", text)))
        plain = _DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0], 0)), bare)
        text = UNSPACED.sub(_ngrams, unicodedata.normalize("NFC", plain))
    return _IN_NUMBER.sub("", text)


def terms_of(text: str) -> list[str]:
    return new_analyzer().analyze(normalised(text))


@lru_cache(maxsize=65_536)
def phonetic_key(word: str) -> str:
    """The word's consonants by class, as in Soundex. A name has much the same key in every alphabet."""
    consonants = _NOT_SOUNDED.sub("", _SOFT_C.sub("s", anyascii(word).lower()))
    return _DOUBLED.sub(r"\1", consonants.translate(_ALIKE))


def _ngrams(found: regex.Match[str]) -> str:
    run, size = found[0], 2 if found["syllables"] else 3
    return f" {' '.join(run[at : at + size] for at in range(max(len(run) - size + 1, 1)))} "
