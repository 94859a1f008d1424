from playwright.sync_api import expect

from desk.duplicates.index import index_some
from desk.rows import Row
from desk.storage.adding import add_rows
from desk.storage.loading import every_item, find_item
from desk.storage.settings import set_review
from engine.cases import Pair, Post
from tests.desks import add_cases, add_posts, judge, picture, score
from tests.servers import wait_until

SHARK = "A shark is swimming down the flooded motorway"


def read(page, text):
    """Waits for the item, and then as long as a person would before answering."""
    expect(page.get_by_text(text, exact=True).first).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_role("textbox", name="Note")).to_be_visible()
    expect(page.get_by_role("radiogroup", name="Rating")).to_be_visible()
    page.wait_for_function("window.factloupeKeys")
    page.wait_for_timeout(700)


def judged(workspace):
    return {
        item.id: [each.overall for each in item.standing] for item in every_item(workspace) if item.standing
    }


def test_the_queue_is_worked_from_the_keyboard_and_survives_a_restart(workspace, server, page):
    add_posts(workspace, 3)
    add_cases(workspace, pair=Pair("A claim", "A document", picture(1), picture(2)))
    score(workspace, 0.3, 0.9, 0.6)
    server.start()
    page.goto("/review")
    page.get_by_role("textbox", name="Your name").fill("Ada")
    page.get_by_role("button", name="Use this name").click()

    read(page, "Post p1")
    page.keyboard.type("9n1 or 2?")
    page.keyboard.press("Escape")
    expect(page.get_by_role("textbox", name="Note")).not_to_be_focused()
    page.keyboard.press("1")
    read(page, "Post p2")
    saved = find_item(workspace, "p1").settled
    assert (saved.reviewer, saved.rating, saved.note, saved.suggestion) == (
        "Ada",
        "false",
        "1 or 2?",
        "rumor",
    )

    page.keyboard.press("s")
    read(page, "Post p0")
    page.keyboard.press("u")
    read(page, "Post p2")
    server.restart()
    page.reload()
    read(page, "Post p2")
    page.keyboard.press("u")
    read(page, "Post p1")
    assert judged(workspace) == {}
    expect(page.get_by_role("textbox", name="Note")).to_have_value("1 or 2?")

    page.goto("/review?search=claim")
    read(page, "Post p1")
    page.keyboard.press("2")
    read(page, "A claim")
    page.keyboard.press("1")
    expect(page.get_by_role("button", name="✓ Supported").first).to_be_visible()
    page.keyboard.press("6")
    expect(page.get_by_text("Nothing is left")).to_be_visible()
    assert judged(workspace) == {"p1": ["non-rumor"], "pair": ["Support_Text"]}


def test_a_held_or_doubled_key_labels_one_item(workspace, server, new_page):
    add_posts(workspace, 6)
    server.start()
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


def test_copies_take_a_verdict_and_a_source_makes_a_pair(workspace, server, new_page):
    hostile = "![x](/planted.png) <img src=/planted.png> :red[$5 and $10]"
    rows = [
        Row(1, "a", Post(SHARK), columns={"author": hostile}),
        Row(2, "b", Post(f"RT @x: {SHARK}")),
        Row(3, "c", Post(hostile, picture(1), more_images=(picture(2),))),
    ]
    add_rows(workspace, rows, hostile)
    index_some(workspace)
    server.start()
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

    page.get_by_role("button", name="Attach a source").click()
    page.get_by_role("textbox", name="The source's text").fill("It never happened.")
    page.get_by_role("button", name="Make a pair").click()
    expect(page.get_by_role("button", name="Refuted").first).to_be_visible()
    assert list(every_item(workspace))[-1].parent == "c"


def test_a_blind_disagreement_goes_to_the_adjudicator(workspace, server, new_page):
    add_posts(workspace, 1)
    score(workspace, 0.9)
    set_review(workspace, "batch", 2, blind=True)
    judge(workspace, "p0", "Ada", note="Ada's reason")
    server.start()
    ben = new_page("Ben")
    ben.goto("/history")
    expect(ben.get_by_text("hidden from you")).to_be_visible()
    ben.goto("/review")
    read(ben, "Post p0")
    assert not any(secret in ben.inner_text("body") for secret in ("Ada", "90%", "made-up"))
    ben.keyboard.press("2")
    expect(ben.get_by_text("Nothing is left")).to_be_visible()

    chief = new_page("Chief")
    chief.goto("/review?status=Disputed")
    expect(chief.get_by_text("Ada's reason")).to_be_visible()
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


def test_blind_review_shows_only_the_columns_that_an_admin_chose(workspace, server, new_page):
    columns = {"author": "A neighbour", "label_name": "Pants on fire", "veracity": "Invented"}
    add_rows(workspace, [Row(1, "a", Post(SHARK), columns=columns)], "batch")
    server.start()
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
