"""Whether a workspace is sound."""

import os
import shutil
from collections.abc import Iterator
from typing import NamedTuple

from desk.states import Scoring
from desk.storage import store
from desk.storage.erasure import unfinished_erasures
from desk.storage.pictures import with_broken_pictures
from desk.storage.progress import scoring_counts, verdict_counts
from desk.workspace import Workspace

LITTLE_SPACE = 2**30
_NAMED = 10


class Finding(NamedTuple):
    text: str
    sound: bool = True


def workspace_health(workspace: Workspace) -> Iterator[Finding]:
    """Creates none. Raises `StorageError` if the database cannot be opened."""
    if not store.exists(workspace):
        yield Finding(f"There is none at {workspace.root} yet. The first import or `serve` makes it.")
        return
    if workspace.root.exists():
        yield from _folder(workspace)
    with store.faults_explained():
        database = store.database(store.location(workspace))
        if not database.is_intact():
            raise store.StorageError(store.DAMAGED)
    counts, verdicts = scoring_counts(workspace), sum(verdict_counts(workspace).values())
    yield Finding(
        f"Database: {database.engine.name}. Items: {counts.total():,}, of which {counts[Scoring.WAITING]:,} "
        f"wait to be scored and {counts[Scoring.FAILED]:,} are faulty. Verdicts: {verdicts:,}."
    )
    if stalled := counts[Scoring.STALLED]:
        advice = "`factloupe score-queue` tries again, and says why."
        yield Finding(f"Items for which no model could run: {stalled:,}. {advice}", sound=False)
    if broken := with_broken_pictures(workspace):
        some = ", ".join(broken[:_NAMED]) + " and more" * (len(broken) > _NAMED)
        found = f"Items with a missing or damaged picture: {len(broken):,} ({some})."
        yield Finding(f"{found} Import their rows again to mend them.", sound=False)
    if unfinished := unfinished_erasures(workspace):
        advice = "Their text may still be in the database. Run `factloupe erase` again with the same ids."
        yield Finding(f"Erasures that did not finish: {unfinished:,}. {advice}", sound=False)


def _folder(workspace: Workspace) -> Iterator[Finding]:
    free = shutil.disk_usage(workspace.root).free
    yield Finding(f"{workspace.root} has {free / 2**30:,.1f} GB free.", sound=free >= LITTLE_SPACE)
    if not os.access(workspace.root, os.W_OK):
        yield Finding("This user cannot write to it.", sound=False)
