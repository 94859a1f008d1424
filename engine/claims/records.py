"""What the claim detector says of a post."""

from typing import TypeAlias

from pydantic import Field

from engine.records import Box, Record, Span


class TextClaim(Span):
    """A sentence of the text that could be checked."""

    probability: float
    """That it is worth checking."""


class LetteringClaim(Record):
    """A sentence in a picture that could be checked."""

    box: Box
    """Around the lines that hold it."""
    text: str
    probability: float
    picture: int = 0
    """Which of the post's pictures it is in, counting from 0."""


Claim: TypeAlias = TextClaim | LetteringClaim


class ClaimReading(Record):
    model: str
    claims: tuple[Claim, ...] = ()
    """Those of the text in order, then those of the lettering."""
    language: str | None = None
    """The code of the post's main language: "und" if it is no known one, None if there are no words."""
    other_languages: tuple[str, ...] = ()
    """Those of single sentences, where they differ from it."""
    sentences: int = 0
    """How many were read."""
    cut_short: bool = False
    logits: tuple[float, ...] = ()
    """The post's logit for each of `HEADS`. Empty if there are no words."""
    vector: bytes = Field(default=b"", exclude=True, repr=False)
    """The vector of the post's claims, as 32-bit floats. It is never stored."""
