"""Which of the rumor models a text is for."""

import regex

from engine.khicl.settings import Language
from engine.khicl.text import clean_text

_TAG = regex.compile(r"[#@][\w--\p{Han}]+", regex.VERSION1)
HAN = regex.compile(r"\p{Han}")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}\p{Hangul}]")
WORD = regex.compile(r"[\p{L}\p{M}--\p{Han}]+(?:['’]\p{L}+)?", regex.VERSION1)


def prose_of(text: str) -> str:
    """The text without links, hashtags and mentions, which are alike in every language."""
    return _TAG.sub(" ", clean_text(text).text)


def language_of(text: str) -> Language:
    """The language of the model to ask: Chinese if that is most of the text, else English."""
    prose = prose_of(text)
    han = len(HAN.findall(prose))
    return "zh" if han > len(WORD.findall(prose)) and len(_KANA.findall(prose)) < 0.2 * han else "en"
