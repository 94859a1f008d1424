import shutil
from pathlib import Path

import pytest

from desk.duplicates.index import near_copies
from desk.review.agreement import agreement
from desk.review.people import issued_tokens
from desk.review.queue import Filters, list_items, next_item
from desk.storage.loading import every_item
from desk.storage.settings import read_settings
from engine.pictures import open_picture
from tests.desks import assert_counters_are_right, judge

STORED = sorted(file.parent for file in Path(__file__).parent.glob("*/factloupe.db"))


def test_a_workspace_is_stored():
    assert STORED


@pytest.mark.parametrize("folder", STORED, ids=lambda folder: folder.name)
def test_a_workspace_of_an_earlier_version_opens_whole(workspace, folder):
    shutil.copytree(folder, workspace.root)
    shark, copy, fire, bridge, ferry, pair = items = list(every_item(workspace))
    assert [item.settled and item.settled.overall for item in items] == [
        "rumor",
        "rumor",
        None,
        "rumor",
        None,
        "Refute",
    ]
    assert [item.analysis.kind for item in items] == ["post"] * 5 + ["pair"]
    assert sum(each.value for each in shark.analysis.contributions) == pytest.approx(
        shark.analysis.logit, abs=1e-3
    )
    assert (shark.settled.rating, shark.settled.note, shark.settled.model) == (
        "false",
        "Old photo.",
        shark.analysis.model,
    )
    assert (shark.columns, shark.settled.sources) == ({"author": "harbour_watch"}, ("https://example.org/a",))
    assert {
        open_picture(each).size for each in (shark.picture, *shark.more_images, pair.case.document_image)
    } == {(240, 180)}
    assert (copy.settled.copied_from, pair.parent) == ("shark", "shark")
    assert (fire.id, fire.given.label, fire.case.entities[0].label) == (
        "1294030472427835393",
        "rumor",
        "Paris",
    )
    assert [(each.blind, each.adjudicated) for each in bridge.verdicts] == [
        (True, False),
        (True, False),
        (False, True),
    ]
    assert ferry.verdicts[0].withdrawn_at

    assert {each.item.id: each.parts for each in near_copies(workspace, shark)} == {
        "copy": ("text",),
        pair.id: ("text", "picture"),
    }
    assert list_items(workspace, Filters(search="paris")) == [fire]
    assert next_item(workspace, "Ben", Filters(batch="team")) is None
    assert agreement(workspace)[0].pairs[0].agreed == 0
    assert "satire" in read_settings(workspace).ratings
    assert issued_tokens(workspace)[0].revoked_at
    assert judge(workspace, fire.id).status == "done"
    assert_counters_are_right(workspace)
