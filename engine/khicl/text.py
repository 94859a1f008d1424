"""Cleans a post's text for the model, and keeps the way back to the characters that the user gave."""

import html
import re
import unicodedata
from dataclasses import dataclass

from engine.links import link_pattern

MAX_CHARACTERS = 4000
"""Far more than a backbone's tokens reach. It bounds the work on a very long text."""

_PIECE = re.compile(rf"(?P<gap>(?:{link_pattern()}|\s)+)|&#?\w{{1,8}};|.")


@dataclass(frozen=True)
class CleanText:
    text: str
    """Without links, with HTML entities decoded and single spaces."""
    origins: tuple[tuple[int, int], ...]
    """The span in the user's text of each character."""

    def origin(self, start: int, end: int) -> tuple[int, int]:
        return (self.origins[start][0], self.origins[end - 1][1]) if end > start else (0, 0)


def clean_text(text: str) -> CleanText:
    """Drops links, decodes HTML entities and evens out spaces and letter forms."""
    characters: list[str] = []
    origins: list[tuple[int, int]] = []
    for piece in _PIECE.finditer(text):
        if len(characters) >= MAX_CHARACTERS:
            break
        if piece["gap"] and piece.start() > 0 and piece.end() < len(text):
            plain = " "
        else:  # NFKC turns the mathematical letters that posts use for bold into plain ones.
            plain = "" if piece["gap"] else unicodedata.normalize("NFKC", html.unescape(piece[0]))
        characters += plain
        origins += [piece.span()] * len(plain)
    return CleanText("".join(characters), tuple(origins))
