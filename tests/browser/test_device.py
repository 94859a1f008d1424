import re

from playwright.sync_api import expect

from tests.desks import add_posts
from tests.servers import wait_until


def test_the_sidebar_says_why_a_device_is_not_used(server, page, workspace):
    add_posts(workspace, 1)
    server.start(env={"FACTLOUPE_DEVICE": "cuda:99", "FACTLOUPE_SCORING": "1"})
    wait_until(lambda: "is not used" in server.log.read_text())
    page.goto("/import")
    expect(page.get_by_text(re.compile("Models run on: CPU. CUDA.+ is not used, because"))).to_be_visible()
    assert not server.has_torch()
