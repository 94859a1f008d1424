import pytest
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from desk.records import Verdict
from desk.review.agreement import agreement
from desk.review.rules import is_hidden
from desk.review.undoing import last_step
from desk.review.verdicts import VerdictError, save_checked, save_verdict, withdraw_verdict
from desk.storage import store
from desk.storage.loading import every_item, find_item
from desk.storage.settings import set_review
from engine.cases import Pair, Post
from engine.entities.records import Entity
from tests.desks import add_cases, add_posts, analysis, assert_counters_are_right, judge, picture, score


@pytest.fixture(autouse=True)
def posts(workspace):
    add_posts(workspace, 12)


def test_a_token_saves_once_and_never_on_another_item(workspace):
    judge(workspace, "p0", token="once")
    assert [each.label for each in judge(workspace, "p0", label="non-rumor", token="once").verdicts] == [
        "rumor"
    ]
    with pytest.raises(VerdictError):
        judge(workspace, "p1", token="once")
    assert find_item(workspace, "p1").verdicts == ()


@pytest.mark.parametrize("statement", ["UPDATE verdicts SET note = 'x'", "DELETE FROM verdicts"])
def test_the_database_refuses_to_change_a_verdict(workspace, statement):
    judge(workspace, "p0")
    with pytest.raises(DBAPIError, match="append-only"), store.writing(workspace) as connection:
        connection.execute(text(statement))


def test_the_label_is_the_adjudicated_else_the_agreed_else_none(workspace):
    assert judge(workspace, "p0", "Ada").settled.label == "rumor"
    item = judge(workspace, "p0", "Ben", "non-rumor")
    assert (item.settled, item.status) == (None, "disputed")
    assert judge(workspace, "p0", "Ada", "non-rumor").settled.label == "non-rumor"
    judge(workspace, "p0", "Ben", "rumor")
    judge(workspace, "p0", "Chief", "rumor", adjudicated=True)
    item = judge(workspace, "p0", "Cy", "non-rumor")
    assert (item.settled.label, item.status, len(item.verdicts)) == ("rumor", "done", 6)


def test_ratings_that_differ_are_a_dispute_and_neither_is_the_desks(workspace):
    judge(workspace, "p0", "Ada", rating="true")
    item = judge(workspace, "p0", "Ben", rating="false")
    assert (item.settled.label, item.settled.rating, item.status) == ("rumor", None, "disputed")


def test_undoing_a_change_brings_back_the_verdict_before_it(workspace):
    judge(workspace, "p0", token="first")
    judge(workspace, "p0", label="non-rumor", token="second")
    with pytest.raises(VerdictError):
        withdraw_verdict(workspace, "p0", "second", "Ben")
    for _ in range(2):
        item = withdraw_verdict(workspace, "p0", "second", "Ada")
    assert (item.settled.token, len(item.verdicts)) == ("first", 2)
    assert last_step(workspace, "Ada").token == "first"
    assert_counters_are_right(workspace)


def test_copies_are_marked_as_such_and_undone_together(workspace):
    save_verdict(workspace, "p0", Verdict(reviewer="Ada", label="rumor", token="t"), copies=["p1", "p2"])
    assert [find_item(workspace, id).settled.copied_from for id in ("p0", "p1", "p2")] == [None, "p0", "p0"]
    withdraw_verdict(workspace, "p0", "t", "Ada")
    assert {item.status for item in every_item(workspace)} == {"open"}
    assert_counters_are_right(workspace)


def test_a_verdict_records_the_analysis_that_was_on_screen(workspace):
    score(workspace, 0.9, model="newer@2")
    item = save_verdict(workspace, "p0", Verdict(reviewer="Ada", label="rumor"), analysis(0.2, "seen@1"))
    assert (item.settled.model, item.settled.suggestion, item.analysis.model) == (
        "seen@1",
        "non-rumor",
        "seen@1",
    )


def test_a_pair_needs_a_label_for_each_side_that_it_has(workspace):
    add_cases(workspace, both=Pair("c", "d", picture(1), picture(2)), words=Pair("c", "d", picture(1)))
    for id, labels in [("both", {"text_label": "refuted"}), ("words", {"label": "rumor"}), ("p0", {})]:
        with pytest.raises(VerdictError):
            save_verdict(workspace, id, Verdict(reviewer="Ada", **labels))
    item = judge(workspace, "both", label=None, text_label="entailed", image_label="refuted")
    assert item.settled.overall == "Support_Text"


def test_a_checked_case_is_stored_once_with_its_corrections(workspace):
    post = Post("Paris", picture(1), (Entity(label="Paris", source="text", corrected=True),))
    for reviewer in ("Ada", "Ben"):
        item = save_checked(workspace, post, Verdict(reviewer=reviewer, label="rumor"), analysis(0.7))
    assert (item.case.entities, len(item.verdicts), len(item.corrections), len(item.analyses)) == (
        post.entities,
        2,
        1,
        1,
    )
    assert not item.analysis_outdated


def test_only_a_first_answer_under_blind_review_is_recorded_as_blind(workspace):
    set_review(workspace, "batch", 2, blind=True)
    item = judge(workspace, "p0", "Ada")
    assert (is_hidden(item, "Ada"), is_hidden(item, "Ben")) == (False, True)
    assert [each.blind for each in judge(workspace, "p0", "Ada", "non-rumor").verdicts] == [True, False]


def test_agreement_matches_a_case_worked_by_hand(workspace):
    """Krippendorff's binary example: 6 of 20 answers are 1, and 4 of 10 units differ."""
    for reviewer, answers in {"Ada": "0100000010", "Ben": "1110010000"}.items():
        for n, answer in enumerate(answers):
            judge(workspace, f"p{n}", reviewer, "rumor" if answer == "1" else "non-rumor")
    judge(workspace, "p10", "Cy")
    judge(workspace, "p0", "Chief", adjudicated=True)
    (result,) = agreement(workspace)
    assert result.alpha == pytest.approx(1 - 19 * 4 / (14 * 6))
    assert result.pairs[0].kappa == pytest.approx((0.6 - 0.56) / (1 - 0.56))


def test_agreement_is_undefined_when_every_answer_is_the_same(workspace):
    for reviewer in ("Ada", "Ben"):
        judge(workspace, "p0", reviewer)
    (result,) = agreement(workspace)
    assert (result.alpha, result.pairs[0].kappa, result.pairs[0].agreed) == (None, None, 1)
