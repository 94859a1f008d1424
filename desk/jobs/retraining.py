"""The jobs that learn from the desk's verdicts."""

from collections.abc import Iterator
from contextlib import contextmanager

from desk.jobs.records import Attempt, Work
from desk.learning import rechecking, training
from desk.learning.examples import from_verdicts
from desk.learning.lineage import save_model
from desk.learning.rechecking import Doubted
from desk.scoring.catalogue import SLOTS, new_folder
from desk.scoring.turns import TURNS
from engine.records import Progress


class Learning(Work):
    queue = "training"
    needs_models = True
    one_at_most = True

    slot: str


class Retrain(Learning):
    name: str

    def run(self, attempt: Attempt) -> None:
        workspace, slot = attempt.workspace, SLOTS[self.slot]
        if attempt.number > 1 and (workspace.models / self.name).exists():
            return  # It was killed just after saving.
        folder = new_folder(workspace, self.name)
        attempt.progress("Gathering the labels", 0)
        labelled = from_verdicts(workspace, slot)
        with _in_turns(attempt) as progress:
            plan = training.plan_for(workspace, slot)
            model, lineage = training.train(workspace, plan, labelled, "the desk's verdicts", progress)
            with attempt.finishing(self):
                save_model(model, folder, slot.title, lineage)


class Recheck(Learning):
    doubted: tuple[Doubted, ...] = ()

    def run(self, attempt: Attempt) -> None:
        workspace, slot = attempt.workspace, SLOTS[self.slot]
        attempt.progress("Gathering the labels", 0)
        labelled = from_verdicts(workspace, slot)
        with _in_turns(attempt) as progress:
            doubted = rechecking.most_doubted(workspace, slot, labelled, progress)
        with attempt.finishing(self.model_copy(update={"doubted": tuple(doubted)})):
            pass


@contextmanager
def _in_turns(attempt: Attempt) -> Iterator[Progress]:
    def progress(step: str, done: float) -> None:
        TURNS.give_way()
        attempt.progress(step, done)

    with TURNS.taken():
        yield progress
