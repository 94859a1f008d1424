"""From an empty library to a source on a post, with the real models."""

from playwright.sync_api import expect

from desk.storage.loading import every_item
from desk.storage.settings import Settings, write_settings
from engine.cases import Post
from tests.desks import add_cases
from tests.libraries import CHECKS, DOCUMENT, POST, write_rows
from tests.servers import wait_until


def test_a_desk_fills_its_library_and_uses_it(workspace, services, server, new_page, tmp_path):
    add_cases(workspace, tip=Post(POST))
    write_settings(workspace, Settings(look_ups=True, google_key="key"))
    review = {
        "claimReviewed": CHECKS[0]["claim"],
        "url": CHECKS[0]["url"],
        "reviewRating": {"alternateName": "False"},
    }
    services.replies += [{"dataFeedElement": [{"item": [review]}]}, (429, {}, b"")]
    server.start(models=True)
    page = new_page("Ada")
    page.goto("/review")
    expect(page.get_by_text("This needs checking")).to_be_visible()
    expect(page.get_by_text("The library is empty")).to_be_visible()
    page.get_by_role("button", name="Add the public feed").dblclick()

    page.goto("/library")
    expect(page.get_by_text("1 added")).to_be_visible()
    page.locator("input[type=file]").set_input_files(
        write_rows(tmp_path / "own.jsonl", [*CHECKS[1:], DOCUMENT])
    )
    expect(page.get_by_text("own.jsonl")).to_be_visible()
    page.get_by_role("button", name="Add to the library").click()
    expect(page.get_by_text("2 fact-checks · 1 document")).to_be_visible()
    for check in CHECKS[1:]:
        page.get_by_label("A claim or a post").fill(check["claim"])
        page.keyboard.press("Enter")
        expect(page.get_by_test_id("stHtml").get_by_text(check["claim"])).to_be_visible()
        expect(page.locator("a[href^='javascript'], img[src=x]")).to_have_count(0)

    page.goto("/review")
    expect(page.get_by_text("checks.example rated it “False”")).to_be_visible()
    expect(page.get_by_text("The claim seems refuted")).to_be_visible()
    page.get_by_role("button", name="Use as a source").first.dblclick()
    expect(page.get_by_text("Sources: 1")).to_be_visible()
    (item,) = every_item(workspace)
    assert ([source.url for source in item.sources], item.verdicts) == ([CHECKS[0]["url"]], ())

    assert wait_until(lambda: next(every_item(workspace)).earlier_check) == "checks.example: False"

    page.get_by_text("Look it up online").click()
    expect(page.get_by_text("Only these words are sent")).to_be_visible()
    assert len(services.asked) == 1
    page.get_by_role("button", name="Send to Google").click()
    expect(page.get_by_text("too many requests")).to_be_visible()
