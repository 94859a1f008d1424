"""Whether a picture fits its text, in plain words."""

from collections.abc import Sequence
from pathlib import Path

from engine.entities.records import Entity
from engine.khicl.records import Mismatch, PostAnalysis
from explain.post.wording import listed

CAVEAT = "A picture that fits may still be old or from elsewhere."
MEANING = (
    "The mismatch is the chance that the picture belongs to another post, if half of all pictures did. It "
    "compares subjects, and knows neither when nor where a picture was taken."
)
TERMS = (
    "The overall likeness is SigLIP's, of the whole text with the picture. Each pair joins a thing in the "
    "text to one in the picture. The close and the joint reading are KhiCL's Compare and Aggregate blocks."
)
FITS_BELOW = 1 / 3
MOST_NAMED = 2
_UNCOUNTED = frozenset(Path(__file__).with_name("uncounted.txt").read_text(encoding="utf-8").splitlines())


def sentence(analysis: PostAnalysis) -> str:
    """Empty for a post that lacks a text or a picture."""
    if analysis.mismatch_unjudged_because:
        return f"Whether the picture fits was not judged. {analysis.mismatch_unjudged_because}"
    if (split := analysis.mismatch_split) is None:
        return ""
    if split.warns:
        return f"The picture may not go with the text. {disagreement(analysis.entities, split)}"
    fits = (
        "The picture fits the text."
        if split.probability < FITS_BELOW
        else "It is unclear if the picture fits the text."
    )
    return f"{fits} {CAVEAT}"


def disagreement(entities: Sequence[Entity], split: Mismatch) -> str:
    """Names the text's main things that the picture lacks, and the picture's plainest."""
    about = [_named(entities[at]) for at in sorted(split.lacking[:MOST_NAMED])]
    objects = [entity for entity in entities if entity.source == "object"]
    sure = [entity for entity in objects if not entity.doubtful]
    plainest = sorted(sure or objects, key=lambda entity: -(entity.confidence or 1))[
        : MOST_NAMED if sure else 1
    ]
    shown = listed(list(map(_shown, plainest))) if plainest else ""
    shows = f"{'shows' if sure else 'seems to show'} {shown}"
    if about:
        seen = shows if shown else "does not seem to show that"
        return f"The text is about {listed(about)}; the picture {seen}."
    return (
        f"The picture {shows}, and as a whole it is unlike the text."
        if shown
        else "The two are unlike as wholes."
    )


def _named(entity: Entity) -> str:
    return _with_article(entity.label) if entity.sense[:1].islower() else entity.label


def _shown(entity: Entity) -> str:
    """A capital marks a landmark, or somebody whom a reviewer named."""
    if not entity.label.rpartition(" ")[2].istitle() or entity.label in _UNCOUNTED:
        return _with_article(entity.label)
    return entity.label if entity.corrected else f"the {entity.label}"


def _with_article(label: str) -> str:
    if label in _UNCOUNTED:
        return label
    return f"{'an' if label.startswith((*'aeio', 'um', 'X-')) else 'a'} {label}"
