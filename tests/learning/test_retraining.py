import subprocess
import time

import pytest

from desk.jobs import retraining
from desk.jobs.retraining import Job
from desk.learning.examples import from_verdicts, near_copies
from desk.review.verdicts import correct_entities
from desk.scoring.catalogue import SLOTS, in_use, model_folders
from desk.storage.loading import find_item
from engine.errors import FactloupeError
from tests import tiny
from tests.desks import add_posts, judge


def wait_until(workspace, reached):
    for _ in range(3000):
        if reached(job := retraining.current(workspace)):
            return job
        time.sleep(0.05)
    raise TimeoutError(job)


@pytest.mark.parametrize("how", ["stopped", "cancelled"])
def test_a_training_that_is_killed_or_cancelled_leaves_the_old_model_in_use(tiny_desk, monkeypatch, how):
    add_posts(tiny_desk, 2)
    judge(tiny_desk, "p0", label="rumor")
    judge(tiny_desk, "p1", label="non-rumor")
    processes, spawn = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: processes.append(spawn(*a, **k)) or processes[-1]
    )
    retraining.start(tiny_desk, Job(task="retrain", role="en", name="new"))
    with pytest.raises(FactloupeError, match="under way"):
        retraining.start(tiny_desk, Job(task="recheck", role="en"))
    wait_until(tiny_desk, lambda job: job.state == "running")
    processes[0].kill() if how == "stopped" else retraining.cancel(tiny_desk)
    assert how in wait_until(tiny_desk, lambda job: not job.under_way).step
    assert in_use(tiny_desk, SLOTS["en"]).name == "tiny"
    assert "new" not in [folder.name for folder in model_folders(tiny_desk)]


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
    assert near_copies(
        [text, "Something else entirely, about gardens", f"RT @desk: {text}!"], [None] * 3
    ) == [0, 1, 0]
