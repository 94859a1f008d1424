"""From a tip to a report: the claim, the sources, the picture and the verdict."""

from playwright.sync_api import expect

from desk.review.queue import Filters, next_item
from desk.review.verdicts import correct_entities
from desk.storage.loading import every_item, find_item
from engine.cases import Pair, Post
from engine.entities.records import Entity
from tests.desks import add_cases, judge, photo, picture
from tests.screens import SHARK, at_rest, judged, note, on_screen, press, sees, visit
from tests.servers import wait_until

PASTE = """async content => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([new Uint8Array(content)], "image.png", {type: "image/png"}));
    document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
}"""


def report(page):
    with page.expect_download() as download:
        press(page, "Report")
    return download.value.path().read_text(encoding="utf-8")


def test_a_source_is_judged_without_leaving_its_item_and_reaches_the_report(workspace, server, new_page):
    add_cases(workspace, tip=Post(SHARK), other=Post("Another"))
    page = visit(new_page("Ada"), "/review", SHARK)
    note(page).fill("Ask the coastguard")
    page.get_by_role("textbox", name="The claim", exact=True).fill("A shark swam on the M4")
    wait_until(lambda: find_item(workspace, "tip").claim == "A shark swam on the M4")
    press(page, "Attach a source")
    page.get_by_role("textbox", name="Its link").fill(f"{server.url}/check")
    page.get_by_role("dialog").get_by_role("button", name="Attach", exact=True).click()
    sees(page, "is a private address")
    page.get_by_role("textbox", name="Paste its text").fill("It rained 🌧 all day. The photo is a montage.")
    press(page, "Keep the text")
    page.get_by_role("checkbox", name="The photo is a montage.").click()
    wait_until(lambda: find_item(workspace, "tip").sources[0].quotes)
    page.get_by_role("radio", name="Refuted").click()
    wait_until(lambda: find_item(workspace, "tip").sources[0].stance)
    page.keyboard.press("1")
    assert next_item(workspace, "Ben", Filters()).id == "other"
    press(page, "Done")
    sees(page, "claim refuted, 1 quoted")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(note(page)).to_have_value("Ask the coastguard")
    assert (judged(workspace), len(list(every_item(workspace)))) == ({}, 2)

    page.keyboard.type("9eThe photo was made in 2011.")
    page.keyboard.press("Escape")
    expect(page.get_by_role("textbox", name="Public explanation")).not_to_be_focused()
    page.keyboard.press("1")
    sees(page, "Nothing is left")
    visit(page, "/review?status=Done", "A shark swam on the M4")
    written = report(page)
    shown = ["A shark swam on the M4</h1>", ">false<", "made in 2011", "<ol>", "The photo is a montage."]
    assert sorted(shown, key=written.index) == shown
    with page.expect_download() as download:
        press(page, "ClaimReview")
    assert '"claimReviewed": "A shark swam on the M4"' in (markup := download.value.path().read_text("utf-8"))
    assert "coastguard" not in written + markup


def test_evidence_is_marked_and_unmarked_and_saved_with_the_verdict(workspace, new_page):
    add_cases(workspace, pair=Pair("It is shut.", document := "Rain 🌧 fell. The bridge is open. Cars cross."))
    page = visit(new_page("Ada"), "/review", "It is shut.")
    press(page, "Mark evidence")
    with_each_run = page.get_by_role("dialog").get_by_role("checkbox")
    for place in (0, 1, 0):
        with_each_run.nth(place).click()
    page.wait_for_timeout(200)
    at_rest(page)
    page.keyboard.press("Escape")
    sees(page, "1 marked: “The bridge is open.”")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.keyboard.press("3")
    (span,) = wait_until(lambda: find_item(workspace, "pair").settled).evidence
    assert document[span.start : span.end] == "The bridge is open."


