"""What the priority is made from, and what it says of a post."""

import math
from typing import Literal, TypeAlias

from engine.claims.records import ClaimReading
from engine.predictions import Suggestion
from engine.records import Record

Reason: TypeAlias = Literal["bias", "claim", "rumor", "mismatch", "copies", "checked"]

MOST_COPIES = 50
"""The desk counts no further, so that one more copy need not revise all the others."""


class Evidence(Record):
    """What is known of one post."""

    reading: ClaimReading
    rumor_logit: float | None
    """KhiCL's, or None where it cannot judge the text."""
    mismatch_logit: float | None = None
    """None without both a picture and a text that can be judged."""
    copies: int = 0
    """How many near-copies the desk holds, besides the post itself."""
    unread: str | None = None
    """A sentence that says which part could not be read, if any."""


class PriorityTerm(Record):
    """One term of the logit. Positive is toward checking."""

    name: Reason
    value: float


class Policy(Record):
    """The part of a priority model that each of its predictions keeps, to answer to later copies."""

    rumor_from: float
    non_rumor_below: float
    copies_weight: float

    def copies_term(self, copies: int) -> PriorityTerm:
        return PriorityTerm(name="copies", value=self.copies_weight * math.log1p(copies))


class Priority(Record):
    model: str
    probability: float
    """That the post needs checking."""
    logit: float
    terms: tuple[PriorityTerm, ...]
    """They sum to the logit. A question that could not be answered has none."""
    suggestion: Suggestion
    unsure_because: str | None
    has_claim: bool
    doubt: str | None
    """Why the post cannot be cleared, however low its probability."""
    policy: Policy

    @classmethod
    def of(
        cls, model: str, terms: tuple[PriorityTerm, ...], has_claim: bool, doubt: str | None, policy: Policy
    ) -> "Priority":
        logit = sum(term.value for term in terms)
        probability = (1 + math.tanh(logit / 2)) / 2
        suggestion, unsure_because = _suggest(
            probability, has_claim or any(term.name == "checked" for term in terms), doubt, policy
        )
        return cls(
            model=model,
            probability=probability,
            logit=logit,
            terms=terms,
            suggestion=suggestion,
            unsure_because=unsure_because,
            has_claim=has_claim,
            doubt=doubt,
            policy=policy,
        )

    def with_copies(self, copies: int) -> "Priority":
        """The priority of the same post when the desk holds so many near-copies. It needs no model."""
        term = self.policy.copies_term(copies)
        terms = tuple(term if each.name == term.name else each for each in self.terms)
        return self.of(self.model, terms, self.has_claim, self.doubt, self.policy)

    def with_earlier_check(self, evidence: float) -> "Priority":
        """The same with a term of `evidence` logits for a claim that was rated false before, or none."""
        terms = tuple(each for each in self.terms if each.name != "checked")
        terms += (PriorityTerm(name="checked", value=evidence),) if evidence else ()
        return self.of(self.model, terms, self.has_claim, self.doubt, self.policy)


def _suggest(
    probability: float, has_claim: bool, doubt: str | None, policy: Policy
) -> tuple[Suggestion, str | None]:
    """Only a post with a claim is flagged and only one without is cleared, so tone alone turns neither."""
    if has_claim and probability >= policy.rumor_from:
        return "rumor", None
    if doubt:
        return "unsure", doubt
    if has_claim:
        return "unsure", "It makes a claim that could be checked, but may not be worth checking."
    if probability >= policy.non_rumor_below:
        return "unsure", "No clear claim was found, but it is too like the posts that need checking to clear."
    return "non-rumor", None
