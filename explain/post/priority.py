"""A post's priority and suggestion, in plain words and as marks and bars."""

from collections.abc import Sequence

from engine.claims.records import Claim, LetteringClaim, TextClaim
from engine.khicl.records import PostAnalysis
from engine.predictions import PostPrediction, Suggestion
from engine.priority.records import MOST_COPIES, Priority, Reason
from explain.figures import Chart, bars
from explain.marking import Mark
from explain.overlay import Region
from explain.post.wording import NEGLIGIBLE, as_percent, listed

MEANING = (
    "The priority is the chance that a post needs checking, and it orders the queue. It never says that a "
    "post is false, nor that it is true. Exports call the three suggestions rumor, non-rumor and unsure."
)
LEGEND = "Orange, with a solid line, raises the priority. Blue, with a dashed line, lowers it."
AXIS = "← later · sooner →"
REASONS: dict[Reason, str] = {
    "claim": "its claims",
    "rumor": "how it reads",
    "mismatch": "a picture that does not fit",
    "copies": "near-copies",
    "checked": "rated false before",
    "bias": "the starting point",
}
WORTH_SAYING = 0.2
"""In logits: a smaller term is left out of the sentence."""

_HEADLINES: dict[Suggestion, str] = {
    "rumor": "This needs checking",
    "non-rumor": "No claim to check was found",
    "unsure": "Unsure whether this needs checking",
}
_WITHOUT_PRIORITY: dict[Suggestion, str] = {
    "rumor": "It reads like a rumor",
    "non-rumor": "It does not read like a rumor, which says nothing of its claims",
    "unsure": "Unsure whether it reads like a rumor",
}


def headline(prediction: PostPrediction) -> str:
    return (_WITHOUT_PRIORITY if prediction.priority is None else _HEADLINES)[prediction.suggestion]


def figure(prediction: PostPrediction) -> str:
    """The one number beside the headline. Empty if there is none that means anything."""
    if prediction.priority is not None:
        return f"priority {as_percent(prediction.priority)}"
    return "" if prediction.unjudged_because else f"rumor score {as_percent(prediction.rumor_probability)}"


def reason(prediction: PostPrediction) -> str:
    """What raises the priority, and why the model is unsure if it is."""
    raised = _raised_by(prediction) if isinstance(prediction, PostAnalysis) else []
    if prediction.suggestion == "non-rumor" or not raised:
        return prediction.unsure_because or ""
    said = listed(raised)
    return " ".join(filter(None, [prediction.unsure_because, f"{said[0].upper()}{said[1:]}."]))


def _raised_by(analysis: PostAnalysis) -> list[str]:
    if analysis.priority_split is None:
        return []
    large = {term.name for term in analysis.priority_split.terms if term.value >= WORTH_SAYING}
    in_text = any(isinstance(claim, TextClaim) for claim in analysis.claims)
    copies = f"{analysis.copies} near-cop{'y' if analysis.copies == 1 else 'ies'}"
    reasons = {
        "the same claim was rated false before": "checked" in large,
        f"{'it' if in_text else 'its picture'} makes a claim worth checking": (
            analysis.claims and analysis.suggestion == "rumor"
        ),
        "it reads like a rumor": "rumor" in large and analysis.leaning == "rumor",
        "its picture may not fit": "mismatch" in large
        and analysis.mismatch_split
        and not analysis.mismatch_split.warns,
        f"the desk holds {copies}{' or more' * (analysis.copies >= MOST_COPIES)}": "copies" in large,
    }
    return [words for words, holds in reasons.items() if holds]


def split_rows(split: Priority) -> list[tuple[str, float]]:
    values = {term.name: term.value for term in split.terms}
    return [
        (name, values[each])
        for each, name in REASONS.items()
        if abs(values.get(each, 0)) >= NEGLIGIBLE or each == "bias"
    ]


def split_chart(split: Priority) -> Chart:
    names, values = zip(*split_rows(split), strict=True)
    return bars(names, values, AXIS)


def claim_marks(claims: Sequence[Claim]) -> list[Mark]:
    return [
        Mark(claim.start, claim.end, _worth(claim), strength=0.15 + 0.45 * claim.probability)
        for claim in claims
        if isinstance(claim, TextClaim)
    ]


def claim_regions(claims: Sequence[Claim]) -> list[Region]:
    """Those on the post's first picture."""
    return [Region(claim.box) for claim in claims if isinstance(claim, LetteringClaim) and not claim.picture]


def _worth(claim: Claim) -> str:
    return f"A claim. The chance that it is worth checking: {as_percent(claim.probability)}"
