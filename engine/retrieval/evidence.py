"""Weighs earlier checks as evidence that a post needs checking."""

from collections.abc import Iterable

from engine.retrieval.ratings import says_false
from engine.retrieval.records import Match
from engine.retrieval.settings import shipped_settings


def repeats_false_claim(match: Match) -> bool:
    """Whether the post makes a claim that was rated false. One that denies it does not."""
    return match.same_claim and "denial" not in match.differences and says_false(match.rating)


def earlier_check_evidence(matches: Iterable[Match]) -> float:
    """What to add to the logit of a post's priority: zero or more, and no more for several checks."""
    return shipped_settings().rated_false_evidence if any(map(repeats_false_claim, matches)) else 0.0
