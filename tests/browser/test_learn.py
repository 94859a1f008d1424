import re
from contextlib import suppress

from playwright.sync_api import TimeoutError, expect

from tests.screens import at_rest
from tests.servers import wait_until


def block(page, title):
    at_rest(page)
    page.get_by_role("button", name=f"Block: {title}", exact=True).click()


def choose(page, label, option):
    """A list that opens while the page is still being drawn may close again."""

    def chosen():
        at_rest(page)
        page.get_by_role("combobox", name=label).click()
        with suppress(TimeoutError):
            page.get_by_role("option", name=option).first.click(timeout=3000)
            return True
        page.keyboard.press("Escape")

    wait_until(chosen)


def test_a_class_works_through_the_lessons(tiny_desk, server, page):
    server.start("--learn-only", models=True)
    page.goto("/?lesson=sum&example=cafe&k=1&alpha=0.5&blocks=Text&step=2+Dictionary")
    expect(page.get_by_text("This departs from the trained model")).to_be_visible()

    at_rest(page)
    page.get_by_role("button", name="A lesson on this post").click()
    page.get_by_role("button", name="Where the graph counts").click()
    expect(page.get_by_text("Nearest pairs: λ is the softmax")).to_be_visible()
    expect(page.get_by_text("This departs from the trained model")).to_have_count(0)
    expect(page).to_have_url(re.compile(r"\?(lesson=fit&?|example=cafe&?){2}$"))

    choose(page, "Swap the picture", "cat")
    expect(page.get_by_text("Nearest pairs: λ is the softmax")).to_have_count(2)
    choose(page, "Set a weight by hand", "nearest 1")
    page.get_by_role("slider", name="Its softmax").press("End")
    expect(page.get_by_text("With your weight")).to_be_visible()

    block(page, "Dictionary")
    expect(page.get_by_text("the dictionary: learned vectors")).to_be_visible()

    page.get_by_role("button", name="Choose another").click()
    page.get_by_role("button", name="A score is a sum").click()
    expect(page.get_by_text("the logit is exactly a sum")).to_be_visible()
    expect(page).to_have_url(re.compile(r"\?(lesson=sum&?|example=cafe&?){2}$"))
    block(page, "Text")
    page.get_by_role("button", name="Layer 2, head 1", exact=True).click()
    expect(page).to_have_url(re.compile("layer=2"))
    expect(page).to_have_url(re.compile("head=1"))
