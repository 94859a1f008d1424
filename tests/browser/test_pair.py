from urllib.parse import urlencode

from playwright.sync_api import expect

CLAIM = "<img src=//example.invalid/a> ![x](b) :red[It] is open."


def test_a_pair_can_be_checked_flipped_and_taught_and_its_markup_stays_text(server, page):
    server.start("--no-scoring", models=True)
    page.goto("/")
    page.get_by_role("button", name="A true caption, a doctored photo").click()
    expect(page.get_by_text("so one may be doctored")).to_be_visible(timeout=180_000)
    expect(page.locator("mark", has_text="supports")).to_contain_text("red cups")
    expect(page.get_by_text("Supports: in the document's own voice")).to_be_visible()
    expect(page.get_by_text("FACTIFY label: Support_Text")).to_be_in_viewport()

    sources = []
    for view in ("Claim", "Document, aligned"):
        page.locator("button").filter(has=page.get_by_text(view, exact=True)).click()
        picture = page.get_by_test_id("stImage").locator("img")
        expect(picture).to_have_count(1)
        for earlier in sources:
            expect(picture).not_to_have_attribute("src", earlier)
        sources.append(picture.get_attribute("src"))

    lesson = "/learn?" + urlencode({"claim": CLAIM, "document": "It is shut."})
    page.goto(f"{lesson}&pair_step=Attribution")
    expect(page.get_by_text("The words that most moved")).to_be_visible(timeout=180_000)
    expect(page.get_by_text(CLAIM)).to_have_count(2)
    expect(page.locator(".barlayer .point").first).to_be_visible()

    page.goto(f"{lesson}&pair_step=Attention&pair_layer=3&pair_head=5")
    expect(page.locator(".heatmaplayer image")).to_be_visible()
    expect(page.get_by_test_id("stSliderThumbValue")).to_have_text(["3", "5"])
    page.locator("button").filter(has_text="Grid").click()
    expect(page.get_by_text("4B: Support_Multimodal")).to_be_visible()
    assert "pair_step=Grid" in page.url
