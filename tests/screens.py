"""Short ways to work a page."""

from playwright.sync_api import expect

from desk.storage.loading import every_item

SHARK = "A shark is swimming down the flooded motorway"


def at_rest(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def on_screen(page, text):
    """Waits until Review shows the item with this text."""
    expect(page.get_by_role("textbox", name="The claim", exact=True)).to_have_value(text)
    at_rest(page)
    expect(note(page)).to_be_visible()
    expect(page.get_by_role("radiogroup", name="Rating")).to_be_visible()
    page.wait_for_function("window.factloupeKeys")


def read(page, text):
    """Waits for the item, and then as long as a person would before answering."""
    on_screen(page, text)
    page.wait_for_timeout(650)


def visit(page, address, text):
    page.goto(address)
    read(page, text)
    return page


def note(page):
    return page.get_by_role("textbox", name="Private note")


def press(page, name):
    page.get_by_role("button", name=name).filter(visible=True).first.click()


def sees(page, text):
    expect(page.get_by_text(text).filter(visible=True).first).to_be_visible()


def cells(page, text):
    """Those of a table, which is a canvas with a copy for screen readers."""
    return page.get_by_test_id("stDataFrame").locator("td").filter(has_text=text)


def click_cell(page, row, x):
    """In a table whose rows are 62 pixels high."""
    table = page.get_by_test_id("stDataFrame").bounding_box()
    page.mouse.move(*(place := (table["x"] + x, table["y"] + 66 + 62 * row)))
    page.wait_for_timeout(100)
    page.mouse.click(*place, delay=30)


def judged(workspace):
    return {
        item.id: [each.overall for each in item.standing] for item in every_item(workspace) if item.standing
    }
