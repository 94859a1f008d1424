"""A post's analysis in plain words."""

from engine.attribution.records import Completeness
from engine.khicl.records import AttendedPair, Contribution, PostAnalysis

MEANING = (
    "KhiCL says whether a post reads like an unverified report, as the posts of five events in 2014 and 2015 "
    "did. It checks no facts, and it is poor at spotting faked pictures."
)
TERMS = (
    "The text and the picture are each weighed alone. The close and the joint reading are KhiCL's Compare "
    "and Aggregate blocks: what is particular to text and picture, and what they share. Familiar wording "
    "counts only for stories seen in training. The starting point is the same for every post."
)

LEGEND = (
    "Orange, with a solid line or a plus, moves the score toward rumor. Blue, with a dashed line or a minus, "
    "moves it away. These are integrated gradients, from an average text and a blank picture. "
    "The regions are rough: to test one, cover it under What if."
)

RUMOR_AXIS, MISMATCH_AXIS = "← non-rumor · rumor →", "← fits · does not fit →"
BLOCKS = {
    "bias": "the starting point",
    "text": "the text",
    "picture": "the picture",
    "likeness": "the overall likeness",
    "wording": "familiar wording",
    "inconsistency": "the close reading",
    "consistency": "the joint reading",
}
NEGLIGIBLE = 0.005
"""A term this small rounds to zero on the screen."""


def as_percent(chance: float) -> str:
    """Never 0% or 100%, which no model knows."""
    return f"{min(max(chance, 0.01), 0.99):.0%}"


def as_tenths(chance: float) -> str:
    """The same to a tenth of a percent, for showing a small change."""
    return f"{min(max(chance, 0.001), 0.999):.1%}"


def name_of(term: Contribution) -> str:
    return BLOCKS.get(term.name, term.name)


def why(analysis: PostAnalysis) -> str:
    """The largest contributions on each side, and how little the graph mattered when it did not."""
    named = [(name_of(term), term.value) for term in analysis.blocks if term.name != "bias"]
    named += [(f"the pair {pair.contribution.name}", pair.contribution.value) for pair in analysis.pairs]
    total = sum(abs(value) for _, value in named)
    largest = sorted(named, key=lambda term: -abs(term[1]))[:3]
    large = [(name, value) for name, value in largest if abs(value) >= max(0.1 * total, 0.05)]
    sides = {
        "toward rumor": [f"{name} ({value:+.2f})" for name, value in large if value > 0],
        "away from rumor": [f"{name} ({value:+.2f})" for name, value in large if value < 0],
    }
    ordered = sorted(sides.items(), reverse=bool(large) and large[0][1] > 0)
    moves = ", and ".join(f"{side} by {listed(names)}" for side, names in ordered if names)
    sentence = f"The score is moved most {moves}." if moves else "Nothing in this post moves the score much."
    from_graph = sum(abs(pair.contribution.value) for pair in analysis.pairs)
    if not analysis.pairs:
        return f"{sentence} The graph played no part."
    return f"{sentence} The graph mattered little." if from_graph < max(0.15 * total, 0.05) else sentence


def changed_scores(before: PostAnalysis, after: PostAnalysis) -> str:
    both = {
        "Mismatch": (before.mismatch, after.mismatch),
        "Priority": (before.priority, after.priority),
        "Rumor score": (before.scores["rumor_probability"], after.scores["rumor_probability"]),
    }
    shown = {
        name: (as_tenths(old), as_tenths(new))
        for name, (old, new) in both.items()
        if old is not None and new is not None
    }
    return " · ".join(
        f"{name} {old} → {new}" if old != new else f"{name} {new}, unchanged"
        for name, (old, new) in shown.items()
    )


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def link(pair: AttendedPair) -> str:
    if len(pair.path.nodes) == 1:
        return "the same entity"
    return "; ".join(pair.path.sentences_with_senses) if pair.path.close else "no close link"


def inexact(completeness: Completeness) -> str | None:
    if completeness.acceptable:
        return None
    return (
        f"These weights miss the change in the logit, {completeness.difference:+.2f}, by "
        f"{abs(completeness.missed):.3f} ({completeness.error:.0%}). Read them as rough."
    )
