"""Turns a post's text into plain prose, remembering where each character came from."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from engine.graph.words import lexicon
from engine.links import link_pattern
from engine.records import Span

MAX_CHARACTERS = 1500
_PIECES = re.compile(
    rf"(?P<skip>{link_pattern(bare=True, cut_off=True)}|\bhtt?p?…|\b[RM]T\b\s*[\"“]?(?:@\w+:?)?|\\n)"
    r"|(?P<escape>&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});)"
    r"|(?P<tag>#[^\W\u3400-\u9fff]+)|(?P<handle>(?<!\w)@[A-Za-z0-9_]+)|(?P<shout>\b[A-Z]{2,}\b)|(?P<other>.)",
    re.DOTALL,
)
_CAMEL = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+|\d+")
_LONGEST_WORD = 18


@dataclass(frozen=True)
class Prose:
    text: str
    origins: tuple[tuple[int, int], ...]
    """For each character, the stretch of the user's text that it stands for."""
    tags: tuple[Span, ...]
    """The hashtags, in the user's text."""
    handles: tuple[Span, ...]

    def origin(self, start: int, end: int) -> Span:
        return Span(start=self.origins[start][0], end=self.origins[end - 1][1])

    def tag_at(self, position: int) -> Span | None:
        return next((tag for tag in self.tags if tag.start <= self.origins[position][0] < tag.end), None)


def to_prose(text: str) -> Prose:
    """Rewrites a post as prose: without links or handles, with hashtags in words and capitals calmed."""
    characters: list[str] = []
    origins: list[tuple[int, int]] = []
    marked: dict[str, list[Span]] = {"tag": [], "handle": []}

    def put(piece: str, start: int, end: int) -> None:
        characters.extend(piece)
        aligned = len(piece) == end - start
        origins.extend((start + at, start + at + 1) if aligned else (start, end) for at in range(len(piece)))

    for match in _PIECES.finditer(text):
        kind, piece, (start, end) = match.lastgroup, match.group(), match.span()
        if (start >= MAX_CHARACTERS and not piece.isalnum()) or start >= 2 * MAX_CHARACTERS:
            break
        if kind == "tag":
            if marked["tag"] and not text[marked["tag"][-1].end : start].strip():
                put(",", start, start)
            for at, word in _tag_words(piece[:100]):
                put(" ", start, start)
                put(word, start + at, start + at + len(word))
        elif kind in ("skip", "handle"):
            put(" - ", start, end)
        else:
            put(
                html.unescape(piece) if kind == "escape" else _calm(piece) if kind == "shout" else piece,
                start,
                end,
            )
        if kind in marked:
            marked[kind].append(Span(start=start, end=end))
    kept = [
        at for at, character in enumerate(characters) if character != " " or characters[at - 1 : at] != [" "]
    ]
    prose = "".join(characters[at] for at in kept)
    return Prose(prose, tuple(origins[at] for at in kept), tuple(marked["tag"]), tuple(marked["handle"]))


def _calm(shout: str) -> str:
    """Takes a word out of capitals.

    Words in capitals look like acronyms to the name tagger. Short unknown ones probably are.
    """
    word = lexicon().get(shout.lower())
    if word and (word.ordinary or word.zipf > 5.5) and shout not in ("US", "WHO", "LA", "IS"):
        return shout.lower()
    return shout.capitalize() if len(shout) > 4 else shout


def _tag_words(tag: str) -> Iterator[tuple[int, str]]:
    for match in _CAMEL.finditer(tag):
        chunk, at = match.group(), match.start()
        if chunk.isascii() and (chunk.islower() or (chunk.isupper() and len(chunk) > 4)):
            for part in _split(chunk.lower())[1]:
                word = lexicon().get(part)
                plain = word and (word.ordinary or word.zipf > 5.5)
                yield at, part if plain else part.capitalize() if len(part) > 3 else part.upper()
                at += len(part)
        else:
            yield at, chunk


@lru_cache(4096)
def _split(letters: str) -> tuple[float, tuple[str, ...]]:
    """The likeliest words that spell these letters, after how unlikely they are."""
    if not letters:
        return 0.0, ()
    options = []
    for size in range(1, min(len(letters), _LONGEST_WORD) + 1):
        word, (surprise, rest) = lexicon().get(letters[:size]), _split(letters[size:])
        known = word and word.zipf > {1: 6.5, 2: 5.5, 3: 3.8}.get(size, 0)
        options.append(
            (surprise + (9 - word.zipf if word and known else 4 + 0.9 * size), (letters[:size], *rest))
        )
    return min(options)
