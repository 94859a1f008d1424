from concurrent.futures import ThreadPoolExecutor

import pytest

from db import queue as queries
from desk.records import now
from desk.review import queue
from desk.review.queue import Filters, list_items, next_item
from desk.storage.loading import every_item
from desk.storage.settings import set_review
from engine.cases import Pair, Post
from engine.errors import FactloupeError
from tests.desks import add_cases, add_posts, assert_counters_are_right, judge, score


def ids(workspace, **filters):
    return [item.id for item in list_items(workspace, Filters(**filters))]


def taken(workspace, reviewer):
    item = next_item(workspace, reviewer, Filters())
    return item and item.id


def test_the_orders_put_unscored_items_last(workspace):
    add_posts(workspace, 5)
    score(workspace, 0.1, 0.55, 0.95)
    assert ids(workspace, order="risk") == ["p2", "p1", "p0", "p3", "p4"]
    assert ids(workspace, order="doubt") == ["p1", "p0", "p2", "p3", "p4"]
    assert ids(workspace, order="age") == ["p0", "p1", "p2", "p3", "p4"]


@pytest.mark.parametrize("sorted_at_most", [0, 100])
def test_a_range_of_risk_gives_the_same_items_whether_it_is_wide_or_narrow(
    workspace, monkeypatch, sorted_at_most
):
    monkeypatch.setattr(queries, "SORTED_AT_MOST", sorted_at_most)
    add_posts(workspace, 5)
    score(workspace, 0.9, 0.1, 0.6, 0.95)
    assert ids(workspace, order="age", risk=(0.5, 1)) == ["p0", "p2", "p3"]
    assert ids(workspace, order="doubt", risk=(0.5, 1)) == ["p2", "p0", "p3"]


def test_judged_items_are_read_in_order_across_pages(workspace, monkeypatch):
    monkeypatch.setattr("desk.storage.loading.PAGE", 2)
    add_posts(workspace, 7)
    for id, reviewer in [("p5", "Ada"), ("p0", "Ada"), ("p0", "Ben"), ("p3", "Ada")]:
        judge(workspace, id, reviewer)
    assert [item.id for item in every_item(workspace, judged=True)] == ["p0", "p3", "p5"]


def test_each_filter_narrows_the_queue(workspace):
    add_posts(workspace, 3)
    add_cases(workspace, "other", pair=Pair("claim", "document"), post=Post("text"))
    score(workspace, 0.2, 0.8)
    judge(workspace, "p2", "Ben")
    assert ids(workspace, batch="other") == ["pair", "post"]
    assert ids(workspace, kind="pair") == ["pair"]
    assert ids(workspace, risk=(0.5, 1)) == ["p1"]
    assert ids(workspace, statuses=["done"], judged_by="Ben") == ["p2"]
    assert ids(workspace, statuses=["done"], judged_by="Ada") == ids(workspace, batch="none") == []


@pytest.mark.parametrize(
    ("phrase", "found"),
    [
        ("SHARK street", ["a"]),
        ("#flood", ["a"]),
        ("harbour", ["b"]),
        ("鲨鱼", ["c"]),
        ("c", ["c"]),
        ("🔥", ["c"]),
        ('shark" OR "harbour', []),
        ("%", []),
        ("NEAR(", []),
        ("\x00", []),
    ],
)
def test_search_takes_its_phrase_as_words_or_an_id(workspace, phrase, found):
    add_cases(
        workspace,
        a=Post("A shark in the street #flood"),
        b=Pair("Claim", "The harbour."),
        c=Post("街上有鲨鱼🔥"),
    )
    assert ids(workspace, search=phrase) == found


def test_an_item_stays_with_its_reviewer_until_it_is_abandoned(workspace, monkeypatch):
    add_posts(workspace, 2)
    assert [taken(workspace, name) for name in ("Ada", "Ben", "Ada", "Cy")] == ["p0", "p1", "p0", None]
    with pytest.raises(FactloupeError, match="Ada"):
        queue.take_item(workspace, "Cy", "p0")
    monkeypatch.setattr(queue, "now", lambda: now() + 2 * queue.HOLD)
    assert [taken(workspace, name) for name in ("Cy", "Ada")] == ["p0", "p1"]


def test_a_skipped_item_goes_to_colleagues_or_comes_back(workspace):
    add_posts(workspace, 2)
    for _ in range(2):
        queue.skip_item(workspace, "Ada", taken(workspace, "Ada"))
    assert (taken(workspace, "Ada"), taken(workspace, "Ben")) == (None, "p0")
    queue.bring_back_skipped(workspace, "Ada")
    assert taken(workspace, "Ada") == "p1"


def test_a_second_opinion_comes_from_somebody_else(workspace):
    add_posts(workspace, 1)
    judge(workspace, "p0", "Ada")
    assert taken(workspace, "Ben") is None
    set_review(workspace, "batch", 2, blind=False)
    assert (taken(workspace, "Ada"), taken(workspace, "Ben")) == (None, "p0")
    assert_counters_are_right(workspace)


def test_a_blind_queue_does_not_give_scores_away(workspace):
    add_posts(workspace, 2)
    score(workspace, 0.1, 0.9)
    set_review(workspace, "batch", 1, blind=True)
    assert ids(workspace, order="risk") == ids(workspace, risk=(0.5, 1)) == ["p0", "p1"]


def test_reviewers_at_once_give_each_item_the_opinions_wanted(workspace):
    add_posts(workspace, 30)
    set_review(workspace, "batch", 2, blind=False)

    def work(name):
        while id := taken(workspace, name):
            judge(workspace, id, name)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, "ABCDEF"))
    assert {(len(item.verdicts), item.status) for item in every_item(workspace)} == {(2, "done")}
    assert_counters_are_right(workspace)
