"""The texts that a model cannot judge."""

from functools import cache
from itertools import pairwise

import py3langid.langid
import regex
import wordfreq

from engine.khicl.settings import Language
from engine.language import HAN, WORD, language_of, prose_of

LANGUAGES: dict[Language, str] = {"en": "English", "zh": "Chinese"}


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
    if _share_rarer_than(4, words) < 0.3:
        return False
    # On a few words the identifier is often wrong, so the vocabulary has to bear it out.
    guess, _ = _identifier().classify(prose.lower())
    if guess not in wordfreq.available_languages("small"):
        return False
    return _commonness(words, guess) > _commonness(words, "en") + 0.5


def _english_gibberish(words: list[str]) -> bool:
    return _share_rarer_than(2.5, words) > 0.5 or len(set(words)) <= len(words) / 5


def _chinese_gibberish(characters: list[str]) -> bool:
    known = wordfreq.get_frequency_dict("zh", "small")
    words = sum(first + second in known for first, second in pairwise(characters))
    return len(characters) >= 10 and words < 0.1 * len(characters)


def _share_rarer_than(zipf: float, words: list[str]) -> float:
    return sum(wordfreq.zipf_frequency(word, "en") < zipf for word in words) / len(words)


def _commonness(words: list[str], language: str) -> float:
    frequencies = wordfreq.get_frequency_dict(language, "small")
    return sum(wordfreq.freq_to_zipf(frequencies.get(word, 1e-7)) for word in words) / len(words)


@cache
def _identifier() -> py3langid.langid.LanguageIdentifier:
    return py3langid.langid.LanguageIdentifier.from_model_file(py3langid.langid.MODEL_FILE, norm_probs=True)
