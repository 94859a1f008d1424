from playwright.sync_api import expect

from desk.duplicates.index import index_some
from desk.review.queue import Filters, next_item, skip_item
from desk.rows import Row
from desk.storage.adding import add_rows
from desk.storage.erasure import erase_item
from desk.storage.loading import find_item
from desk.storage.settings import set_review
from engine.cases import Pair, Post
from tests.desks import add_cases, add_posts, judge, picture, score
from tests.screens import SHARK, judged, note, on_screen, press, read, sees, visit
from tests.servers import wait_until


def test_the_queue_is_worked_from_the_keyboard_and_survives_a_restart(workspace, server, page):
    add_posts(workspace, 3)
    add_cases(workspace, pair=Pair("A claim", "A document", picture(1), picture(2)))
    score(workspace, 0.3, 0.9, 0.6)
    page.goto("/review")
    page.get_by_role("textbox", name="Your name").fill("Ada")
    page.get_by_role("button", name="Use this name").click()

    read(page, "Post p1")
    page.keyboard.type("779N1 or 2? Sure, us")
    page.keyboard.press("Escape")
    expect(note(page)).not_to_be_focused()
    page.keyboard.press("1")
    read(page, "Post p2")
    saved = find_item(workspace, "p1").settled
    assert (saved.reviewer, saved.rating, saved.note, saved.suggestion) == (
        "Ada",
        "false",
        "1 or 2? Sure, us",
        "rumor",
    )

    for following in ("Post p0", "A claim"):
        page.keyboard.press("s")
        read(page, following)
    for earlier in ("Post p0", "Post p2"):
        page.keyboard.press("u")
        on_screen(page, earlier)
    assert judged(workspace) == {"p1": ["rumor"]}
    server.restart()
    page.reload()
    read(page, "Post p2")
    page.keyboard.press("u")
    read(page, "Post p1")
    assert judged(workspace) == {}
    expect(note(page)).to_have_value("1 or 2? Sure, us")

    page.goto("/review?search=claim")
    read(page, "Post p1")
    page.keyboard.press("9")  # Clears the rating.
    page.keyboard.press("2")
    read(page, "A claim")
    page.keyboard.press("1")
    expect(page.get_by_role("button", name="✓ Supported").first).to_be_visible()
    page.keyboard.press("6")
    sees(page, "No match is waiting")
    assert judged(workspace) == {"p1": ["non-rumor"], "pair": ["Support_Text"]}
    assert find_item(workspace, "p1").settled.rating is None


def test_a_held_or_doubled_key_labels_one_item(workspace, new_page):
    add_posts(workspace, 6)
    page = new_page("Ada")
    page.goto("/review")
    read(page, "Post p0")
    page.keyboard.down("1")
    read(page, "Post p1")
    for _ in range(30):
        page.keyboard.down("1")
        page.wait_for_timeout(30)
    page.keyboard.up("1")
    read(page, "Post p1")
    assert judged(workspace) == {"p0": ["rumor"]}

    # Timed inside the page, so that a busy machine cannot stretch the gap into a second decision.
    twice = """gap => [0, gap].forEach(delay => setTimeout(() => ["keydown", "keyup"].forEach(type =>
        document.body.dispatchEvent(new KeyboardEvent(type,
            {key: "2", code: "Digit2", keyCode: 50, bubbles: true}))), delay))"""
    for number, gap in [(1, 20), (2, 200)]:
        page.evaluate(twice, gap)
        read(page, f"Post p{number + 1}")
    assert judged(workspace) == {"p0": ["rumor"], "p1": ["non-rumor"], "p2": ["non-rumor"]}


def test_copies_take_a_verdict_and_its_correction(workspace, new_page):
    hostile = "![x](/planted.png) <img src=/planted.png> :red[$5 and $10]"
    rows = [
        Row(1, "a", Post(SHARK), columns={"author": hostile}),
        Row(2, "b", Post(f"RT @x: {SHARK}")),
        Row(3, "c", Post(hostile, picture(1), more_images=(picture(2),))),
    ]
    add_rows(workspace, rows, hostile)
    index_some(workspace)
    page = new_page("Ada")
    page.goto("/review")
    page.get_by_text("Same verdict for").click()
    read(page, SHARK)
    expect(page.get_by_text("$5 and $10").first).to_be_visible()
    page.keyboard.press("1")
    read(page, hostile)
    expect(page.locator("img[src*=planted]")).to_have_count(0)
    assert find_item(workspace, "b").settled.copied_from == "a"
    expect(page.get_by_text("The post has 2 pictures")).to_be_visible()

    page.get_by_role("textbox", name="Search").fill("a")
    page.keyboard.press("Enter")
    page.get_by_role("button", name=f"{SHARK} Done: rumor", exact=True).click()
    read(page, SHARK)
    expect(page.get_by_role("checkbox", name="Same verdict for")).to_be_checked()
    page.keyboard.press("2")
    wait_until(lambda: find_item(workspace, "b").settled.label == "non-rumor")


