"""Claims, sources, drafts and evidence; and verdicts when the clock, a copy or the item has changed."""

from datetime import timedelta

import pytest

from desk.records import Source, Verdict, now
from desk.review import queue
from desk.review.checked import checked_id, store_checked, stored_as
from desk.review.drafts import Draft, keep_draft, read_draft
from desk.review.people import ALONE
from desk.review.rules import NotAllowedError, visible
from desk.review.sources import attach_source, change_source, pairs_of, word_claim
from desk.review.verdicts import VerdictError, correct_entities, followers, save_verdict
from desk.storage.erasure import erase_item
from desk.storage.loading import NoSuchItemError, find_item
from desk.storage.settings import set_review
from engine.cases import Pair, Post
from engine.records import Span
from tests.desks import add_cases, add_pair_of, add_posts, judge, picture, score


@pytest.fixture(autouse=True)
def posts(workspace):
    add_posts(workspace, 3)


def test_a_source_is_attached_once_and_each_change_keeps_the_others(workspace):
    first, again = (
        attach_source(workspace, "p0", Source(reviewer=name, text="One. Two.")) for name in ("Ada", "Ben")
    )
    change_source(workspace, "p0", first.token, "Ada", quotes=[Span(start=5, end=9)])
    change_source(workspace, "p0", again.token, "Ben", stance="refuted")
    (source,) = find_item(workspace, "p0").kept_sources
    assert (source.quoted, source.stance) == (["Two."], "refuted")
    change_source(workspace, "p0", first.token, "Ada", removed=True)
    assert find_item(workspace, "p0").kept_sources == []


def test_blind_review_hides_a_colleagues_claim_and_sources(workspace):
    set_review(workspace, "batch", 2, blind=True)
    word_claim(workspace, "p0", "Ada", claim="The faked photo", claimant="A troll")
    source = attach_source(workspace, "p0", Source(reviewer="Ada", text="It is fake.", stance="refuted"))
    seen = visible(find_item(workspace, "p0"), "Ben")
    assert (seen.wording, seen.sources) == (None, ())
    assert attach_source(workspace, "p0", Source(reviewer="Ben", text="It is fake.")).stance is None
    word_claim(workspace, "p0", "Ben", claim="The photo")
    assert visible(find_item(workspace, "p0"), "Ben").wording.claimant == ""
    with pytest.raises(NotAllowedError):
        change_source(workspace, "p0", source.token, "Ben", stance="entailed")


def test_erasing_an_item_takes_its_claim_sources_and_drafts(workspace):
    post = Post("A post on Check")
    keep_draft(workspace, checked_id(post), "Ada", "t", Draft(note="zebradraft"))
    id = store_checked(workspace, post, "Ada")
    word_claim(workspace, id, "Ada", claim="zebraclaim", claimant="zebraclaimant")
    attach_source(workspace, id, Source(reviewer="Ada", text="zebrasource"))
    judge(workspace, id, "Ben", explanation="zebraexplanation", rating="zebrarating")
    attach_source(workspace, "p0", Source(reviewer="Ada", cites=id))
    erase_item(workspace, id)
    assert read_draft(workspace, id, "Ada") == Draft()
    assert not any(b"zebra" in file.read_bytes() for file in workspace.root.glob("factloupe.db*"))


def test_a_draft_is_its_reviewers_own_and_ends_with_the_verdict(workspace):
    keep_draft(workspace, "p0", "Ada", "t", Draft(note="First", rating="true"))
    keep_draft(workspace, "p0", "Ada", "t", Draft(rating=None))
    assert [read_draft(workspace, "p0", name) for name in ("Ada", "Ben")] == [Draft(note="First"), Draft()]
    judge(workspace, "p0", token="t")
    keep_draft(workspace, "p0", "Ada", "t", Draft(note="Sent late"))
    assert read_draft(workspace, "p0", "Ada") == Draft()
    with pytest.raises(NoSuchItemError):
        keep_draft(workspace, "erased", "Ada", "u", Draft(note="Kept nowhere"))


def test_a_case_is_known_as_the_judged_item_with_its_content(workspace):
    add_cases(workspace, meme=Post("", picture(1)), pair=Pair("Post p0", "A document"))
    assert stored_as(workspace, Post("Post p0")) is None
    for id in ("p0", "meme"):
        judge(workspace, id)
    cases = Post(" Post  p0\n"), Post("", picture(1)), Post("post p0"), Post("Post p0", picture(1))
    assert [(item := stored_as(workspace, case)) and item.id for case in cases] == ["p0", "meme", None, None]


