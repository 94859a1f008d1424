"""Who may see, adjudicate and copy what."""

import pytest
from sqlalchemy.exc import IntegrityError

from db import tables
from desk.records import Verdict
from desk.review.people import GUEST, issue_token
from desk.review.rules import NotAllowedError, visible
from desk.review.verdicts import VerdictError, save_verdict
from desk.rows import Row
from desk.storage import store
from desk.storage.adding import add_rows
from desk.storage.loading import find_item
from desk.storage.settings import columns_of, set_review
from engine.cases import Post
from tests.desks import add_posts, judge

COLUMNS = {"label_name": "rumor", "veracity": "false", "url": "https://example.org/false", "author": "quay"}


def test_blind_review_shows_only_the_columns_that_were_chosen(workspace):
    add_rows(workspace, [Row(1, "a", Post("A shark"), label="rumor", columns=COLUMNS)], "batch")
    assert columns_of(workspace, "batch") == list(COLUMNS)
    set_review(workspace, "batch", 2, blind=True)
    seen = visible(find_item(workspace, "a"), "Ada")
    assert (seen.columns, seen.given) == ({}, None)
    set_review(workspace, "batch", 2, True, ["author"])
    item = judge(workspace, "a", "Ada")
    assert [visible(item, name).columns for name in ("Ada", "Ben")] == [COLUMNS, {"author": "quay"}]


def test_only_an_admin_adjudicates_and_only_a_dispute(workspace):
    add_posts(workspace, 1)
    judge(workspace, "p0", "Ada")
    with pytest.raises(VerdictError, match="not disputed"):
        judge(workspace, "p0", "Chief", adjudicated=True)
    judge(workspace, "p0", "Ben", "non-rumor")
    with pytest.raises(NotAllowedError):
        save_verdict(workspace, "p0", Verdict(reviewer="Ben", label="rumor", adjudicated=True), by=GUEST)
    assert judge(workspace, "p0", "Chief", adjudicated=True).status == "done"


@pytest.mark.parametrize("other", ["blind0", "p1"])
def test_a_verdict_is_copied_to_no_blind_or_finished_item(workspace, other):
    add_posts(workspace, 2)
    add_posts(workspace, 1, "blind", "blind")
    set_review(workspace, "blind", 1, blind=True)
    judge(workspace, "p1", "Ben")
    with pytest.raises(VerdictError, match=other):
        save_verdict(workspace, "p0", Verdict(reviewer="Ada", label="rumor"), copies=[other])
    assert find_item(workspace, "p0").verdicts == ()


@pytest.mark.parametrize(
    ("table", "column"),
    [("items", "status"), ("items", "scoring"), ("items", "kind"), ("tallies", "status"), ("tokens", "role")],
)
def test_the_database_refuses_an_unknown_state(workspace, table, column):
    add_posts(workspace, 1)
    issue_token(workspace, "Ada", "admin")
    with pytest.raises(IntegrityError), store.writing(workspace) as connection:
        connection.execute(tables.metadata.tables[table].update().values({column: "other"}))
