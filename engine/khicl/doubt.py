"""The texts that a model cannot judge."""

from functools import cache
from itertools import pairwise

import py3langid.langid
import regex
import wordfreq

from engine.khicl.language import HAN, WORD, language_of, prose_of
from engine.khicl.settings import Language

LANGUAGES: dict[Language, str] = {"en": "English", "zh": "Chinese"}


def unreadable_because(text: str, language: Language) -> str | None:
    prose = prose_of(text)
    foreign = f"The text does not seem to be {LANGUAGES[language]}, so the {LANGUAGES[language]} model cannot judge it."
    gibberish = "Most of the text is not made of known words."
    if language_of(text) != language:
        return foreign
    if language == "zh":
        characters = HAN.findall(prose)
        words = sum(first + second in _chinese_words() for first, second in pairwise(characters))
        return gibberish if len(characters) >= 10 and words < 0.1 * len(characters) else None
    words_found = WORD.findall(prose)
    if not words_found:
        return "There are no words to judge, apart from tags and links."
    if len(regex.findall(r"\p{Latin}", prose)) < 0.6 * len(regex.findall(r"\p{L}", prose)):
        return foreign
    rare = sum(wordfreq.zipf_frequency(word, "en") < 2.5 for word in words_found) / len(words_found)
    uncommon = sum(wordfreq.zipf_frequency(word, "en") < 4 for word in words_found) / len(words_found)
    guess, confidence = _identifier().classify(prose.lower())
    # On a few words the identifier is often wrong, so the vocabulary has to bear it out.
    if guess in wordfreq.available_languages() and guess != "en" and confidence > 0.5 and uncommon > 0.3:
        if _commonness(words_found, guess) > _commonness(words_found, "en") + 0.5:
            return foreign
    if rare > 0.5 or (
        len(words_found) >= 5 and len({word.lower() for word in words_found}) <= len(words_found) / 5
    ):
        return gibberish
    return None


def _commonness(words: list[str], language: str) -> float:
    frequencies = wordfreq.get_frequency_dict(language, "small")
    return sum(wordfreq.freq_to_zipf(frequencies.get(word.lower(), 1e-7)) for word in words) / len(words)


@cache
def _identifier() -> py3langid.langid.LanguageIdentifier:
    return py3langid.langid.LanguageIdentifier.from_model_file(py3langid.langid.MODEL_FILE, norm_probs=True)


def _chinese_words() -> dict[str, float]:
    return wordfreq.get_frequency_dict("zh", "small")