def test_a_picture_zooms_is_copied_and_is_sent_nowhere(workspace, new_page):
    add_cases(workspace, tip=Post(SHARK, photo(size=(1600, 1200))))
    page = visit(new_page("Ada", permissions=["clipboard-read", "clipboard-write"]), "/review", SHARK)
    sees(page, "Place: 48.85833° N, 2.29444° E")
    page.get_by_test_id("stImage").locator("img").click()
    press(page, "Zoom in")
    zoomed = page.locator("dialog img")
    wait_until(lambda: zoomed.evaluate("image => image.naturalWidth") == 1600)
    assert zoomed.bounding_box()["width"] > 1440
    page.keyboard.press("1")
    page.keyboard.press("Escape")

    page.evaluate("() => { window.open = (...given) => { window.opened = given; }; }")
    press(page, "Reverse search")
    page.get_by_role("link", name="TinEye").click()
    sees(page, "Paste it at TinEye")
    assert page.evaluate("window.opened") == ["https://tineye.com/", "_blank", "noopener,noreferrer"]
    copied = page.evaluate("""async () => {
        const [entry] = await navigator.clipboard.read();
        return (await createImageBitmap(await entry.getType("image/png"))).width;
    }""")
    assert (copied, judged(workspace)) == (1600, {})


def test_check_keeps_its_input_and_shows_what_is_stored(workspace, new_page):
    page = new_page("Ada")
    page.goto("/")
    text = page.get_by_role("textbox", name="The post's text")
    text.fill("A shrak")
    page.wait_for_function("window.factloupeKeys")
    expect(page.locator("input[type=file]").first).to_be_attached()
    page.evaluate(PASTE, list(picture(1)))
    sees(page, "Add the picture's lettering")
    press(page, "Check the post")
    sees(page, "cannot be loaded")
    press(page, "Back to the input")
    expect(text).to_have_value("A shrak")
    text.fill(SHARK)
    press(page, "Check the post")
    on_screen(page, SHARK)
    note(page).fill("Not yet sure")
    page.reload()
    on_screen(page, SHARK)
    expect(note(page)).to_have_value("Not yet sure")
    assert list(every_item(workspace)) == []

    page.keyboard.press("9")
    press(page, "Rumor")
    sees(page, "Saved: rumor; rated false")
    assert ">false<" in report(page)
    press(page, "Change")
    note(page).fill("A slip")
    press(page, "Non-rumor")
    sees(page, "Saved: non-rumor")
    press(page, "Undo")
    sees(page, "Saved: rumor; rated false")
    press(page, "Change")
    expect(note(page)).to_have_value("Not yet sure")
    (item,) = every_item(workspace)
    assert item.picture.read_bytes() == picture(1)


def test_a_damaged_file_blocks_the_check_and_an_imported_posts_verdict_is_shown(workspace, new_page):
    add_cases(workspace, tip=Post(SHARK))
    correct_entities(workspace, "tip", "Ben", (Entity(label="motorway", source="text"),))
    judge(workspace, "tip", "Ben", rating="satire")
    page = new_page("Ada")
    page.goto("/check")
    page.get_by_role("tab", name="A claim and a document").click()
    uploader = page.get_by_test_id("stFileUploader").filter(has_text="Or its file").locator("input")
    uploader.set_input_files({"name": "good.txt", "mimeType": "text/plain", "buffer": b"The bridge is open."})
    expect(page.get_by_role("textbox", name="Document", exact=True)).to_have_value("The bridge is open.")
    uploader.set_input_files({"name": "cut.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.4 cut"})
    sees(page, "cut.pdf is damaged")
    press(page, "Check the pair")
    sees(page, "A file could not be read")
    sees(page, "cut.pdf is damaged")

    page.get_by_role("tab", name="A post").click()
    page.get_by_role("textbox", name="The post's text").fill(SHARK)
    press(page, "Check the post")
    sees(page, "Ben: rumor; rated satire")
    sees(page, "Ben corrected its entities")
