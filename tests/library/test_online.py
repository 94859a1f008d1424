"""Look-ups, against stand-ins. The real services are never reached."""

import pytest

from desk.library.online import asking
from desk.library.online.asking import LookUpError
from desk.library.online.google import search_google
from desk.library.online.wikipedia import search_wikipedia
from desk.storage.settings import Settings, write_settings
from tests.stand_ins import HANG


@pytest.fixture
def desk(workspace):
    write_settings(workspace, Settings(look_ups=True, google_key="secret-key"))
    return workspace


def claim(text):
    return {
        "text": text,
        "claimReview": [{"textualRating": "False", "publisher": {"site": "checks.example"}}],
    }


@pytest.mark.parametrize("search", [search_google, search_wikipedia])
def test_nothing_is_sent_until_an_admin_allows_it(workspace, services, search):
    with pytest.raises(LookUpError, match="are off"):
        search(workspace, "eels")
    assert services.asked == []


def test_google_is_paged_through_with_the_key_in_a_header(desk, services):
    services.replies += [
        {"claims": [claim("a")], "nextPageToken": "2"},
        {"nextPageToken": "3"},
        {"claims": [claim("b")]},
    ]
    found = search_google(desk, "eels & key=x")
    assert [(each.claim, each.rating, each.publisher) for each in found] == [
        (text, "False", "checks.example") for text in "ab"
    ]
    assert [query.get("pageToken") for _, query, _ in services.asked] == [None, "2", "3"]
    _, query, headers = services.asked[0]
    assert (query, headers["X-Goog-Api-Key"]) == ({"query": "eels & key=x", "pageSize": "10"}, "secret-key")


def test_a_redirect_does_not_get_the_key(desk, services):
    services.replies += [(302, {"Location": "/elsewhere"}, b""), {}]
    assert search_google(desk, "eels") == []
    assert "X-Goog-Api-Key" not in services.asked[1][2]


def test_wikipedia_gets_bare_words_and_then_any_of_them(desk, services):
    pages = [{"index": at, "pageid": at, "title": f"Eel {at}", "extract": "Eels swim."} for at in (2, 1)]
    services.replies += [
        {"batchcomplete": True},
        {"query": {"pages": [*pages, {"index": 3, "title": "Empty"}]}},
    ]
    assert [each.title for each in search_wikipedia(desk, 'insource:/Eels/ -"fly"', "es")] == [
        "Eel 1",
        "Eel 2",
    ]
    assert [query["gsrsearch"] for _, query, _ in services.asked] == [
        "insource eels fly",
        "insource OR eels OR fly",
    ]
    path, _, headers = services.asked[0]
    assert (path, headers["User-Agent"].split()[0]) == ("/es/api.php", "Factloupe")


@pytest.mark.parametrize("search", [search_google, search_wikipedia])
@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((403, {}, b"{}"), "refused"),
        ((429, {}, b"{}"), "too many"),
        ((503, {}, b""), "not working"),
        ((200, {}, b"<html>"), "cannot be read"),
        (HANG, "did not answer"),
    ],
)
def test_a_service_that_refuses_or_hangs_gets_a_message(desk, services, monkeypatch, search, reply, message):
    monkeypatch.setattr(asking, "SECONDS", 0.5 if reply is HANG else 15)
    services.replies.append(reply)
    with pytest.raises(LookUpError, match=message) as raised:
        search(desk, "eels")
    assert "secret" not in str(raised.value)


def test_wikipedias_own_refusal_is_passed_on(desk, services):
    services.replies.append({"error": {"code": "busy", "info": "Search is too busy."}})
    with pytest.raises(LookUpError, match="too busy"):
        search_wikipedia(desk, "eels")
