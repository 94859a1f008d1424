"""A row is one item, however often and however differently it is imported."""

import hashlib
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desk.duplicates.groups import group_some
from desk.duplicates.index import index_some
from desk.review.queue import Filters, list_items
from desk.rows import Row
from desk.storage import store
from desk.storage.adding import add_rows
from desk.storage.loading import every_item
from desk.workspace import Workspace
from engine.cases import Pair, Post
from tests.desks import assert_counters_are_right, judge, score
from tests.intake.files import command, picture, take_in, write

RED, BLUE = picture("red"), picture("blue")


@pytest.fixture
def bring(workspace, tmp_path):
    """Imports a table, and returns how many rows were new, present and rejected."""

    def bring(table, files=(), **mapping):
        folder = Path(tempfile.mkdtemp(dir=tmp_path))
        for name in files:
            write(folder, name, files[name])
        imported, bring.remarks = take_in(workspace, write(folder, "a.csv", table), mapping)
        return imported.new, imported.present, imported.rejected

    return bring


def stored(workspace):
    return [
        (item.text, *(path.read_bytes() for path in filter(None, (item.picture, *item.more_images))))
        for item in every_item(workspace)
    ]


def add_as_released(workspace, *rows, prefix="row"):
    """As 0.1.0 did, whose ids hashed the other columns too, and which counted no missing picture."""
    ids = (hashlib.sha256(json.dumps(repr(row)).encode()).hexdigest()[:16] for row in rows)
    add_rows(
        workspace,
        [Row(1, f"{prefix}-{id}", case, columns=c) for id, (case, c) in zip(ids, rows, strict=True)],
        "old",
    )


def test_pictures_a_mapping_and_a_count_complete_the_same_items(workspace, bring):
    table = 'text,image,Urteil,shares\nLook,a.png,rumor,%d\nLook,b.png,,1\nLook,,,1\nBoth,"c.png,b.png",,1\n'
    assert bring(table % 5) == (4, 0, 0)
    assert bring(table % 5, {"b.png": BLUE}) == (0, 4, 0)
    score(workspace, *[0.7] * 4)
    assert bring(table % 9, {"a.png": RED, "b.png": BLUE, "c.png": RED}, label="Urteil") == (0, 4, 0)
    assert stored(workspace) == [("Look", RED), ("Look", BLUE), ("Look",), ("Both", RED, BLUE)]
    first, second, *_ = items = list(every_item(workspace))
    assert (first.given.label, first.columns["shares"], first.analysis) == ("rumor", "5", None)
    assert second.analysis and not any(item.case.missing_images for item in items)
    assert any("other labels or columns" in remark.text for remark in bring.remarks)
    assert_counters_are_right(workspace)


def test_a_picture_column_that_is_mapped_later_completes_and_parts_the_items(workspace, bring):
    table, files = "text,Foto\nLook,a.png\nLook,b.png\nLook,\n", {"a.png": RED, "b.png": BLUE}
    assert bring(table, files) == (1, 2, 0)
    assert [bring(table, files, image="Foto") for _ in range(2)] == [(2, 1, 0), (0, 3, 0)]
    assert stored(workspace) == [("Look", RED), ("Look", BLUE), ("Look",)]


def test_a_picture_counts_by_its_content_and_not_by_its_name(workspace, bring):
    assert bring("text,image\nLook,IMG_1.png\n", {"IMG_1.png": RED}) == (1, 0, 0)
    assert bring("text,image\nLook,new/x.png\n", {"new/x.png": RED}) == (0, 1, 0)
    assert [bring("text,image\nLook,IMG_1.png\n", {"IMG_1.png": BLUE}) for _ in range(2)] == [
        (1, 0, 0),
        (0, 1, 0),
    ]
    assert bring("text,image\nOther,IMG_1.png\n,IMG_1.png\n", {"IMG_1.png": RED}) == (2, 0, 0)


@pytest.mark.parametrize("header", ["id", "Nr"])
def test_a_text_that_was_not_mapped_is_filled_in_and_can_be_searched(workspace, bring, header):
    table, files = f"{header},Wortlaut,Photo\n1,The ferry sank,a.png\n", {"a.png": RED}
    bring(table, files)
    assert [bring(table, files, text="Wortlaut"), bring(table, files)] == [(0, 1, 0)] * 2
    assert [item.text for item in list_items(workspace, Filters(search="ferry"))] == ["The ferry sank"]


def test_a_completed_item_is_matched_with_its_copies_again(workspace, bring):
    text = "The ferry to the island sank in the night with all of its passengers"
    bring(table := f"id,Wort,image\n1,{text},a.png\n2,{text},b.png\n", files := {"a.png": RED, "b.png": BLUE})
    for mapping in ({}, {"text": "Wort"}):
        bring(table, files, **mapping)
        while index_some(workspace) or group_some(workspace):
            pass
    first, second = every_item(workspace)
    assert first.copy_group and first.copy_group == second.copy_group


def test_an_unrelated_row_with_the_same_number_fills_nothing_in(workspace, bring):
    bring("id,image\n1,a.png\n", {"a.png": RED})
    assert (bring("id,text\n1,Unrelated\n"), stored(workspace)) == ((0, 0, 1), [("", RED)])


