import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.servers import Server

PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)


@pytest.fixture
def server(workspace, tmp_path):
    """Not started yet, so that a test can fill the workspace and choose the options."""
    server = Server(tmp_path)
    yield server
    server.kill()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def new_page(browser, server):
    """Opens a window with cookies of its own. The test fails if any window tries another host."""
    contexts, strays = [], []

    def note(url):
        parts = urlsplit(url)
        if parts.scheme not in ("data", "blob") and parts.netloc != urlsplit(server.url).netloc:
            strays.append(url)

    def open_page(reviewer=None, **options):
        context = browser.new_context(viewport={"width": 1440, "height": 900}, base_url=server.url, **options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE)
        context.on("request", lambda request: note(request.url))
        # What the server's policy stops is never requested, but it was tried.
        context.on(
            "console", lambda line: "Content Security Policy" in line.text and strays.append(line.text)
        )
        if reviewer:
            context.add_cookies([{"name": "factloupe_reviewer", "value": reviewer, "url": server.url}])
        page = context.new_page()
        page.on("websocket", lambda socket: note(socket.url))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not strays


@pytest.fixture
def page(new_page):
    return new_page()
