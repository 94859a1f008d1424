"""Finds the numbers in a text, written in digits or as small English words."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

_SMALL = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_WORDS = {
    **{
        f"{tens}-{unit}": 10 * a + b
        for a, tens in enumerate(_TENS, 2)
        for b, unit in enumerate(_SMALL[:9], 1)
    },
    **{tens: 10 * a for a, tens in enumerate(_TENS, 2)},
    **{word: value for value, word in enumerate(_SMALL, 1) if value > 1},  # "One" is mostly a pronoun.
}
_SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6, "bn": 1e9, "billion": 1e9, "trillion": 1e12}
_NUMBER = regex.compile(
    rf"(?i)(?<![\w/:]|\d[.,])(\d{{1,3}}(?:,\d{{3}})+|\d{{1,20}}(?:[.,]\d+)?|{'|'.join(_WORDS)})"
    rf"(?: ?({'|'.join(_SCALES)}))?(?![\w/]|:\d)"
)
_THOUSANDS = regex.compile(r",(?=\d{3}(?!\d))")
_YEAR = regex.compile(r"(?:1[89]|20)\d\d")


class Number(NamedTuple):
    start: int
    end: int
    value: float
    may_be_year: bool


def numbers_in(text: str) -> Iterator[Number]:
    for found in _NUMBER.finditer(text):
        digits, scale = (each.casefold() for each in found.groups(""))
        value = _WORDS.get(digits) or float(_THOUSANDS.sub("", digits).replace(",", "."))
        yield Number(
            found.start(),
            found.end(),
            round(value * _SCALES.get(scale, 1), 3),
            bool(_YEAR.fullmatch(found[0])),
        )
