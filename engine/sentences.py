"""Splits a text into sentences, by the rules of its language."""

import re
from collections.abc import Iterator
from itertools import pairwise

import regex
import sentencex

from engine.records import Span

LONGEST = 450

# A line break before a small letter is a wrapped line. Any other ends a heading or an item of a list.
_LINE = regex.compile(r"(?:[^\n]|\n(?=[ \t]*\p{Ll}))+")
_PIECE = re.compile(rf"(?s)\S(?:.{{0,{LONGEST - 2}}}\S)?(?!\S)|\S{{1,{LONGEST}}}")
_OPENING = re.compile(r"""(?<!\S)["'“‘(\[]|[\ud800-\udfff]""")
"""And halves of surrogate pairs, which sentencex refuses."""
_CLOSING = re.compile(r"""(?<=[.!?])["”’')\]](?!\S)""")


def split_sentences(text: str, language: str = "en") -> list[Span]:
    """Each sentence, without the space around it. One longer than `LONGEST` is cut between words.

    `language` is an ISO 639 code. One that sentencex lacks gets a related language's rules, or English's.
    """
    return [
        Span(start=piece.start(), end=piece.end())
        for start, end in pairwise([0, *_ends(text, language), len(text)])
        for piece in _PIECE.finditer(text, start, end)
    ]


def _ends(text: str, language: str) -> Iterator[int]:
    """Where sentences end. Quotation marks are hidden, or a long quotation would stay one sentence."""
    for line in _LINE.finditer(_CLOSING.sub(".", _OPENING.sub(" ", text))):
        for sentence in sentencex.get_sentence_boundaries(language, line[0]):
            yield line.start() + sentence["start_index"] + len(sentence["text"].rstrip())
