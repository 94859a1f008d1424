from contextlib import suppress
from unittest.mock import Mock

import pytest
import torch

from desk.scoring.backlog import score_some
from desk.scoring.catalogue import SLOTS, in_use
from desk.scoring.predicting import predict
from desk.storage.loading import find_item
from desk.storage.progress import scoring_counts
from engine.backbones import hub
from engine.cases import Post
from engine.errors import ModelError
from engine.registry import load_model
from tests import tiny
from tests.desks import add_posts


def test_a_damaged_or_missing_picture_stops_only_its_own_post(tiny_desk, tmp_path):
    posts = [
        tiny.post(1),
        Post("thanks", b"no picture", ()),
        Post("thanks", tmp_path / "gone.jpg", ()),
        tiny.post(2),
    ]
    first, damaged, missing, last = predict(tiny_desk, posts)
    assert (first.kind, last.kind) == ("post", "post")
    assert "damaged" in damaged.cause
    assert "gone.jpg" in missing.cause


NO_MEMORY = [
    torch.OutOfMemoryError(),
    RuntimeError("MPS backend out of memory (MPS allocated: 8.9 GB, other allocations: 1.2 MB)"),
    RuntimeError("Invalid buffer size: 12.00 GiB"),
]


@pytest.mark.parametrize("error", NO_MEMORY)
@pytest.mark.parametrize("room", [0, 2])
def test_a_gpu_out_of_memory_gets_smaller_batches_and_then_a_message(tiny_desk, monkeypatch, room, error):
    model = load_model(in_use(tiny_desk, SLOTS["en"]))
    judge = model.rumor.predict

    def cramped(posts, context):
        if len(posts) > room:
            raise error
        return judge(posts, context)

    monkeypatch.setattr(model.rumor, "predict", cramped)
    results = predict(tiny_desk, [tiny.post(seed) for seed in range(5)])
    assert ["out of memory" in getattr(each, "cause", "") for each in results] == [room == 0] * 5
    assert not any(getattr(each, "lasting", False) for each in results)


@pytest.mark.parametrize("error", NO_MEMORY)
def test_a_model_that_does_not_fit_says_so(tiny_desk, monkeypatch, error):
    monkeypatch.setattr("desk.scoring.predicting.load_model", Mock(side_effect=error))
    (result,) = predict(tiny_desk, [tiny.post(1)])
    assert ("out of memory" in result.cause, result.lasting) == (True, False)


@pytest.mark.parametrize(("breaks_on", "scored"), [("p17", 39), ("", 0)])
def test_an_unforeseen_error_marks_its_item_or_else_its_model(tiny_desk, monkeypatch, breaks_on, scored):
    model = load_model(in_use(tiny_desk, SLOTS["en"]))
    sound = model.rumor.predict

    def fragile(posts, context):
        if any(breaks_on in post.text for post in posts):
            raise KeyError(posts[0].text)
        return sound(posts, context)

    monkeypatch.setattr(model.rumor, "predict", fragile)
    add_posts(tiny_desk, 40)
    with suppress(ModelError):
        score_some(tiny_desk, "post", 40)
    assert scoring_counts(tiny_desk) == ({"scored": 39, "failed": 1} if scored else {"stalled": 40})
    assert "KeyError" in find_item(tiny_desk, "p17").problem


def test_cut_off_weights_say_so_and_score_nothing(tiny_desk):
    weights = tiny_desk.models / "tiny" / "weights.safetensors"
    weights.write_bytes(weights.read_bytes()[:1000])
    (result,) = predict(tiny_desk, [tiny.post(1)])
    assert "cannot be read" in result.cause
    assert not result.lasting


def test_a_half_downloaded_backbone_says_what_to_do(tmp_path):
    recipe = tiny.backbones(tmp_path)
    weights = tmp_path / "bert" / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:1000])
    with pytest.raises(ModelError, match="download is damaged"):
        hub.model(recipe.settings.text_backbone)
