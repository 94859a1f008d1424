import httpx
import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from desk.review.people import issue_token, revoke_tokens
from desk.storage.loading import find_item
from engine.cases import Post
from tests.desks import add_cases, picture


def status(url):
    return httpx.get(url, trust_env=False).status_code


def test_nothing_is_served_before_sign_in_or_after_revocation(workspace, server, page):
    add_cases(workspace, a=Post("A secret post", picture(1)), b=Post("Another"))
    token = issue_token(workspace, "Ada", "reviewer")
    server.start()
    page.goto("/review?search=secret")
    for typed in ("wrong", token):
        page.get_by_label("Your token").fill(typed)
        page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("textbox", name="Private note")).to_be_visible()
    assert page.url == f"{server.url}/review?search=secret"
    expect(page.get_by_role("link", name="Desk")).to_have_count(0)

    shown = page.locator("img[src*='/media/']").first.evaluate("image => image.src")
    assert page.request.get(shown).ok
    assert {status(url) for url in (shown, server.url, f"{server.url}/api/items")} == {401}
    with pytest.raises(InvalidStatus):
        connect(f"ws://127.0.0.1:{server.port}/_stcore/stream", proxy=None)

    page.wait_for_timeout(700)
    revoke_tokens(workspace, "Ada")
    page.get_by_role("button", name="Non-rumor").first.click()
    expect(page.get_by_label("Your token")).to_be_visible()
    assert find_item(workspace, "a").verdicts == ()

    token = issue_token(workspace, "Ben", "reviewer")
    for elsewhere in (
        "//elsewhere.test",
        "/\\elsewhere.test",
        "/\t/elsewhere.test",
        "https://elsewhere.test",
    ):
        answer = httpx.post(
            f"{server.url}/sign-in", data={"token": token, "next": elsewhere}, trust_env=False
        )
        assert answer.headers["location"] == "/"


def test_a_class_gets_the_learn_page_and_nothing_of_the_desk(workspace, server, page):
    add_cases(workspace, a=Post("A secret post"))
    issue_token(workspace, "Ada", "admin")
    server.start("--learn-only")
    page.goto("/review")
    expect(page.get_by_text("Page not found")).to_be_visible()
    expect(page.get_by_role("link", name="Review")).to_have_count(0)
    assert "secret" not in page.content() + page.request.get("/api/items").text()


def test_signing_out_in_one_window_refuses_a_label_in_another(workspace, server, page):
    add_cases(workspace, a=Post("A secret post"))
    token = issue_token(workspace, "Ada", "reviewer")
    server.start()
    page.request.post("/sign-in", form={"token": token})
    page.goto("/review")
    expect(page.get_by_text("A secret post").first).to_be_visible()
    other = page.context.new_page()
    other.goto("/you")
    other.get_by_role("link", name="Sign out").click()
    expect(other.get_by_label("Your token")).to_be_visible()
    page.evaluate("document.querySelector('[class*=non-rumor] button')?.click()")  # Unless it has noticed.
    expect(page.get_by_label("Your token")).to_be_visible()
    assert find_item(workspace, "a").verdicts == ()


def test_a_page_that_did_not_pass_the_gate_has_no_permission():
    def script():
        import streamlit as st

        from desk.review.rules import Permission
        from ui.people import allowed

        st.json([each for each in Permission if allowed(each)])

    assert AppTest.from_function(script, default_timeout=60).run().json[0].value == "[]"
