import re

from playwright.sync_api import expect

from db import jobs
from desk.duplicates.groups import group_some
from desk.duplicates.index import index_some
from desk.jobs.retraining import LabelInDoubt, Recheck
from desk.review.verdicts import withdraw_verdict
from desk.storage import store
from desk.storage.loading import every_item
from engine.cases import Post
from tests.desks import add_cases, add_posts, judge, picture, score
from tests.screens import SHARK, at_rest, cells, click_cell, judged, on_screen, press, read, sees

CONTRASTS = """() => [...document.querySelectorAll('[data-testid="stCaptionContainer"]')].map(caption => {
    const channels = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(Number);
    const paper = channels(getComputedStyle(document.querySelector('[data-testid="stApp"]')).backgroundColor);
    const {color, opacity} = getComputedStyle(caption);
    const ink = channels(color).map((value, place) => value * opacity + paper[place] * (1 - opacity));
    const linear = value => value <= 10 ? value / 3294 : (value / 269 + 0.0521) ** 2.4;
    const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
    return Math.max(light(ink) / light(paper), light(paper) / light(ink));
})"""


def test_the_first_page_folds_copies_and_sweeps_assigns_and_opens_rows(workspace, new_page):
    add_cases(
        workspace, a=Post(SHARK, picture(1)), b=Post(f"RT @x: {SHARK}"), c=Post("Hello"), d=Post("Thanks")
    )
    index_some(workspace)
    group_some(workspace)
    score(workspace, 0.9, 0.8, 0.3, 0.2)
    page = new_page("Ada")
    with page.expect_response(re.compile("/api/pictures/")) as thumbnail:
        page.goto("/?kind=Posts")
    assert thumbnail.value.ok
    expect(page.get_by_role("heading", name="Factloupe")).to_be_visible()
    expect(cells(page, "Not judged")).to_have_count(3)
    assert min(page.evaluate(CONTRASTS)) >= 4.5

    for row in (0, 1):
        click_cell(page, row, 16)
        sees(page, f"Nothing to check ({row + 1} with 1 copy)")
    press(page, "Nothing to check")
    expect(cells(page, "Not judged")).to_have_count(1)
    assert [item.settled and item.settled.bulk for item in every_item(workspace)] == [True, True, True, None]
    press(page, "Undo")
    expect(cells(page, "Not judged")).to_have_count(3)
    assert judged(workspace) == {}

    at_rest(page)
    click_cell(page, 2, 16)
    sees(page, "Nothing to check (1)")
    press(page, "Assign")
    press(page, "Assign them")
    expect(cells(page, "Ada (assigned)")).to_have_count(1)
    at_rest(page)
    click_cell(page, 1, 60)
    read(page, "Hello")
    assert "/review?kind=Posts" in page.url
    page.keyboard.press("2")
    on_screen(page, "Thanks")


def test_history_is_searched_and_filtered_and_says_which_verdict_stands(workspace, new_page):
    add_posts(workspace, 2)
    judge(workspace, "p0", rating="true", note="The mayor's office")
    judge(workspace, "p0", rating="false", note="The mayor denies it")
    withdraw_verdict(workspace, "p1", judge(workspace, "p1", note="Ask the mayor").verdicts[0].token, "Ada")
    judge(workspace, "p1", label="non-rumor")
    page = new_page("Ada", color_scheme="dark")
    page.goto("/history?search=mayor")
    expect(cells(page, re.compile("^(Stands|Replaced|Undone)$"))).to_have_text(
        ["Undone", "Stands", "Replaced"]
    )
    assert min(page.evaluate(CONTRASTS)) >= 4.5
    page.get_by_role("combobox", name="Rating").click()
    page.get_by_role("option", name="true").click()
    sees(page, "1 verdict.")


def test_a_label_to_check_again_opens_and_leaves_the_list_once_corrected(workspace, new_page):
    add_posts(workspace, 2)
    doubted = [LabelInDoubt(id=judge(workspace, id).id, label="rumor", likelihood=0.1) for id in ("p0", "p1")]
    with store.writing(workspace) as connection:
        work = Recheck(slot="en", doubted=doubted).model_dump(mode="json")
        jobs.add(connection, token="t", queue=Recheck.queue, kind="Recheck", work=work, state="done")
    page = new_page("Ada")
    page.goto("/models")
    press(page, "Post p1")
    read(page, "Post p1")
    page.keyboard.press("2")
    sees(page, "Nothing is left")
    page.get_by_role("link", name="Models").click()
    sees(page, "1 of 2 have since been changed")
    expect(page.get_by_role("button", name="Post p")).to_have_text([re.compile("Post p0")])
