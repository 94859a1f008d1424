"""The whole path with the shipped models: upload, explanation, verdict, restart."""

import re

from playwright.sync_api import expect

from assets import ASSETS
from desk.intake.samples import samples
from desk.storage.loading import every_item, find_item
from tests.desks import add_posts
from tests.screens import read

EXAMPLES = ASSETS / "examples"
FIRST_DOWNLOAD = 900_000
MARKUP = '<img src="http://127.0.0.1:9/x.png"> ![x](http://127.0.0.1:9/y.png) $5 and $10 :red[x]'


def upload(page, label, name):
    uploader = page.get_by_test_id("stFileUploader").filter(has_text=label)
    uploader.locator("input[type=file]").set_input_files(EXAMPLES / name)
    expect(uploader.get_by_text(name)).to_be_visible()
    settle(page)


def write(page, label, text):
    box = page.get_by_role("textbox", name=label, exact=True)
    box.fill(text)
    box.blur()
    settle(page)


def settle(page):
    page.wait_for_timeout(400)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def test_a_post_and_a_pair_are_explained_and_their_verdicts_outlive_a_restart(
    workspace, server, new_page, tmp_path
):
    server.start(models=True)
    page = new_page(reviewer="Ada")
    page.goto("/")
    write(page, "The post's text", f"Fire 🔥 in Paris, police say a cat escaped {MARKUP}")
    upload(page, "Its picture", "cat.jpg")
    page.get_by_role("button", name="Check the post").click()
    expect(page.get_by_text("· priority")).to_be_visible(timeout=FIRST_DOWNLOAD)
    expect(page.get_by_text(re.compile("logit|khicl@"))).to_have_count(0)
    page.get_by_role("tab", name="What moved the score").click()
    expect(page.locator("mark", has_text="Paris")).to_have_text("Paris")
    expect(page.get_by_text("$5 and $10 :red[x]").first).to_be_visible()
    expect(page.get_by_test_id("stImage").locator("img")).to_be_visible()
    expect(page.locator(".barlayer .point").first).to_be_attached()
    expect(page.locator(".paths canvas")).to_be_visible()

    page.get_by_test_id("stPlotlyChart").first.hover()
    with page.expect_download() as image:
        page.locator(".modebar-btn").first.click()
    assert image.value.path().read_bytes().startswith(b"\x89PNG")

    page.get_by_role("tab", name="Where the model looked").click()
    expect(page.get_by_text("nearest (+)").first).to_be_visible()
    page.get_by_role("tab", name="Words and regions").click()
    expect(page.get_by_text("integrated gradients")).to_be_visible()
    page.get_by_text("What if…").click()
    expect(page.get_by_text("With the change")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="With the model's charts").click()
    download.value.save_as(tmp_path / "report.html")
    page.get_by_role("button", name="Rumor").first.click()
    expect(page.get_by_text("Saved: rumor")).to_be_visible()
    page.get_by_role("tab", name="Entities").click()
    page.get_by_role("button", name="Remove").first.click()
    expect(page.get_by_text("Ada corrected its entities")).to_be_visible()
    assert len(next(every_item(workspace)).corrections) == 1

    page.get_by_role("button", name="Check another").click()
    page.get_by_role("tab", name="A claim and a document").click()
    write(page, "Claim", "The cafe serves espresso in red cups.")
    write(page, "Document", "The cafe reopened on Monday. Its espresso is served in red cups.")
    upload(page, "The claim's picture", "coffee-doctored.jpg")
    upload(page, "The document's picture", "coffee.jpg")
    page.get_by_role("button", name="Check the pair").click()
    expect(page.get_by_text("The document supports the claim")).to_be_visible(timeout=FIRST_DOWNLOAD)
    expect(page.get_by_text("may be doctored")).to_be_visible()
    expect(page.locator("mark", has_text="red cups")).to_be_visible()
    page.get_by_text("What if…").click()
    expect(page.get_by_text("With the change")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="With the model's charts").click()
    assert "may be doctored" in download.value.path().read_text(encoding="utf-8")
    page.get_by_role("button", name="Mark evidence").click()
    page.get_by_role("button", name="Mark those").click()
    expect(page.get_by_role("checkbox", name="red cups")).to_be_checked()
    settle(page)
    page.get_by_role("button", name="Done").click()
    page.get_by_role("button", name="Supported").first.click()
    expect(page.get_by_role("button", name="✓ Supported").first).to_be_visible()
    page.get_by_test_id("stFormSubmitButton").get_by_role("button", name="Altered").first.click()
    expect(page.get_by_text("Saved: text supported, picture altered")).to_be_visible()

    assert list(every_item(workspace))[-1].settled.evidence

    page.goto("/learn?lesson=sum&example=cafe&k=1")
    expect(page.get_by_text("This departs from the trained model")).to_be_visible()
    expect(page.get_by_text("the logit is exactly a sum")).to_be_visible()
    steps = {
        "1 Tokens": "becomes 64 numbers",
        "2 Dictionary": "learned atoms",
        "3 Compare": "In the logit",
        "4 A path": "Eq. 13 gives",
        "5 Signed": "not what moved the score",
        "Transformer attention": "spreads its attention",
        "Attention or attribution": "integrated gradients",
    }
    for step, sentence in steps.items():
        page.get_by_test_id("stButtonGroup").get_by_text(step).click()
        expect(page.get_by_text(sentence).first).to_be_visible()
        settle(page)
        expect(page.get_by_text("Something went wrong")).to_have_count(0)

    page.goto("/learn?example=" + next(name for name, each in samples().items() if each.case.task == "pair"))
    page.get_by_test_id("stButtonGroup").get_by_text("Attention").click()
    expect(page.get_by_text("Head (0 is their mean)")).to_be_visible()
    page.goto("/check")
    write(page, "The post's text", "Typed first")
    upload(page, "Its picture", "meme.jpg")
    page.get_by_role("button", name="Add the picture's lettering").click()
    expect(page.get_by_role("textbox", name="The post's text")).to_have_value(re.compile(r"Typed first\s+\w"))
    assert not server.has_torch()

    page.goto("about:blank")
    server.restart()
    page.goto("/history")
    expect(page.get_by_text("Fire 🔥 in Paris").first).to_be_attached()
    expect(page.get_by_text("text supported, picture altered").first).to_be_attached()

    page.goto("/desk")
    page.get_by_role("tab", name="Item history").click()
    page.get_by_role("textbox", name="The item's id").fill(next(every_item(workspace)).id)
    page.keyboard.press("Enter")
    with page.expect_download() as download:
        page.get_by_role("button", name="Report").click()
    assert "Label: rumor" in download.value.path().read_text(encoding="utf-8")

    page.set_content((tmp_path / "report.html").read_text(encoding="utf-8"))
    expect(page.get_by_text("$5 and $10 :red[x]").first).to_be_visible()
    expect(page.locator("canvas")).to_be_visible()
    expect(page.locator("img:not([src^='data:'])")).to_have_count(0)


def test_verdicts_can_be_logged_while_the_model_cannot_load(workspace, server, new_page):
    add_posts(workspace, 1)
    server.start(env={"FACTLOUPE_SCORING": "1"})
    page = new_page("Ada")
    page.goto("/review")
    expect(page.get_by_text("You can still log verdicts")).to_be_visible(timeout=180_000)
    read(page, "Post p0")
    page.get_by_role("button", name="Non-rumor").first.click()
    expect(page.get_by_text("Nothing is left")).to_be_visible()
    assert find_item(workspace, "p0").settled.model is None
