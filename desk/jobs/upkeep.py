"""The jobs that start by themselves, whoever has added the items."""

import time
from collections.abc import Sequence
from dataclasses import replace

from desk.duplicates.groups import group_some, has_ungrouped
from desk.duplicates.index import index_some, is_behind
from desk.jobs.records import Attempt, Work
from desk.scoring.backlog import retry_stalled, score_next
from desk.scoring.bulk import bulk
from desk.scoring.cluster import cluster
from desk.scoring.predicting import Unscored
from desk.scoring.turns import TURNS, predict_in_turns
from desk.states import Scoring
from desk.storage import store
from desk.storage.progress import left_to_score, scoring_counts
from desk.workspace import Workspace
from engine.cases import Case
from engine.environment import environment
from engine.predictions import Prediction

ATTEMPTS = 10
"""Enough for `desk.storage.attempts` to single out the items that kill the process."""
RETRY_SECONDS = 60

_retry_at: dict[Workspace, float] = {}
"""When items whose model could not run are next tried."""


class MatchItems(Work):
    queue = "matching"
    attempts = ATTEMPTS

    @classmethod
    def is_due(cls, workspace: Workspace) -> bool:
        return is_behind(workspace) or has_ungrouped(workspace)

    def run(self, attempt: Attempt) -> None:
        while index_some(attempt.workspace) or group_some(attempt.workspace):
            attempt.progress("Looking for near-copies", 0)


class ScoreItems(Work):
    queue = "scoring"
    needs_models = True
    attempts = ATTEMPTS

    place: str = ""
    """The device or the cluster."""

    @classmethod
    def is_due(cls, workspace: Workspace) -> bool:
        if not environment().scoring:
            return False
        counts = scoring_counts(workspace)
        retry = time.monotonic() >= _retry_at.get(workspace, 0)
        return bool(counts[Scoring.WAITING] or (retry and counts[Scoring.STALLED]))

    def run(self, attempt: Attempt) -> None:
        if not environment().scoring:  # An earlier server left this job.
            return
        workspace = attempt.workspace
        if cluster():
            scorer = bulk()
        else:
            with TURNS.taken():
                scorer = replace(bulk(), predict=_predict_behind_the_screen)
        with store.writing(workspace) as connection:
            attempt.remember(connection, ScoreItems(place=scorer.place))
        if not scoring_counts(workspace)[Scoring.WAITING]:
            retry_stalled(workspace)
        _retry_at[workspace] = time.monotonic() + RETRY_SECONDS
        while score_next(workspace, scorer):
            counts = scoring_counts(workspace)
            attempt.progress("Scoring", 1 - left_to_score(counts) / max(counts.total(), 1))


def _predict_behind_the_screen(workspace: Workspace, cases: Sequence[Case]) -> list[Prediction | Unscored]:
    with TURNS.taken():
        return predict_in_turns(workspace, cases)
