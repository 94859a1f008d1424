"""The shipped mismatch model, with the real backbones."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets import ASSETS
from desk.scoring.explaining import inspect, inspect_fit
from desk.scoring.predicting import predict, predict_one
from desk.scoring.what_if import predict_as_paper
from desk.workspace import Workspace
from engine.cases import Post, PostExample
from engine.entities.corrections import added
from engine.graph.graph import open_graph
from engine.mismatch.examples import make_examples
from engine.registry import read_prediction
from explain.post.mismatch import CAVEAT, sentence
from explain.post.worked import Group, WorkedPair, table_html

ROCKET, CAT, COFFEE, GALAXIES = (
    ASSETS / "examples" / f"{name}.jpg" for name in ("rocket", "cat", "coffee", "galaxies")
)
LAUNCH = "A rocket carried a satellite into orbit from Florida last night, and engineers say it cost millions"


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("desk"))


@pytest.fixture(scope="module")
def launch(desk):
    """With its own picture, with another, and with none."""
    return predict(desk, [Post(LAUNCH, picture) for picture in (ROCKET, CAT, None)])


def test_a_swapped_picture_is_warned_of_in_words_and_one_that_fits_is_not_vouched_for(launch):
    own, swapped, _ = launch
    assert own.mismatch < 0.3 < 0.8 < swapped.mismatch
    assert sentence(own) == f"The picture fits the text. {CAVEAT}"
    assert re.search(
        "The text is about a (rocket|satellite)", sentence(swapped)
    ) and "the picture shows a cat" in sentence(swapped)


def test_the_split_is_exact_and_survives_storing(launch):
    swapped = launch[1]
    line = swapped.line(explained=True)["mismatch_split"]
    assert sum(term["value"] for term in line["contributions"]) == pytest.approx(line["logit"])
    assert read_prediction(swapped.model_dump(mode="json")) == swapped
    assert "mismatch_split" not in swapped.line()


def test_only_a_mismatch_moves_the_priority(launch):
    own, swapped, bare = ({term.name: term.value for term in each.priority_split.terms} for each in launch)
    assert own["mismatch"] == 0 < swapped["mismatch"]
    assert "mismatch" not in bare


@pytest.mark.parametrize(
    ("post", "explained"),
    [
        (Post(LAUNCH), False),
        (Post(" ", CAT), False),
        (Post("Un gato duerme en la cama de mi abuela desde ayer por la tarde", CAT), True),
    ],
)
def test_there_is_no_mismatch_without_a_picture_and_an_english_text(desk, post, explained):
    analysis = predict_one(desk, post)
    assert analysis.line()["mismatch"] is None
    assert ("not judged" in sentence(analysis)) == explained


def test_naming_what_the_picture_shows_lowers_the_mismatch(desk, launch):
    swapped = launch[1]
    entities = added(
        swapped.entities, "rocket", open_graph().node(swapped.entities[0].node), "object", LAUNCH
    )
    assert (
        predict_one(desk, Post(LAUNCH, CAT, entities)).mismatch_split.logit
        < swapped.mismatch_split.logit - 0.1
    )


def test_the_worked_rows_add_up_to_the_models_own_numbers(desk, launch):
    seen = inspect_fit(desk, Post(LAUNCH, CAT), launch[1])
    in_pairs = sum(pair.contribution.value for pair in launch[1].mismatch_split.pairs)
    assert sum(group.total for group in seen.groups) == pytest.approx(in_pairs, abs=1e-4)
    for group in seen.groups:
        again = group.with_weight(0, group.pairs[0].weight)
        assert [pair.share for pair in again.pairs] == pytest.approx(
            [pair.share for pair in group.pairs], abs=1e-5
        )


@given(st.lists(st.floats(0.05, 1), min_size=2, max_size=6), st.floats(0, 1))
def test_a_weight_by_hand_leaves_weights_and_shares_summing_to_one(distances, weight):
    pair = WorkedPair("<b>", 0, 0, 1 / len(distances), 1, 0, 1)
    group = Group("text-image", False, tuple(replace(pair, leverage=each) for each in distances))
    pairs = group.with_weight(1, weight).pairs
    assert pairs[1].weight == weight
    assert (sum(each.weight for each in pairs), sum(each.share for each in pairs)) == pytest.approx((1, 1))
    assert "<b>" not in table_html(group)


def test_examples_keep_near_copies_and_events_together():
    posts = [
        PostExample(Post(text, picture), "rumor", group=str(at), event=event)
        for at, (text, picture, event) in enumerate(
            [
                ("A rocket in Florida", ROCKET, "launch"),
                ("The rocket flew over Texas", ROCKET.with_name("rocket-repost.jpg"), "launch"),
                ("Stars at night", GALAXIES, "launch"),
                ("A cat in Paris", CAT, "home"),
                ("Coffee in London", COFFEE, "home"),
            ]
        )
    ]
    examples = make_examples(posts, open_graph(), folds=2, seed=0)
    assert {example.kind for example in examples} == {
        "own",
        "across events",
        "within an event",
        "changed text",
    }
    for example in examples:
        if example.kind == "within an event":
            assert example.folds[0] == example.folds[1]
            assert not ("rocket" in example.post.text and "rocket" in example.post.image.name)
        assert (example.kind == "changed text") != any(example.post.text == each.case.text for each in posts)


def test_the_papers_recipe_ships_with_none_of_our_terms(desk):
    analysis = predict_as_paper(desk, Post(LAUNCH, ROCKET))
    assert analysis.model.startswith("khicl-paper@")
    assert [term.name for term in analysis.blocks] == ["bias", "inconsistency", "consistency"]
    settings = inspect(desk, Post(LAUNCH, ROCKET), analysis).settings
    assert "bert" in settings.text_backbone.name and "resnet" in settings.image_backbone.name
