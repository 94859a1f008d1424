"""Every kind of job, and where it runs.

The server and every worker import this, so a kind imports its heavy libraries inside `run`.
"""

from more_itertools import map_reduce

from desk.jobs.importing import ImportFile
from desk.jobs.library import AddSource, IndexLibrary
from desk.jobs.records import Work
from desk.jobs.retraining import Recheck, Retrain
from desk.jobs.upkeep import MatchItems, ScoreItems

KINDS: tuple[type[Work], ...] = (
    ImportFile,
    MatchItems,
    ScoreItems,
    Retrain,
    Recheck,
    AddSource,
    IndexLibrary,
)

MODEL_PROCESS = "model"


def process_of(kind: type[Work]) -> str:
    return MODEL_PROCESS if kind.needs_models else kind.queue


def queues_of(process: str) -> list[list[type[Work]]]:
    """The kinds in each queue that the process runs."""
    kinds = (kind for kind in KINDS if process_of(kind) == process)
    return list(map_reduce(kinds, lambda kind: kind.queue).values())
