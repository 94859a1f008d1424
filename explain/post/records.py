"""What moved a post's score."""

from engine.records import Record
from explain.records import Completeness, WordWeight


class PostAttribution(Record):
    """In units of the logit, positive toward rumor, with the entity pairs held as they are."""

    words: tuple[WordWeight, ...]
    regions: tuple[tuple[float, ...], ...]
    """A grid over the picture, row by row. Empty with no picture."""
    completeness: Completeness
