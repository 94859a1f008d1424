"""What the index and the encoders are given of a post, a check or a passage."""

import regex

from engine.entities.prose import to_prose
from engine.links import link_pattern
from engine.retrieval.records import Query

LETTERING_CHARACTERS = 500
"""Of a picture's lettering, the encoders read so much. All its words are matched."""

_LINK = regex.compile(rf"(?={link_pattern(bare=True)})")
_AUTHORS_HANDLE = regex.compile(r" ?\(@\w+\)")
_AT = regex.compile(r"(?<!\w)@(?=\w)")


def plain_words(text: str) -> str:
    """A post as prose, without links. Hashtags and handles become words, since they name who and what."""
    tagged = _AT.sub("#", _AUTHORS_HANDLE.sub(",", _LINK.sub(" ", text[:10_000])))
    prose = to_prose(tagged).text.encode(errors="replace").decode()
    return " ".join(word for word in prose.split() if word not in "-–—")


def post_wording(query: Query) -> str:
    return one_line(plain_words(query.text), plain_words(query.lettering)[:LETTERING_CHARACTERS])


def one_line(*parts: str) -> str:
    return " ".join(" ".join(parts).split())
