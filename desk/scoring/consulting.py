"""Asks the library about a post: who has checked its claim, and what the desk's documents say of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from db import verdicts
from desk.library.entries import is_empty
from desk.scoring.predicting import Unscored, predict
from desk.storage import store
from desk.workspace import Workspace
from engine.cases import Pair, Post
from engine.khicl.records import lettering_of, main_claim
from engine.predictions import PostPrediction, Prediction
from engine.records import Record
from engine.retrieval.evidence import earlier_check_evidence
from engine.retrieval.records import Match, Passage, Query


class ReadPassage(Passage):
    label: str | None
    """FACTIFY's sub-label for the post's main claim against this passage. None if it gives none to use."""
    probability: float | None


class Findings(Record):
    matches: tuple[Match, ...] = ()
    passages: tuple[ReadPassage, ...] = ()

    def line(self) -> dict[str, JsonValue]:
        return self.model_dump(mode="json")


@dataclass(frozen=True)
class Enquiry:
    """A post to ask about."""

    post: Post
    prediction: Prediction | None = None
    id: str | None = None
    """Its item's, which is never found for itself."""

    @property
    def query(self) -> Query:
        return Query(text=self.post.text, lettering=lettering_of(self.prediction))


def has_nothing_to_search(workspace: Workspace) -> bool:
    """Whether the library is empty and the desk has rated nothing. It needs no model."""
    if not store.exists(workspace):
        return True
    with store.reading(workspace) as connection:
        return is_empty(workspace) and not verdicts.any_rated(connection)


def earlier_checks(workspace: Workspace, enquiries: Sequence[Enquiry]) -> list[list[Match]]:
    if not enquiries or has_nothing_to_search(workspace):
        return [[] for _ in enquiries]
    from desk.library.search import find_checks

    return find_checks(workspace, [each.query for each in enquiries], [each.id for each in enquiries])


def consult(workspace: Workspace, enquiries: Sequence[Enquiry]) -> list[Findings]:
    if not enquiries or has_nothing_to_search(workspace):
        return [Findings()] * len(enquiries)
    from desk.library.search import find_passages

    passages = find_passages(workspace, [each.query for each in enquiries])
    return [
        Findings(
            matches=tuple(matches),
            passages=read_passages(workspace, main_claim(each.post.text, each.prediction), found),
        )
        for each, matches, found in zip(
            enquiries, earlier_checks(workspace, enquiries), passages, strict=True
        )
    ]


def read_passages(workspace: Workspace, claim: str, passages: Sequence[Passage]) -> tuple[ReadPassage, ...]:
    """Has the model for pairs read each passage against the claim."""
    read = []
    for passage, result in zip(
        passages, predict(workspace, [Pair(claim, each.text) for each in passages]), strict=True
    ):
        said = None if isinstance(result, Unscored) else result.usable.get("text_label")
        read.append(
            ReadPassage(**dict(passage), label=said and said.label, probability=said and said.probability)
        )
    return tuple(read)


def raised_by(prediction: PostPrediction, matches: Sequence[Match]) -> PostPrediction:
    """With its priority raised if the same claim was rated false before, and else not."""
    return prediction.with_earlier_check(earlier_check_evidence(matches))
