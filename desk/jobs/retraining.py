"""The jobs that learn from the desk's verdicts."""

from collections.abc import Iterator
from contextlib import contextmanager

from desk.jobs.records import Attempt, Work
from desk.scoring.catalogue import SLOTS, new_folder
from desk.scoring.turns import TURNS
from engine.cases import Question
from engine.records import Progress, Record


class LabelInDoubt(Record):
    id: str
    label: str
    likelihood: float
    question: Question | None = None


class Learning(Work):
    queue = "training"
    needs_models = True
    one_at_most = True

    slot: str
    left_out: tuple[str, ...] = ()
    """A sentence for each item that could not be used."""


class Retrain(Learning):
    name: str

    def run(self, attempt: Attempt) -> None:
        from desk.learning import training
        from desk.learning.examples import from_verdicts, readable
        from desk.learning.lineage import save_model

        workspace, slot = attempt.workspace, SLOTS[self.slot]
        if attempt.number > 1 and (workspace.models / self.name).exists():
            return  # It was killed just after saving.
        folder = new_folder(workspace, self.name)
        attempt.progress("Gathering the labels", 0)
        left_out: list[str] = []
        labelled = readable(from_verdicts(workspace, slot), left_out.append)
        with _in_turns(attempt) as progress:
            plan = training.plan_for(workspace, slot)
            model, lineage = training.train(workspace, plan, labelled, "the desk's verdicts", progress)
            with attempt.finishing(self.model_copy(update={"left_out": tuple(left_out)})):
                save_model(model, folder, slot.title, lineage)


class Recheck(Learning):
    doubted: tuple[LabelInDoubt, ...] = ()

    def run(self, attempt: Attempt) -> None:
        from desk.learning.examples import from_verdicts, readable
        from desk.learning.rechecking import most_doubted

        workspace, slot = attempt.workspace, SLOTS[self.slot]
        attempt.progress("Gathering the labels", 0)
        left_out: list[str] = []
        labelled = readable(from_verdicts(workspace, slot), left_out.append)
        with _in_turns(attempt) as progress:
            found = most_doubted(workspace, slot, labelled, progress)
        doubted = tuple(LabelInDoubt(**each._asdict()) for each in found)
        with attempt.finishing(self.model_copy(update={"doubted": doubted, "left_out": tuple(left_out)})):
            pass


@contextmanager
def _in_turns(attempt: Attempt) -> Iterator[Progress]:
    def progress(step: str, done: float) -> None:
        TURNS.give_way()
        attempt.progress(step, done)

    with TURNS.taken():
        yield progress
