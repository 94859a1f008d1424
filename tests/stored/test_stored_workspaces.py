import json
import shutil
from pathlib import Path

import pytest

from assets import ASSETS
from desk.duplicates.index import near_copies
from desk.review.agreement import agreement
from desk.review.people import issued_tokens, person_with
from desk.review.queue import Filters, list_items, next_item
from desk.scoring.predicting import predict
from desk.storage.graphs import find, graph_of
from desk.storage.loading import every_item
from desk.storage.settings import read_settings
from desk.workspace import Workspace
from engine.cases import Pair, Post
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

    assert {each.item.id: each.parts for each in near_copies(workspace, shark.case, shark.key)} == {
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


@pytest.fixture
def first_release(workspace):
    shutil.copytree(Path(__file__).with_name("0.1.0"), workspace.root)
    return workspace


def test_a_token_and_a_graph_of_the_first_release_still_work(first_release):
    assert person_with(first_release, "fl_aHaS5U5Q1jXr0aNCs5uIwvHfVjrG-qmoqkIAMzqyk54").role == "admin"
    graph = graph_of(first_release)
    path = graph.path(find(graph, "Ellery Ferry Company").id, find(graph, "Ellery Harbour").id)
    assert path.sentences == ("Ellery Ferry Company is based in Port Ellery",)


@pytest.mark.parametrize("model", ["harbour-posts", "harbour-pairs", "khicl", "khicl-zh"])
def test_a_model_scores_as_it_did_in_the_first_release(first_release, model):
    """The scores are those that its `factloupe score` printed, the shipped models' with no graph added."""
    lines = map(json.loads, Path(__file__).with_name("0.1.0.scores.jsonl").read_text("utf-8").splitlines())
    rows = [row for row in lines if row["model"].startswith(f"{model}@")]
    desk = first_release if model.startswith("harbour") else Workspace(first_release.root / "empty")
    cases = [
        (Pair if "claim" in row["case"] else Post)(
            **{
                name: ASSETS / "examples" / each if "image" in name else each
                for name, each in row["case"].items()
            }
        )
        for row in rows
    ]
    assert rows
    for row, prediction in zip(rows, predict(desk, cases), strict=True):
        assert prediction.model == row["model"]
        for name, before in row["scores"].items():
            now = getattr(prediction, name)
            assert getattr(now, "probabilities", now) == pytest.approx(before, abs=2e-3)