def test_a_pair_that_was_once_a_source_keeps_its_verdict(workspace):
    pair = add_pair_of(workspace, "p0", Pair("Post p0", "No."))
    judge(workspace, pair, label=None, text_label="refuted")
    assert [each.settled.text_label for each in pairs_of(workspace, "p0")] == ["refuted"]


@pytest.mark.parametrize(("id", "end"), [("pair", 9), ("pair", 0), ("p0", 1)])
def test_evidence_lies_in_a_pairs_document(workspace, id, end):
    add_cases(workspace, pair=Pair("claim", "document"))
    labels = {"label": None, "text_label": "refuted"} if id == "pair" else {}
    with pytest.raises(VerdictError, match="outside"):
        judge(workspace, id, evidence=[Span(start=0, end=end)], **labels)


def test_what_is_done_later_stands_although_the_clock_was_fast(workspace, monkeypatch):
    fast = now() + timedelta(hours=1)
    judge(workspace, "p0", rating="true", at=fast)
    item = judge(workspace, "p0", rating="false")
    assert (item.settled.rating, item.settled.at < fast) == ("false", True)

    with monkeypatch.context() as clock:
        for module in ("desk.records", "desk.review.queue"):
            clock.setattr(f"{module}.now", lambda: fast)
        correct_entities(workspace, "p1", "Ada", ())
        assert queue.next_item(workspace, "Ben", queue.Filters()).id == "p1"
    score(workspace, 0.5, 0.9, 0.5)
    assert not find_item(workspace, "p1").analysis_outdated
    assert queue.next_item(workspace, "Cy", queue.Filters()).id == "p1"


def test_copies_are_offered_a_correction_unless_they_were_judged_for_themselves(workspace):
    def save(reviewer, label, copies=None, **more):
        offered = [each.id for each in followers(workspace, find_item(workspace, "p0"), reviewer)]
        verdict = Verdict(reviewer=reviewer, label=label, **more)
        save_verdict(workspace, "p0", verdict, copies=offered if copies is None else copies, by=ALONE)
        return offered

    save("Ada", "rumor", ["p1", "p2"])
    judge(workspace, "p2", "Ada", "rumor")
    assert save("Ada", "non-rumor") == ["p1"]
    assert [find_item(workspace, id).settled.label for id in ("p1", "p2")] == ["non-rumor", "rumor"]
    save("Ben", "rumor", [])
    assert save("Chief", "rumor", adjudicated=True) == ["p1"]
    assert (find_item(workspace, "p1").status, find_item(workspace, "p1").settled.label) == ("done", "rumor")


def test_a_verdict_on_an_item_that_has_changed_is_refused_once_unless_the_change_is_hidden(workspace):
    drawn = find_item(workspace, "p0")
    judge(workspace, "p0", "Ben")
    with pytest.raises(VerdictError, match="Ben judged"):
        save_verdict(workspace, "p0", Verdict(reviewer="Ada", label="rumor"), drawn=drawn)
    assert queue.next_item(workspace, "Ada", queue.Filters()).id == "p0"

    set_review(workspace, "batch", 2, blind=True)
    drawn = find_item(workspace, "p1")
    judge(workspace, "p1", "Ben")
    assert save_verdict(workspace, "p1", Verdict(reviewer="Ada", label="rumor"), drawn=drawn).status == "done"


def test_looking_at_a_dispute_keeps_nobody_from_it(workspace):
    judge(workspace, "p0", "Ada")
    judge(workspace, "p0", "Ben", "non-rumor")
    disputed = queue.Filters(statuses=["disputed"])
    assert [queue.next_item(workspace, name, disputed).id for name in ("Cy", "Chief")] == ["p0", "p0"]
    queue.take_item(workspace, "Deputy", "p0")


def test_an_adjudication_keeps_the_explanation_of_the_opinion_that_it_upholds(workspace):
    judge(workspace, "p0", "Ada", rating="false", explanation="It is a montage.")
    judge(workspace, "p0", "Ben", rating="true", explanation="It is real.")
    assert (
        judge(workspace, "p0", "Chief", rating="false", adjudicated=True).settled.explanation
        == "It is a montage."
    )
