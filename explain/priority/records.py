"""The words that moved a post's priority."""

from engine.attribution.records import Completeness, WordWeight
from engine.records import Record


class PriorityAttribution(Record):
    """In units of the logit, positive toward checking. They split the claim term, and no other."""

    words: tuple[WordWeight, ...]
    lettering: str
    """The lines of the pictures, joined as the detector read them."""
    lettering_words: tuple[WordWeight, ...]
    """Their offsets count in `lettering`. `engine.claims.lettering.box_around` places one in the picture."""
    completeness: Completeness
