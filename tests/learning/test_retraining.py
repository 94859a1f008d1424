import threading

import pytest

from desk.duplicates.linking import copy_groups
from desk.jobs import records
from desk.jobs.queues import cancel, recent, submit
from desk.jobs.retraining import Recheck, Retrain
from desk.jobs.runner import run_next
from desk.learning import lineage, training
from desk.learning.examples import from_verdicts
from desk.learning.lineage import Lineage
from desk.review.verdicts import correct_entities
from desk.scoring.catalogue import SLOTS, in_use
from desk.storage.loading import find_item
from engine.errors import FactloupeError
from tests import tiny
from tests.desks import add_posts, judge


@pytest.mark.parametrize("when", ["midway", "before saving", "while saving"])
def test_a_cancelled_retraining_saves_no_model_and_a_saved_one_is_not_cancelled(tiny_desk, monkeypatch, when):
    add_posts(tiny_desk, 2)
    judge(tiny_desk, "p0", label="rumor")
    judge(tiny_desk, "p1", label="non-rumor")
    submit(tiny_desk, Retrain(slot="en", name="new"), "token")
    with pytest.raises(FactloupeError, match="under way"):
        submit(tiny_desk, Recheck(slot="en"))
    cancelling = threading.Thread(target=cancel, args=(tiny_desk, "token"))

    def train(workspace, plan, labelled, source, progress):
        if when != "while saving":
            cancelling.run()
            assert recent(tiny_desk, Retrain)[0].state == "cancelling"
        if when == "midway":
            progress("Training", 0.63)
            pytest.fail("It went on.")
        return plan.learner, Lineage()

    def save(*arguments):
        cancelling.start()
        cancelling.join(0.2)
        (tiny_desk.models / "new").mkdir()

    monkeypatch.setattr(records, "PROGRESS_SECONDS", 0)
    monkeypatch.setattr(training, "train", train)
    monkeypatch.setattr(lineage, "save_model", save)
    run_next(tiny_desk, [Retrain, Recheck])
    outcome = recent(tiny_desk, Retrain)[0].state, (tiny_desk.models / "new").exists()
    assert outcome == (("done", True) if when == "while saving" else ("cancelled", False))
    assert in_use(tiny_desk, SLOTS["en"]).name == "tiny"


def test_only_settled_labels_are_learned_with_entities_as_corrected(workspace):
    add_posts(workspace, 3)
    correct_entities(workspace, "p0", "Ada", (tiny.entity("shark"),))
    judge(workspace, "p0")
    judge(workspace, "p1", "Ada", "rumor")
    judge(workspace, "p1", "Bo", "non-rumor")
    assert find_item(workspace, "p1").settled is None
    (learned,) = from_verdicts(workspace, SLOTS["en"])
    assert (learned.id, learned.example.case.entities) == ("p0", (tiny.entity("shark"),))


def test_near_copies_share_a_group():
    text = "Police have closed every bridge over the river after the blast"
    assert copy_groups(
        [text, "Something else entirely, about gardens", f"RT @desk: {text}!"], [None] * 3
    ) == [0, 1, 0]