def test_a_blind_disagreement_goes_to_the_adjudicator(workspace, new_page):
    add_posts(workspace, 1)
    score(workspace, 0.9)
    set_review(workspace, "batch", 2, blind=True)
    judge(workspace, "p0", "Ada", note="Ada's reason")
    ben = new_page("Ben")
    ben.goto("/history?label=rumor")
    sees(ben, "No verdict matches")
    ben.goto("/review")
    read(ben, "Post p0")
    assert not any(secret in ben.inner_text("body") for secret in ("Ada", "90%", "made-up"))
    ben.keyboard.press("2")
    sees(ben, "now disputed (Ada: rumor)")
    visit(ben, "/review?status=Disputed", "Post p0")  # Only to look.

    chief = new_page("Chief")
    chief.goto("/review?status=Disputed")
    expect(chief.get_by_text("Ada's reason").first).to_be_visible()
    read(chief, "Post p0")
    chief.keyboard.press("1")
    expect(chief.get_by_text("Nothing is left")).to_be_visible()
    item = find_item(workspace, "p0")
    assert [(each.blind, each.adjudicated, each.model) for each in item.verdicts[1:]] == [
        (True, False, None),
        (False, True, "made-up@1"),
    ]

    chief.goto("/desk")
    chief.get_by_role("tab", name="Agreement").click()
    expect(chief.get_by_text("100% of the answers were given blind")).to_be_visible()
    chief.get_by_role("tab", name="Item history").click()
    chief.get_by_role("textbox", name="The item's id").fill("p0")
    chief.keyboard.press("Enter")
    chief.get_by_role("button", name="Erase").click()
    chief.get_by_role("button", name="Erase for good").click()
    expect(chief.get_by_text("No item has the id")).to_be_visible()


def test_blind_review_shows_only_the_columns_that_an_admin_chose(workspace, new_page):
    columns = {"author": "A neighbour", "label_name": "Pants on fire", "veracity": "Invented"}
    add_rows(workspace, [Row(1, "a", Post(SHARK), columns=columns)], "batch")
    chief = new_page("Chief")
    chief.goto("/desk")
    chief.get_by_text("Blind: hide").click()
    chief.get_by_role("combobox", name="Columns to show in blind review").click()
    chief.get_by_role("option", name="author").click()
    chief.keyboard.press("Escape")
    chief.get_by_role("button", name="Apply to this batch").click()
    wait_until(lambda: find_item(workspace, "a").blind)

    ben = new_page("Ben")
    ben.goto("/review")
    read(ben, SHARK)
    for seen in (ben.text_content("body"), ben.request.get("/api/items/a?reviewer=Ben").text()):
        assert [value in seen for value in columns.values()] == [True, False, False]


def test_an_undone_verdict_is_corrected_on_its_own_item_although_a_colleague_has_it(workspace, new_page):
    add_posts(workspace, 3)
    set_review(workspace, "batch", 2, blind=False)
    ada = visit(new_page("Ada"), "/review", "Post p0")
    ada.keyboard.press("1")
    on_screen(ada, "Post p1")
    assert next_item(workspace, "Ben", Filters()).id == "p0"
    ada.keyboard.press("u")
    read(ada, "Post p0")
    ada.keyboard.press("2")
    read(ada, "Post p1")
    assert judged(workspace) == {"p0": ["non-rumor"]}

    note(ada).fill("Worth keeping")
    judge(workspace, "p1", "Ben")
    press(ada, "Non-rumor")
    sees(ada, "Ben judged this item while you had it open")
    expect(note(ada)).to_have_value("Worth keeping")
    erase_item(workspace, "p1")
    press(ada, "Non-rumor")
    sees(ada, "This item was erased")
    expect(note(ada)).to_have_value("Worth keeping")
    press(ada, "Go on to the next item")
    on_screen(ada, "Post p2")
    assert judged(workspace) == {"p0": ["non-rumor"]}


def test_a_draft_outlasts_a_reload_another_page_and_a_skip_and_typing_presses_no_shortcut(
    workspace, new_page
):
    add_posts(workspace, 2)
    page = visit(new_page("Ada"), "/review", "Post p0")
    page.keyboard.type("this is 1 sentence")
    page.wait_for_timeout(1050)
    page.keyboard.type("8eOld photo")
    note(page).click()
    page.keyboard.type("Half a thought")

    def has_the_draft():
        on_screen(page, "Post p0")
        expect(note(page)).to_have_value("Half a thought")
        expect(page.get_by_role("textbox", name="Public explanation")).to_have_value("Old photo")
        expect(page.get_by_role("radio", name="Misleading")).to_be_checked()

    page.reload()
    has_the_draft()
    page.get_by_role("link", name="History").click()
    sees(page, "There are no verdicts here")
    page.get_by_role("link", name="Review").click()
    read(page, "Post p0")
    press(page, "Skip")
    on_screen(page, "Post p1")
    expect(note(page)).to_have_value("")
    press(page, "Undo")
    has_the_draft()
    assert judged(workspace) == {}


def test_a_search_finds_what_is_done_skipped_or_held_and_a_refusal_leaves_the_page(workspace, new_page):
    add_cases(
        workspace, **{id: Post(f"A hoax🤔, {id}") for id in ("held", "done", "skipped")}, other=Post("Else")
    )
    next_item(workspace, "Ben", Filters())
    judge(workspace, "done", "Ben")
    skip_item(workspace, "Ada", "skipped")
    page = new_page("Ada")
    page.goto("/review?search=hoax")
    for said in ("3 found", "Done: rumor", "skipped by you", "Ben (has it open)"):
        sees(page, said)
    press(page, "Ben (has it open)")
    sees(page, "Ben has this item open")
    press(page, "skipped by you")
    on_screen(page, "A hoax🤔, skipped")
