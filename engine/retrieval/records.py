"""What a library holds, and what a search of it finds."""

from typing import Literal, TypeAlias

from engine.records import Record

Difference: TypeAlias = Literal["denial", "number", "place"]
"""How a post departs from the claim that was checked."""


class FactCheck(Record):
    """A published check. Its rating and date are as its publisher wrote them."""

    claim: str
    id: str = ""
    title: str = ""
    subtitle: str = ""
    url: str = ""
    rating: str = ""
    date: str = ""
    publisher: str = ""


class Document(Record):
    text: str
    id: str = ""
    title: str = ""
    url: str = ""


class Query(Record):
    text: str
    lettering: str = ""
    """What the post's picture says."""


class Match(FactCheck):
    score: float
    """From 0 to 1: the chance that the post is about this claim."""
    same_claim: bool
    """If not, it is only related."""
    related: bool = True
    """Whether it is near enough to be shown to a person at all."""
    differences: tuple[Difference, ...] = ()
    own: bool = False
    """Whether it is one of the desk's rated items, whose id it then has."""


class Passage(Record):
    id: str
    title: str
    url: str
    """These three are its document's."""
    text: str
    score: float
