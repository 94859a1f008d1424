"""Cuts a claim into the parts that could be true or false on their own."""

from itertools import pairwise

import regex

from engine.factify.text.search import stems_of
from engine.records import Span
from engine.sentences import split_sentences

MOST_PARTS = 4
FEWEST_STEMS = 2

# A bare "and" mostly joins two nouns. It joins two statements before a verb or a new subject,
# and after a sentence's only comma.
_OPENS = (
    r"(?:\p{Ll}+ed|is|are|was|were|has|have|had|will|would|can|does|did|now|then|also|it|he|she|they|that"
    r"|(?:the|its|his|her|their|\d[\d,]*)(?: \w+){1,3} (?:\p{Ll}+ed|is|are|was|were|has|have|had|will))\b"
)
_JOINT = regex.compile(rf"; |,? (?:but|while|whereas) |,? and (?={_OPENS})|(?<!, [^.]*), and ")


def parts_of(claim: str) -> list[Span]:
    """None for a claim of one part, or of more than can be told apart at a glance."""
    parts = []
    for sentence in split_sentences(claim):
        joints = [at for joint in _JOINT.finditer(claim, sentence.start, sentence.end) for at in joint.span()]
        cuts = list(pairwise([sentence.start, *joints, sentence.end]))[::2]
        whole = any(len(stems_of(claim[start:end])) < FEWEST_STEMS for start, end in cuts)
        parts += [sentence] if whole else [Span(start=start, end=end) for start, end in cuts]
    parts = [part for part in parts if len(stems_of(claim[part.start : part.end])) >= FEWEST_STEMS]
    return parts if 1 < len(parts) <= MOST_PARTS else []
