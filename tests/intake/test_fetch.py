import gzip
import itertools
import ssl
import time

import pytest
import trustme

from desk.intake import fetch as fetching
from desk.intake.fetch import Fetched, FetchError, fetch, is_public
from desk.storage.loading import find_item
from desk.storage.settings import Settings, write_settings
from tests.intake.files import picture, take_in, write


def test_a_public_page_is_fetched_under_its_own_host_name(site):
    site.pages["/old"] = (302, {"Location": "/caf%C3%A9"}, b"")
    site.pages["/caf%C3%A9"] = (200, {"Content-Type": "text/html; charset=utf-8"}, b"<p>Hello")
    assert fetch("http://news.test/old") == Fetched("café.html", b"<p>Hello")
    assert site.asked[-1] == ("news.test", "/caf%C3%A9")


def test_a_private_address_is_not_dialled_unless_allowed(site):
    site.pages["/"] = b"inside"
    with pytest.raises(FetchError, match="private address"):
        fetch("http://inside.test/")
    assert not site.dialled
    assert fetch("http://inside.test/", allow_private=True).content == b"inside"


def test_a_redirect_to_a_private_address_is_refused(site):
    site.pages["/"] = (302, {"Location": "http://inside.test/"}, b"")
    with pytest.raises(FetchError, match="private address"):
        fetch("http://news.test/")
    assert site.dialled == ["100.1.1.1"]


def test_a_name_that_changes_its_address_after_the_check_gains_nothing(site):
    answers = iter([["100.1.1.1"], ["127.0.0.1"]])
    site.names["news.test"] = lambda: next(answers)
    site.pages["/"] = b"public"
    fetch("http://news.test/")
    assert site.dialled == ["100.1.1.1"]


def test_one_private_address_among_public_ones_is_enough_to_refuse(site):
    site.names["news.test"] = ["100.1.1.1", "127.0.0.1"]
    with pytest.raises(FetchError, match="private address"):
        fetch("http://news.test/")


def test_private_addresses_are_known_in_every_form():
    private = "127.0.0.1 0.0.0.0 10.0.0.1 100.64.0.1 169.254.0.1 224.0.0.1 ::1 :: fe80::1 fec0::1 fd00::1"
    wrapped = "::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::7f00:1 2002:7f00:1::"
    assert not any(map(is_public, f"{private} {wrapped}".split()))
    assert all(map(is_public, ["100.1.1.1", "64:ff9b::100.1.1.1", "2600::1"]))


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("file:///post.jpg", "not an http"),
        ("news.test", "not an http"),
        ("http://[broken", "broken"),
        ("http://unknown.test/", "not found"),
        ("http://news.test/gone", "404"),
        ("http://news.test/loop", "redirects"),
        ("http://news.test/cut", "broken"),
        ("https://news.test/", "broken"),
    ],
)
def test_a_failure_is_put_in_words(site, url, cause):
    site.pages["/loop"] = (302, {"Location": "/loop"}, b"")
    site.pages["/cut"] = (200, {"Content-Length": "100"}, b"half")
    with pytest.raises(FetchError, match=cause):
        fetch(url)


@pytest.mark.parametrize(
    "page",
    [
        (200, {}, itertools.repeat(b"x" * 65536)),
        (200, {"Content-Length": str(2**40)}, b""),
        (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(2**22))),
    ],
    ids=["endless", "declared", "compressed"],
)
def test_a_download_past_the_size_limit_is_dropped(site, monkeypatch, page):
    monkeypatch.setattr(fetching, "MAX_BYTES", 2**20)
    site.pages["/"] = page
    with pytest.raises(FetchError, match="larger than 1 MB"):
        fetch("http://news.test/")


def test_a_server_that_drips_is_cut_off(site, monkeypatch):
    monkeypatch.setattr(fetching, "MAX_SECONDS", 0.3)
    site.pages["/"] = (200, {}, (time.sleep(0.02) or b"x" for _ in itertools.count()))
    with pytest.raises(FetchError, match="longer than"):
        fetch("http://news.test/")


def test_an_import_fetches_nothing_until_asked(site, workspace, tmp_path):
    site.pages |= {"/a.png": picture("red"), "/b.png": picture("blue"), "/page": b"<html>"}
    urls = ",".join(f"http://news.test/{name}" for name in ("page", "a.png", "b.png"))
    path = write(tmp_path, "posts.csv", f'id,text,image\n1,Hello,"{urls}"\n')
    imported, _ = take_in(workspace, path)
    assert (imported.unfetched, site.dialled) == (1, [])

    _, (remark, *_) = take_in(workspace, path, fetch_urls=True)
    item = find_item(workspace, "1")
    assert [each.read_bytes() for each in (item.case.image, *item.more_images)] == [
        picture("red"),
        picture("blue"),
    ]
    assert "news.test/page' was not fetched" in remark.text


def test_an_import_fetches_from_a_private_address_once_the_admin_allows_it(site, workspace, tmp_path):
    site.pages["/a.png"] = picture()
    rows = "id,claim,document,document_image\n{},A claim,A document,http://inside.test/a.png\n"
    _, (remark,) = take_in(workspace, write(tmp_path, "a.csv", rows.format(1)), fetch_urls=True)
    assert "private address" in remark.text
    write_settings(workspace, Settings(allow_private_urls=True))
    take_in(workspace, write(tmp_path, "a.csv", rows.format(2)), fetch_urls=True)
    assert find_item(workspace, "2").case.document_image.read_bytes() == picture()


def test_https_is_fetched_only_from_a_host_that_its_certificate_names(site, monkeypatch):
    authority, serving, trusting = (
        trustme.CA(),
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER),
        ssl.create_default_context(),
    )
    authority.issue_cert("news.test").configure_cert(serving)
    authority.configure_trust(trusting)
    monkeypatch.setattr("desk.intake.fetch._tls", lambda: trusting)
    site.socket = serving.wrap_socket(site.socket, server_side=True)
    site.pages["/a.txt"], site.names["other.test"] = b"Whole", site.names["news.test"]
    assert fetch("https://news.test/a.txt").content == b"Whole"
    with pytest.raises(FetchError, match="certificate"):
        fetch("https://other.test/a.txt")
