from playwright.sync_api import expect

from desk.scoring.backlog import score_some
from desk.scoring.catalogue import SLOTS, in_use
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

    page.get_by_role("button", name="Adopt this model").click()
    expect(page.get_by_text("Open items to be scored again: 2.")).to_be_visible()
    score_some(tiny_desk, "post", 10)
    assert find_item(tiny_desk, "90").analysis.model.startswith("desk-")
    assert find_item(tiny_desk, "0").analysis.model.startswith("tiny@")

    page.get_by_role("button", name="Roll back to tiny").click()
    expect(page.get_by_text("tiny is in use")).to_be_visible()
    assert in_use(tiny_desk, SLOTS["en"]).name == "tiny"