def test_a_document_column_that_is_mapped_later_completes_its_pair(workspace, bring):
    bring(table := "claim,Quelle\nIt sank,It floats\n")
    assert bring(table, document="Quelle") == (0, 1, 0)
    assert [item.case for item in every_item(workspace)] == [Pair("It sank", "It floats")]


def test_a_text_that_another_program_saved_again_is_the_same(bring):
    assert [bring(f'text\n"{text}"\n') for text in ("Café\r\nshut", " Cafe\u0301\nshut\xa0")] == [
        (1, 0, 0),
        (0, 1, 0),
    ]


def test_rounded_ids_survive_a_row_inserted_above(bring):
    rows, files = "9.06E+17,Same,a.png\n9.06E+17,Same,a.png\n9.06E+17,Other,\n", {"a.png": RED}
    assert bring(f"id,text,image\n{rows}", files) == (3, 0, 0)
    assert bring(f"id,text,image\n9.06E+17,New,\n{rows}", files) == (1, 3, 0)
    assert bring(f"id,text,image\n{rows}9.06E+17,Same,a.png\n", files) == (1, 3, 0)


def test_a_second_numbered_sheet_is_told_the_way_out_which_doubles_nothing(workspace, bring, tmp_path):
    bring("id,text\n1,One\n2,Two\n")
    path = write(tmp_path, "b.csv", "id,text\n1,Three\n2,Four\n3,Five\n")
    assert "--column id=" in command("import", path).stderr
    assert "2 imported, 1 already present, 0 rejected" in command("import", path, "--column", "id=").stderr
    assert sorted(stored(workspace)) == [("Five",), ("Four",), ("One",), ("Three",), ("Two",)]


def test_an_id_column_that_is_mapped_later_doubles_nothing(bring):
    assert bring(table := "Nr,text\n7,Same\n8,Same\n9,Other\n") == (2, 1, 0)
    assert [bring(table, id="Nr") for _ in range(2)] == [(1, 2, 0), (0, 3, 0)]


def test_items_of_the_released_version_are_completed_too(workspace, bring):
    add_as_released(
        workspace,
        (Post("Look"), {"by": "Bo", "shares": "1"}),
        (Post("Look"), {"by": "Ann", "shares": "2"}),
        (Post("Plain"), {"shares": "3"}),
        (Post("Whole", RED), {"shares": "4"}),
        (Post("Linked"), {"image_url": "https://x.test/1"}),
    )
    table = "text,image,by,shares\nLook,a.png,Ann,7\nLook,b.png,Bo,7\nPlain,,,7\nWhole,a.png,,7\n"
    table += "Linked,https://x.test/2,,\nLinked,https://x.test/1,,\nWhole,b.png,,4\n"
    assert [bring(table, {"a.png": RED, "b.png": BLUE}) for _ in range(2)] == [(2, 5, 0), (0, 7, 0)]
    assert stored(workspace)[:4] == [("Look", BLUE), ("Look", RED), ("Plain",), ("Whole", RED)]


def test_the_released_versions_rounded_ids_and_unmapped_columns_are_recognised(workspace, bring):
    add_as_released(workspace, (Post("Same"), {"n": "1"}), (Post("Same"), {"n": "2"}), prefix="9.06e+17")
    assert bring("id,text\n9.06e+17,New\n9.06e+17,Same\n9.06e+17,Same\n") == (1, 2, 0)
    add_as_released(workspace, (Post("Look"), {"Foto": "a.png"}), (Post("", BLUE), {"Wort": "See"}))
    files = {"a.png": RED, "b.png": BLUE}
    assert bring("Wort,Foto\nLook,a.png\nSee,b.png\n", files, text="Wort", image="Foto") == (0, 2, 0)
    assert stored(workspace)[3:] == [("Look", RED), ("See", BLUE)]


def test_a_judged_item_stays_as_it_was_judged(workspace, bring):
    bring(table := "text,image\nLook,a.png\n")
    judge(workspace, next(every_item(workspace)).id)
    assert (bring(table, {"a.png": RED}), stored(workspace)) == ((0, 1, 0), [("Look",)])
    assert "judged without its picture" in bring.remarks[0].text
    assert not list(workspace.images.iterdir())


ROWS = st.lists(
    st.tuples(st.sampled_from("AB"), st.sampled_from(["", "a.png", "b.png"]), st.integers(0, 9)), min_size=1
)


@settings(max_examples=20)
@given(st.lists(st.tuples(ROWS, st.sets(st.sampled_from(["a.png", "b.png"]))), min_size=1, max_size=3))
def test_any_imports_leave_one_item_for_each_text_and_picture(tmp_path_factory, imports):
    desk, expected = Workspace(tmp_path_factory.mktemp("desk")), {}
    for rows, present in imports:
        folder = tmp_path_factory.mktemp("files")
        files = {name: content for name, content in (("a.png", RED), ("b.png", BLUE)) if name in present}
        for name, content in files.items():
            write(folder, name, content)
        take_in(desk, write(folder, "a.jsonl", [{"text": t, "image": name, "n": n} for t, name, n in rows]))
        for text, name, _ in rows:
            expected[text, name] = (
                (text, files[name]) if name in files else expected.get((text, name), (text,))
            )
    assert stored(desk) == list(expected.values())
    store.close_all()
