from filelock import FileLock
from playwright.sync_api import expect

from db import jobs
from desk.jobs.queues import recent, submit
from desk.jobs.retraining import Retrain
from desk.scoring.backlog import score_some
from desk.scoring.catalogue import SLOTS, adopted, in_use
from desk.states import UNDER_WAY
from desk.storage import store
from desk.storage.loading import find_item
from tests.learning.desk import fill


def test_verdicts_are_retrained_on_and_the_model_is_adopted_and_rolled_back(tiny_desk, server, new_page):
    fill(tiny_desk, judged=90, waiting=2)
    server.start(models=True, env={"FACTLOUPE_SCORING": "0"})
    page = new_page(reviewer="Ada")
    page.goto("/models")
    expect(page.get_by_text("matches the desk's on")).to_be_visible()
    page.get_by_role("button", name="Retrain").click()
    expect(page.get_by_text("labels that neither saw")).to_be_visible(timeout=300_000)
    assert in_use(tiny_desk, SLOTS["en"]).name == "tiny"

    page.get_by_role("button", name="Adopt this model").dblclick(delay=60)
    expect(page.get_by_text("Open items to be scored again: 2.")).to_be_visible()
    assert adopted(tiny_desk, SLOTS["en"])[:-1] == ["khicl", "tiny"]
    assert not server.has_torch()
    score_some(tiny_desk, "post", 10)
    assert find_item(tiny_desk, "90").analysis.model.startswith("desk-")
    assert find_item(tiny_desk, "0").analysis.model.startswith("tiny@")

    page.get_by_role("button", name="Roll back to tiny").click()
    expect(page.get_by_text("tiny is in use")).to_be_visible()
    assert in_use(tiny_desk, SLOTS["en"]).name == "tiny"


def test_cancelling_a_retraining_is_acknowledged_at_once(tiny_desk, server, page):
    submit(tiny_desk, Retrain(slot="en", name="new"))
    # As if a worker were between two checkpoints.
    with FileLock(tiny_desk.make(tiny_desk.jobs) / "training.lock"):
        with store.writing(tiny_desk) as connection:
            (job,) = recent(tiny_desk, Retrain)
            jobs.change(connection, job.token, UNDER_WAY, state="running", step="Training", done=0.63)
        server.start()
        page.goto("/models")
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_text("No model will be saved.")).to_be_visible()
    expect(page.get_by_text("The training was cancelled.")).to_be_visible()
    assert not (tiny_desk.models / "new").exists()
