"""Makes the relations of an added graph read as verbs, and says what following one costs."""

import re

from engine.graph.words import lexicon

TOLL = 0.45
IDLE_TOLL = 3.0
_IDLE = re.compile(
    r"different from|described by source|category|wikimedia|languages? |gender|currency|time zone"
)
_PREPOSITION = re.compile(r"\b(of|in|by|from|to|for|with|at|as|on|after|into)\b")
_VERBS = {"instance of": "is a", "subclass of": "is a kind of", "country": "belongs to the country"}


def as_verb(label: str) -> str:
    """Words a relation as a verb.

    Wikidata's "occupation" becomes "has the occupation", and its "part of" becomes "is part of".
    """
    label = " ".join(label.replace("_", " ").split()) or "is linked to"
    first = label.split()[0]
    word = lexicon().get(first)
    verb = first in ("is", "has", "was") or (first.endswith("s") and word and word.noun < 0.5)
    if label in _VERBS or verb or not first.isalpha():
        return _VERBS.get(label, label)
    if first.endswith("ed") or _PREPOSITION.fullmatch(label.split()[-1]) or label.startswith("member of"):
        return f"is {label}"
    return f"has the {label}"


def toll_of(label: str) -> float:
    """The fixed part of the cost of a relation's edges.

    Sharing a language or an encyclopedia's pages makes nobody related.
    """
    return IDLE_TOLL if _IDLE.search(label.lower()) else TOLL
