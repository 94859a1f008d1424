"""The texts that a model cannot judge."""

import math
from collections import Counter
from functools import cache
from itertools import pairwise

import regex
import wordfreq

from engine.claims.language import UNKNOWN, identify_language
from engine.khicl.settings import Language
from engine.language import HAN, WORD, language_of, prose_of

LANGUAGES: dict[Language, str] = {"en": "English", "zh": "Chinese"}
TERM_LETTERS = 7
MASH_BITS = 5.0
"""Per letter. Nine in ten rare scientific words surprise less, and nineteen in twenty random strings more."""


def unreadable_because(text: str, language: Language) -> str | None:
    prose = prose_of(text)
    words = [word.lower() for word in WORD.findall(prose)]
    if language_of(text) != language or (language == "en" and words and _foreign(prose, words)):
        return f"The text does not seem to be {LANGUAGES[language]}, so this model cannot judge it."
    if language == "en" and not words:
        return "There are no words to judge, apart from tags and links."
    gibberish = _english_gibberish(words) if language == "en" else _chinese_gibberish(HAN.findall(prose))
    return f"The text does not read as known words of {LANGUAGES[language]}." if gibberish else None


def _foreign(prose: str, words: list[str]) -> bool:
    if len(regex.findall(r"\p{Latin}", prose)) < 0.6 * len(regex.findall(r"\p{L}", prose)):
        return True
    rare = sum(wordfreq.zipf_frequency(word, "en") < 4 for word in words)
    return rare >= 0.3 * len(words) and identify_language(prose) not in ("en", UNKNOWN)


def _english_gibberish(words: list[str]) -> bool:
    return sum(map(_mashed, words)) > len(words) / 2 or len(set(words)) <= len(words) / 5


def _chinese_gibberish(characters: list[str]) -> bool:
    known = wordfreq.get_frequency_dict("zh", "small")
    words = sum(first + second in known for first, second in pairwise(characters))
    return len(characters) >= 10 and words < 0.1 * len(characters)


def _mashed(word: str) -> bool:
    """Rare, and no technical term. The name of a drug or a disease is long, and spelled as words are."""
    if wordfreq.zipf_frequency(word, "en") >= 2.5:
        return False
    counts, triples = _spellings(), _triples(word)
    chances = [(counts[triple] + 0.1) / (counts[triple[:2]] + 2.7) for triple in triples]
    return len(word) < TERM_LETTERS or -sum(map(math.log2, chances)) > MASH_BITS * len(triples)


def _triples(word: str) -> list[str]:
    padded = f"  {word} "
    return [padded[at : at + 3] for at in range(len(padded) - 2)]


@cache
def _spellings() -> Counter[str]:
    """How often each three letters occur in the English vocabulary, and each two that begin them."""
    vocabulary = filter(str.isalpha, wordfreq.get_frequency_dict("en", "small"))
    return Counter(part for word in vocabulary for triple in _triples(word) for part in (triple, triple[:2]))
