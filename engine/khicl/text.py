"""A post's text as the model reads it, and the way back to the characters that the user gave."""

import html
import re
import unicodedata
from dataclasses import dataclass

MAX_CHARACTERS = 4000
"""Far more than a backbone's tokens reach. It bounds the work on a very long text."""

_PIECE = re.compile(r"(?P<gap>(?:https?://\S+|\s)+)|&#?\w{1,8};|.")


@dataclass(frozen=True)
class Reading:
    text: str
    """Without links, with HTML entities decoded and single spaces."""
    origins: tuple[tuple[int, int], ...]
    """The span in the user's text of each character."""

    def origin(self, start: int, end: int) -> tuple[int, int]:
        return (self.origins[start][0], self.origins[end - 1][1]) if end > start else (0, 0)


def read(text: str) -> Reading:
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
    return Reading("".join(characters), tuple(origins))
