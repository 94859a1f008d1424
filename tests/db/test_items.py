import hashlib
from dataclasses import replace

import pytest

from desk.records import History
from desk.review.verdicts import correct_entities, withdraw_verdict
from desk.rows import Row
from desk.storage import adding
from desk.storage.adding import add_rows
from desk.storage.loading import every_item, find_item
from desk.workspace import Workspace
from engine.cases import Pair, Post
from engine.entities.records import Entity
from tests.desks import add_cases, add_posts, assert_counters_are_right, judge, picture, score


def test_the_same_rows_twice_add_nothing(workspace):
    assert add_posts(workspace, 3).new == 3
    again = add_posts(workspace, 3, batch="another")
    assert (again.new, again.present, again.rejected, again.warnings) == (0, 3, [], [])


def test_an_interrupted_import_is_completed_by_running_it_again(workspace, monkeypatch):
    monkeypatch.setattr(adding, "CHUNK_ROWS", 4)
    rows = [Row(n, str(n), Post(f"text {n}")) for n in range(10)]

    def interrupted():
        yield from rows[:6]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        add_rows(workspace, interrupted(), "b")
    assert add_rows(workspace, rows, "b").present == 4
    assert [item.id for item in every_item(workspace)] == [row.id for row in rows]
    assert_counters_are_right(workspace)


def test_an_id_with_other_content_is_reported_and_changes_nothing(workspace):
    add_cases(workspace, a=Post("first"))
    rows = [Row(1, "a", Post("second", picture(1))), Row(2, "b", Post("one")), Row(3, "b", Post("two"))]
    added = add_rows(workspace, rows, "later")
    assert [each.number for each in added.rejected] == [1, 3]
    assert [item.text for item in every_item(workspace)] == ["first", "one"]
    assert not list(workspace.images.iterdir())


def test_a_picture_that_comes_late_is_added_unless_the_item_was_judged(workspace):
    add_cases(workspace, a=Post("one"), b=Post("two"))
    score(workspace, 0.7)
    judge(workspace, "b")
    added = add_cases(workspace, a=Post("one", picture(1)), b=Post("two", picture(2)))
    a, b = every_item(workspace)
    assert (a.picture.read_bytes(), a.analysis, b.picture, added.rejected[0].number) == (
        picture(1),
        None,
        None,
        2,
    )
    assert score(workspace, 0.4, 0.4) == 2


def test_other_labels_on_a_present_row_get_a_warning(workspace):
    add_rows(workspace, [Row(1, "a", Post("text"), label="rumor")], "b")
    assert add_rows(workspace, [Row(7, "a", Post("text"), label="non-rumor")], "b").warnings[0][0] == 7
    assert find_item(workspace, "a").given.label == "rumor"


def test_a_label_in_the_file_is_nobodys_verdict(workspace):
    add_rows(workspace, [Row(1, "a", Post("text"), label="rumor")], "b")
    item = find_item(workspace, "a")
    assert (item.given.label, item.settled, item.status) == ("rumor", None, "open")


def test_pictures_keep_their_bytes_and_places_under_their_hash(workspace):
    one, two = picture(1), picture(2, "JPEG")
    add_rows(
        workspace,
        [Row(1, "a", Post("", one, more_images=(two, one))), Row(2, "b", Pair("c", "d", None, two))],
        "b",
    )
    post, pair = every_item(workspace)
    assert [path.read_bytes() for path in (post.case.image, *post.more_images)] == [one, two, one]
    assert pair.case == Pair("c", "d", None, workspace.images / f"{hashlib.sha256(two).hexdigest()}.jpg")
    assert len(list(workspace.images.iterdir())) == 2


def test_a_damaged_picture_does_not_lose_its_row(workspace):
    assert "without it" in add_cases(workspace, a=Post("text", b"not a picture")).warnings[0][1]
    assert find_item(workspace, "a").case == Post("text")


def test_characters_that_databases_refuse_are_replaced_in_place(workspace):
    row = Row(1, "a", Post("a\x00b\ud83dc"), columns={"x": "\x00"})
    assert add_rows(workspace, [row], "b").warnings
    assert find_item(workspace, "a").text == "a\ufffdb\ufffdc"
    assert add_rows(workspace, [row], "b").present == 1


def test_a_history_carries_everything_into_another_workspace(workspace, tmp_path, monkeypatch):
    add_rows(workspace, [Row(1, "a", Post("Paris"), label="non-rumor", columns={"by": "x"})], "first")
    correct_entities(workspace, "a", "Ada", (Entity(label="Paris", source="text", corrected=True),))
    score(workspace, 0.8)
    withdraw_verdict(workspace, "a", judge(workspace, "a", label="non-rumor").verdicts[0].token, "Ada")
    item = judge(workspace, "a", rating="false", sources=["https://example.org/a"], note="é")

    monkeypatch.delenv("FACTLOUPE_DATABASE_URL", raising=False)
    other = Workspace(tmp_path / "other")
    history = History.model_validate_json(item.history.model_dump_json())
    row = Row(1, "a", replace(item.case, entities=None), label="rumor", columns=item.columns, history=history)
    assert [add_rows(other, [row], "second").verdicts for _ in range(2)] == [2, 0]
    assert find_item(other, "a") == item
    assert_counters_are_right(other)


def test_reading_a_workspace_that_does_not_exist_creates_nothing(sqlite):
    assert list(every_item(sqlite)) == []
    assert not sqlite.root.exists()
