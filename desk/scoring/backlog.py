"""The work that goes on behind the review. Its state is in the database, so it resumes anywhere."""

from collections.abc import Callable, Sequence

from assets import ASSETS
from db import items, queue, rematches, settings
from desk.duplicates.groups import group_some
from desk.duplicates.index import index_some
from desk.library import indexing
from desk.records import Scored
from desk.scoring.bulk import Bulk, bulk
from desk.scoring.consulting import has_nothing_to_search
from desk.scoring.predicting import Unscored, predict
from desk.scoring.rematching import rematch_some
from desk.states import Scoring, Status
from desk.storage import store
from desk.storage.attempts import MOST_ATTEMPTS, attempting, read_attempts
from desk.storage.ledger import copies_of, enter_analysis, next_moment
from desk.storage.loading import load_keys
from desk.storage.progress import left_to_score, scoring_counts
from desk.workspace import Workspace
from engine.cases import Case, Pair, Post, Task
from engine.errors import ModelError
from engine.predictions import Prediction
from engine.records import Progress, quietly

BATCHES: dict[Task, int] = {"post": 16, "pair": 4}
"""A few seconds of work for one processor, so that the item on a screen never waits long."""
FATAL = Unscored("Scoring this item crashed the model process, each time that it was tried.", lasting=True)


def score_some(
    workspace: Workspace,
    kind: Task,
    limit: int,
    scorer: Callable[[Workspace, Sequence[Case]], Sequence[Prediction | Unscored]] = predict,
) -> int:
    """Scores up to `limit` waiting items, first those on somebody's screen. Returns how many it took.

    An item whose model cannot run is set aside as stalled, so that it holds up no other. If all are,
    it raises `ModelError`. Those that were in hand when a process died are taken one at a time.
    """
    with store.reading(workspace) as connection:
        started = settings.read(connection, "scoring round", 0)
        taken = load_keys(workspace, connection, queue.waiting_keys(connection, kind, limit))
        attempts = read_attempts(connection, "scoring")
    if not taken:
        return 0
    if suspects := [item for item in taken if attempts[item.key]]:
        taken = suspects[:1]
        scorer(workspace, [_plain_like(taken[0].case)])  # If the model itself crashes, no item is blamed.
    results: Sequence[Prediction | Unscored] = [FATAL]
    with attempting(workspace, "scoring", [item.key for item in taken]):
        if attempts[taken[0].key] < MOST_ATTEMPTS:
            results = scorer(workspace, [item.case for item in taken])
    due = [] if has_nothing_to_search(workspace) else [item.key for item in taken]
    with store.writing(workspace) as connection:
        # While the model ran, another may have been adopted, or an item corrected, scored or erased.
        if settings.read(connection, "scoring round", 0) != started:
            return len(taken)
        current = {item.key: item for item in load_keys(workspace, connection, [item.key for item in taken])}
        for item, result in zip(taken, results, strict=True):
            same = item.key in current and current[item.key].case == item.case
            if not same or items.scoring_state(connection, item.key) != Scoring.WAITING:
                continue
            if current[item.key].status == Status.DONE and item.analysis and not item.analysis_outdated:
                items.change(connection, item.key, scoring=Scoring.SCORED)
            elif not isinstance(result, Unscored):
                if result.kind == "post":
                    result = result.with_copies(copies_of(connection, current[item.key]))
                enter_analysis(
                    connection, item.key, Scored(at=next_moment(current[item.key]), analysis=result)
                )
            else:
                items.change(
                    connection,
                    item.key,
                    scoring=Scoring.FAILED if result.lasting else Scoring.STALLED,
                    problem=result.cause,
                )
        rematches.add(connection, due)
    causes = [each.cause for each in results if isinstance(each, Unscored) and not each.lasting]
    if len(causes) == len(taken):
        raise ModelError(causes[0])
    return len(taken)


def _plain_like(case: Case) -> Case:
    """A case that is known to be harmless, and needs the same backbones."""
    harmless = ASSETS / "examples" / "cat.jpg"
    if isinstance(case, Post):
        return Post("The bridge is open.", case.image and harmless)
    pictures = case.claim_image and harmless, case.document_image and harmless
    return Pair("The bridge is open.", "The bridge is open.", *pictures)


def score_next(workspace: Workspace, scorer: Bulk) -> int:
    """A batch of each kind. Returns how many items it took. Raises `ModelError` if it could score none."""
    taken, failure = 0, None
    for kind, size in BATCHES.items():
        try:
            taken += score_some(workspace, kind, size * scorer.scale, scorer.predict)
        except ModelError as error:
            failure = error
    if failure and not taken:
        raise failure
    return taken


def score_waiting(workspace: Workspace, progress: Progress = quietly) -> None:
    """All that waits to be scored, with the near-copies and the earlier checks that count in a priority."""
    while store.exists(workspace) and (index_some(workspace) or group_some(workspace)):
        progress("Looking for near-copies", 0)
    retry_stalled(workspace)
    scorer, total, done = bulk(), left_to_score(scoring_counts(workspace)), 0
    while taken := score_next(workspace, scorer):
        done += taken
        progress("Scoring", min(done / max(total, 1), 1))
    while store.exists(workspace) and (indexing.index_some(workspace) or rematch_some(workspace)):
        progress("Looking for earlier checks", 1)


def retry_stalled(workspace: Workspace) -> int:
    with store.writing(workspace) as connection:
        return items.queue_for_scoring(connection, lambda sort: sort["scoring"] == Scoring.STALLED)


def rescore_open(workspace: Workspace, task: Task) -> None:
    """Queues the task's unfinished items after a change of model. Finished ones keep their analysis."""
    if not store.exists(workspace):
        return
    with store.writing(workspace) as connection:
        settings.write(connection, "scoring round", settings.read(connection, "scoring round", 0) + 1)
        items.queue_for_scoring(
            connection, lambda sort: sort["kind"] == task and sort["status"] != Status.DONE
        )
