"""A team's desk behind a real nginx with TLS, set up with the manual's own block."""

import re
import shutil
import socket
import ssl
import subprocess

import httpx
import pytest
import trustme

from desk.review.people import issue_token
from desk.storage.loading import find_item
from engine.cases import Post
from tests.desks import add_cases, picture
from tests.screens import SHARK, note, on_screen, press, read, sees
from tests.servers import ROOT, wait_until

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
AROUND = """daemon off; master_process off; pid {folder}/nginx.pid; events {{}}
http {{ access_log off; {temporary}
{block} }}"""


@pytest.fixture
def proxy(server, tmp_path):
    """Its address, and a client that trusts its certificate."""
    if not NGINX:
        pytest.skip("nginx is not installed")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(tmp_path / "desk.pem")
    certificate.private_key_pem.write_to_path(tmp_path / "desk.key")
    (block,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text("utf-8"), re.DOTALL)
    for theirs, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl": tmp_path,
        ":8501": f":{server.port}",
    }.items():
        assert theirs in block
        block = block.replace(theirs, str(ours))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = " ".join(f"{kind}_temp_path {tmp_path / kind};" for kind in kinds)
    (tmp_path / "nginx.conf").write_text(AROUND.format(folder=tmp_path, temporary=temporary, block=block))
    authority.configure_trust(trusting := ssl.create_default_context())
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as nginx:
        try:
            wait_until((tmp_path / "nginx.pid").exists, 20)
            url = f"https://127.0.0.1:{port}"
            with httpx.Client(base_url=url, verify=trusting, trust_env=False) as client:
                yield url, client
        finally:
            nginx.terminate()


def test_a_reviewer_signs_in_and_judges_through_the_proxy(workspace, server, proxy, browser):
    url, client = proxy
    add_cases(workspace, tip=Post(SHARK, picture(1)))
    token = issue_token(workspace, "Ada", "reviewer")
    server.start("--sign-in")
    assert client.get("/api/items").status_code == 401

    with browser.new_context(base_url=url, ignore_https_errors=True) as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.goto("/review?batch=batch")
        page.get_by_label("Your token").fill(token)
        press(page, "Sign in")
        on_screen(page, SHARK)
        assert page.url == f"{url}/review?batch=batch"
        assert [
            cookie["secure"] for cookie in context.cookies() if cookie["name"] == "factloupe_session"
        ] == [True]
        page.wait_for_function("document.querySelector('[data-testid=stImage] img')?.naturalWidth")
        with page.expect_response(f"{url}/api/drafts") as kept:
            note(page).fill("Through the proxy")
        assert kept.value.ok

        press(page, "Attach a source")
        upload = {"name": "source.txt", "mimeType": "text/plain", "buffer": b"No shark was seen."}
        page.get_by_role("dialog").locator("input[type=file]").first.set_input_files(upload)
        sees(page, "source.txt")
        page.wait_for_timeout(500)
        page.get_by_role("dialog").get_by_role("button", name="Attach", exact=True).click()
        press(page, "Done")
        read(page, SHARK)
        press(page, "Rumor")
        sees(page, "Nothing is left")

    item = find_item(workspace, "tip")
    assert (item.settled.reviewer, item.settled.note, item.sources[0].text) == (
        "Ada",
        "Through the proxy",
        "No shark was seen.",
    )
    listed = client.get("/api/verdicts", headers={"authorization": f"Bearer {token}"}).json()
    assert [verdict["id"] for verdict in listed] == ["tip"]
