import random
from datetime import timedelta

import pytest

from db import items
from db import queue as queries
from desk.learning.examples import from_rows, from_verdicts
from desk.learning.scorecard import scorecard
from desk.records import now
from desk.review import inbox
from desk.review.agreement import agreement
from desk.review.people import ALONE, GUEST, issue_token, revoke_tokens
from desk.review.queue import Filters, next_item, skip_item
from desk.review.rules import NotAllowedError, visible
from desk.review.undoing import last_step, undo
from desk.rows import Row
from desk.scoring.backlog import score_some
from desk.scoring.catalogue import SLOTS, shipped_folder
from desk.states import Status
from desk.storage import store
from desk.storage.loading import every_item, find_item
from desk.storage.settings import set_review
from engine.cases import Pair
from engine.errors import FactloupeError
from engine.folders import version_of
from tests.desks import add_cases, add_posts, analysis, assert_counters_are_right, judge, score


def paged(workspace, filters, folded=False):
    lines, page = [], None
    while page is None or page.end:
        page = inbox.read_page(workspace, "Ada", filters, 4, page and page.end, folded=folded)
        lines += page.lines
    return lines


def change(workspace, key, **values):
    with store.writing(workspace) as connection:
        items.change(connection, key, **values)


@pytest.mark.parametrize("sorted_at_most", [0, 100])
def test_any_filters_order_and_folding_give_what_plain_sorting_does(workspace, monkeypatch, sorted_at_most):
    monkeypatch.setattr(queries, "SORTED_AT_MOST", sorted_at_most)
    chance = random.Random(19)
    add_posts(workspace, 16)
    add_posts(workspace, 8, "other", "q")
    rows = {}
    for item in every_item(workspace):
        choices = {
            "risk": [-1, 0.2, 0.6, 0.9],
            "doubt": [0.1, 0.5],
            "language": ["en", "es", None],
            "copy_group": [None, None, 1, 2],
        }
        choices |= {
            "earlier_check": [None, "Snopes: false"],
            "assignee": [None, None, "Ben"],
            "status": ["open", "open", "done"],
        }
        change(
            workspace, item.key, **(values := {name: chance.choice(each) for name, each in choices.items()})
        )
        rows[item.key] = values | {
            "batch": item.batch,
            "text": item.text,
            "age": -item.key,
            "newest": item.key,
        }
    tests = {
        "batch": ("other", lambda row: row["batch"] == "other"),
        "risk": ((0.5, 1), lambda row: row["risk"] >= 0.5),
        "language": ("es", lambda row: row["language"] == "es"),
        "checked": (True, lambda row: row["earlier_check"]),
        "copied": (True, lambda row: row["copy_group"]),
        "holder": ("Ben", lambda row: row["assignee"]),
        "search": ("post", lambda row: True),
    }
    for _ in range(25):
        chosen, order = (
            chance.sample(list(tests), chance.randint(0, 2)),
            chance.choice(["risk", "doubt", "age", "newest"]),
        )
        statuses = chance.choice([["open"], ["open", "done"]])
        filters = Filters(order=order, statuses=statuses, **{name: tests[name][0] for name in chosen})
        passing = [
            key
            for key, row in rows.items()
            if row["status"] in statuses and all(tests[name][1](row) for name in chosen)
        ]
        passing.sort(key=lambda key: (-rows[key][order], key))
        groups = {}
        for key in passing:
            groups.setdefault(rows[key]["copy_group"] or -key, []).append(key)
        assert [line.item.key for line in paged(workspace, filters)] == passing
        folded = [(line.item.key, line.keys) for line in paged(workspace, filters, folded=True)]
        assert folded == [(keys[0], sorted(keys)) for keys in groups.values()]
        assert inbox.count_items(workspace, filters).items == len(passing)
    assert inbox.languages(workspace) == ["en", "es"]


def test_a_blind_batch_is_neither_sorted_nor_filtered_by_what_it_hides(workspace):
    add_posts(workspace, 3)
    score(workspace, 0.1, 0.9, 0.5)
    change(workspace, 2, earlier_check="Snopes: false")
    set_review(workspace, "batch", 1, blind=True)
    for probe in (
        {"order": "risk"},
        {"order": "doubt"},
        {"risk": (0.8, 1)},
        {"checked": True},
        {"checked": False},
    ):
        for filters in (Filters(**probe), Filters(**probe, statuses=tuple(Status), search="post")):
            assert [line.item.id for line in paged(workspace, filters)] == ["p0", "p1", "p2"]
            assert inbox.count_items(workspace, filters).items == 3
    assert visible(find_item(workspace, "p1"), "Ada").earlier_check is None


def test_a_sweep_spares_others_work_and_is_undone_whole(workspace):
    add_posts(workspace, 5)
    add_cases(workspace, pair=Pair("claim", "document"))
    set_review(workspace, "batch", 2, blind=False)
    next_item(workspace, "Ben", Filters())
    judge(workspace, "p1", "Cy")
    inbox.assign(workspace, "Cy", [3], "Cy", GUEST)
    assert inbox.sweep(workspace, "Ada", range(1, 7)) == 2
    assert [item.id for item in every_item(workspace) if "Ada" in item.opinions] == ["p3", "p4"]
    assert inbox.days_work(workspace, "Ada", now() - timedelta(hours=1)) == inbox.Day(6, 0, 0, 3, 2)
    undo(workspace, "Ada", last_step(workspace, "Ada").token)
    assert [item.id for item in every_item(workspace) if item.standing] == ["p1"]
    assert last_step(workspace, "Ada") is None
    assert_counters_are_right(workspace)


def test_bulk_verdicts_count_in_no_training_agreement_or_scorecard(workspace):
    add_posts(workspace, 2)
    folder = shipped_folder(SLOTS["en"])
    scored = analysis(0.2, version_of(folder)).model_copy(update={"priority": 0.2})
    score_some(workspace, "post", 2, lambda _, cases: [scored] * len(cases))
    inbox.sweep(workspace, "Ada", [1, 2])
    judge(workspace, "p1", "Ben", "non-rumor")
    assert [each.id for each in from_verdicts(workspace, SLOTS["en"])] == ["p1"]
    exported = [
        Row(1, item.id, item.case, "non-rumor", history=item.history) for item in every_item(workspace)
    ]
    assert [each.id for each in from_rows(exported)] == ["p1"]
    assert (agreement(workspace), [id for id, _ in scorecard(workspace, folder)]) == ([], ["p1"])


def test_an_assigned_item_goes_first_to_its_assignee_and_to_nobody_else(workspace):
    add_posts(workspace, 3)
    for name in ("Ada", "Ben"):
        issue_token(workspace, name, "reviewer")
    with pytest.raises(NotAllowedError):
        inbox.assign(workspace, "Ada", [1], "Ben", GUEST)
    with pytest.raises(FactloupeError, match="cannot sign in"):
        inbox.assign(workspace, "Chief", [1], "Bne", ALONE)
    inbox.assign(workspace, "Chief", [1], "Ben", ALONE)
    inbox.assign(workspace, "Ada", [3], "Ada", GUEST)
    assert [next_item(workspace, name, Filters()).id for name in ("Ada", "Cy")] == ["p2", "p1"]
    skip_item(workspace, "Ada", "p2")
    assert (next_item(workspace, "Ada", Filters()), next_item(workspace, "Di", Filters()).id) == (None, "p2")
    revoke_tokens(workspace, "Ben")
    assert next_item(workspace, "Ada", Filters()).id == "p0"
