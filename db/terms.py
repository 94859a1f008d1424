"""Cuts a text into the terms that a search compares. The databases' own rules differ, and are not used."""

import re
import unicodedata
from itertools import pairwise

import regex

LONGEST = 100

_ASCII_WORD = re.compile(rf"[a-z0-9]{{1,{LONGEST}}}")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_TERM = regex.compile(
    rf"(?V1)([[{_UNSPACED}]--\p{{P}}]+)|([[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]{{1,{LONGEST}}}|\p{{So}})"
)
# The accents of Latin, Greek and Cyrillic, the vowels of Hebrew and Arabic, and what is never drawn.
_IGNORED = regex.compile(r"(?V1)[[\p{Mn}&&[\u0300-\u06ff]]\u0640\u20e3\p{Variation_Selector}\p{Cf}]")
_PLAIN = str.maketrans(dict(zip("øłđıæœ", ["o", "l", "d", "i", "ae", "oe"], strict=True)))


def terms_of(text: str) -> list[str]:
    """Each once: words without case, accents or styling, and emoji.

    A script that leaves no spaces gives its characters, and each two that follow one another.
    """
    if text.isascii():
        return list(dict.fromkeys(_ASCII_WORD.findall(text.lower())))
    unstyled = unicodedata.normalize("NFKD", text.replace("™", " ")).casefold()
    found = []
    for run, word in _TERM.findall(
        unicodedata.normalize("NFC", _IGNORED.sub("", unstyled).translate(_PLAIN))
    ):
        found += [word] if word else [*run, *map("".join, pairwise(run))]
    return list(dict.fromkeys(found))
