"""The library as a desk uses it: the command, `score`, the queue and the routes, with the real models."""

import json

import pytest
from starlette.testclient import TestClient
from typer.testing import CliRunner

from cli.main import app
from desk.duplicates.captions import captions_of
from desk.duplicates.index import index_some
from desk.library.adding import FEED, add_source
from desk.library.entries import sources
from desk.library.indexing import pending
from desk.review.verdicts import withdraw_verdict
from desk.scoring.backlog import score_waiting
from desk.storage.loading import every_item, find_item
from desk.storage.settings import set_review
from engine.cases import Post
from engine.environment import environment
from engine.errors import FactloupeError
from tests.db.test_http import APP
from tests.desks import add_cases, judge, picture
from tests.libraries import CHECKS, DOCUMENT, POST, write_rows


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def checked_term(workspace, id):
    return sum(
        term.value
        for term in find_item(workspace, id).analysis.priority_split.terms
        if term.name == "checked"
    )


@pytest.fixture
def checks(tmp_path):
    return write_rows(tmp_path / "checks.jsonl", CHECKS)


def test_the_command_adds_lists_searches_and_removes(workspace, checks, tmp_path):
    checks.write_text(checks.read_text() + "{broken\n")
    added = run("library", "add", checks)
    assert (added.exit_code, pending(workspace), list(every_item(workspace))) == (1, 0, [])
    assert "record 4" in added.stderr and "3 added" in added.stderr
    assert "3 unchanged" in run("library", "add", checks).stderr
    run("library", "add", write_rows(tmp_path / "reports.jsonl", [DOCUMENT]))
    assert [line.split("\t")[:3] for line in run("library", "list").stdout.splitlines()] == [
        ["checks.jsonl", "3 checks", "0 documents"],
        ["reports.jsonl", "0 checks", "1 documents"],
    ]
    found = json.loads(run("library", "search", POST, "--json").stdout)
    assert (found["matches"][0]["id"], found["matches"][0]["same_claim"]) == ("millet", True)
    assert (found["passages"][0]["id"], found["passages"][0]["label"]) == ("trial", "refuted")
    assert "Harbour Checks (2026-03-04) rated it “False”" in run("library", "search", POST).stdout
    run("library", "remove", "checks.jsonl")
    assert json.loads(run("library", "search", POST, "--json").stdout)["matches"] == []


def test_two_files_of_one_name_are_two_sources(workspace, tmp_path):
    for folder, check in zip("aba", CHECKS, strict=True):
        (tmp_path / folder).mkdir(exist_ok=True)
        add_source(workspace, str(write_rows(tmp_path / folder / "checks.jsonl", [check])))
    assert [(each.name, each.checks) for each in sources(workspace)] == [
        ("checks.jsonl", 2),
        ("checks.jsonl (2)", 1),
    ]


def test_the_feed_is_downloaded_and_refreshed_and_no_other_private_link_is(workspace, services):
    review = {"claimReviewed": "Eels fly", "url": "https://checks.example/eels"}
    services.replies += [
        {"dataFeedElement": [{"item": [review | {"reviewRating": {"alternateName": rating}}]}]}
        for rating in "ab"
    ]
    first, again = (add_source(workspace, environment().feed_url) for _ in range(2))
    assert (first.new, again.updated, [each.name for each in sources(workspace)]) == (1, 1, [FEED])
    with pytest.raises(FactloupeError, match="private address"):
        add_source(workspace, f"{services.url}/other.json")


def test_score_gives_the_matches_and_a_claim_rated_false_raises_the_priority(workspace, checks, tmp_path):
    posts = write_rows(tmp_path / "posts.jsonl", [{"text": POST}])
    alone = json.loads(run("score", posts).stdout)
    assert (alone["matches"], workspace.root.exists()) == ([], False)
    run("library", "add", checks)
    line = json.loads(run("score", posts).stdout)
    assert {
        "id": "millet",
        "same_claim": True,
        "rating": "False",
        "publisher": "Harbour Checks",
    }.items() <= line["matches"][0].items()
    assert line["priority"] > alone["priority"] and line["rumor_probability"] == alone["rumor_probability"]


def test_the_queue_follows_the_library_and_no_rating_becomes_a_verdict(workspace, checks):
    add_cases(workspace, tip=Post(POST))
    score_waiting(workspace)
    run("library", "add", checks)
    score_waiting(workspace)
    assert (checked_term(workspace, "tip") > 0, find_item(workspace, "tip").verdicts) == (True, ())
    run("library", "remove", "checks.jsonl")
    score_waiting(workspace)
    assert checked_term(workspace, "tip") == 0


def test_the_desks_own_rating_raises_a_repeat_until_it_is_undone(workspace):
    add_cases(workspace, old=Post(CHECKS[0]["claim"]), new=Post(POST))
    score_waiting(workspace)
    verdict = judge(workspace, "old", rating="false").settled
    score_waiting(workspace)
    assert checked_term(workspace, "new") > 0
    withdraw_verdict(workspace, "old", verdict.token, "Ada")
    score_waiting(workspace)
    assert checked_term(workspace, "new") == 0


def test_the_routes_give_the_findings_unless_review_is_blind(workspace, checks):
    client = TestClient(APP, "http://127.0.0.1:8501", client=("127.0.0.1", 50000))
    run("library", "add", checks)
    add_cases(workspace, tip=Post(POST))
    (line,) = client.post("/api/score", json={"items": [{"text": POST}]}).json()
    assert line["matches"][0]["id"] == client.get("/api/findings/tip").json()["matches"][0]["id"] == "millet"
    set_review(workspace, "batch", 1, blind=True)
    assert client.get("/api/findings/tip").json() == {"matches": [], "passages": []}


def test_every_caption_of_a_photo_is_listed_once(workspace):
    posts = {f"p{n}": Post(f"Caption {n % 70}", picture(1)) for n in range(80)}
    add_cases(
        workspace,
        **posts,
        other=Post("Another photo", picture(2)),
        small=Post("Shrunk", picture(1, "JPEG", (280, 210))),
    )
    index_some(workspace)
    assert [item.text for item in captions_of(workspace, picture(1))] == [
        *(f"Caption {n}" for n in range(70)),
        "Shrunk",
    ]
