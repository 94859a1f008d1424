"""What the pages ask of the models about one case at the desk."""

from dataclasses import dataclass

from desk.duplicates.index import near_copies
from desk.review.checked import checked_id, stored_as
from desk.scoring.consulting import Enquiry, Findings, consult, earlier_checks, raised_by
from desk.scoring.predicting import predict_one
from desk.workspace import Workspace
from engine.cases import Case, Post
from engine.predictions import Prediction
from engine.priority.records import MOST_COPIES


@dataclass(frozen=True)
class Known:
    """What the desk and its library know of a post."""

    findings: Findings
    paraphrases: tuple[int, ...]
    """The keys of the items that say the same in other words, and are no near-copies."""


def predict_at_desk(workspace: Workspace, case: Case) -> Prediction:
    """For a case that is in no batch, with the priority that it would have in the queue."""
    prediction = predict_one(workspace, case)
    if not (isinstance(case, Post) and prediction.kind == "post"):
        return prediction
    id = stored.id if (stored := stored_as(workspace, case)) else checked_id(case)
    copies = sum(copy.item.kind == "post" and copy.item.id != id for copy in near_copies(workspace, case))
    (matches,) = earlier_checks(workspace, [Enquiry(case, prediction, id)])
    return raised_by(prediction.with_copies(min(copies, MOST_COPIES)), matches)


def what_is_known(workspace: Workspace, enquiry: Enquiry) -> Known:
    from desk.library.search import find_paraphrases

    copies = {copy.item.key for copy in near_copies(workspace, enquiry.post)}
    paraphrases = [
        key for key, _ in find_paraphrases(workspace, enquiry.query, enquiry.id) if key not in copies
    ]
    return Known(consult(workspace, [enquiry])[0], tuple(paraphrases))
