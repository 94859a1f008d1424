"""The training's logic, on made-up features in which one pair of each post tells the answer."""

import copy

import numpy as np
import pytest
import torch

from engine.cases import Post
from engine.entities.records import Entity
from engine.graph.records import GraphPath, Node
from engine.khicl.blocks.pairs import EntityPair, nearest_and_farthest
from engine.khicl.features import Features
from engine.khicl.tokens import Tokens
from engine.mismatch.examples import MismatchExample
from engine.mismatch.features import KEY_WIDTH, LIKENESS_WIDTH, Encoded
from engine.mismatch.model import MismatchModel
from engine.mismatch.settings import SHIPPED, MismatchRecipe
from engine.mismatch.training import fit_mismatch

SETTINGS = SHIPPED.model_copy(update={"text_width": 4, "image_width": 4, "width": 8, "atoms": 4})
ENTITIES = tuple(Entity(label=name, node=name, source="text") for name in "abcd")
TELLS, ANSWER = -2, -1


def encoded(random, mismatch, telling):
    pairs = []
    for at in range(3):
        key = random.normal(size=KEY_WIDTH).astype(np.float32)
        key[:TELLS] = 0
        key[TELLS] = at == telling
        key[ANSWER] = 2 * mismatch - 1 if at == telling else 2 * key[ANSWER]
        ends = (Node(id="abc"[at], label="x"), Node(id="d", label="y"))
        pairs.append(EntityPair(at, 3, GraphPath(nodes=ends, steps=(), distance=0.5, close=False), key, 0.5))
    selection = nearest_and_farthest([[], pairs, []], 3, KEY_WIDTH)
    tokens, cells = torch.ones(2, 4), torch.from_numpy(random.normal(size=(49, 4))).half()
    features = Features("x", Tokens((), (), False), tokens, cells, cells[0], ENTITIES, (), selection)
    return Encoded(features, torch.from_numpy(random.normal(size=LIKENESS_WIDTH)).float())


@pytest.fixture(scope="module")
def trained():
    random = np.random.default_rng(0)
    kinds = ["own", "across events"] * 240
    examples = [MismatchExample(Post(), kind, (at // 2 % 2,) * 2) for at, kind in enumerate(kinds)]
    posts = [encoded(random, kind != "own", at % 3) for at, kind in enumerate(kinds)]
    return fit_mismatch(
        MismatchRecipe(settings=SETTINGS, folds=2, epochs=6, pair_learning_rate=0.05, query_learning_rate=2),
        examples,
        posts,
    )


def test_the_pairs_carry_the_answer_and_learned_attention_beats_an_even_spread(trained):
    random = np.random.default_rng(1)
    posts = [encoded(random, at % 2, at % 3) for at in range(200)]
    even = copy.deepcopy(trained.model)
    for weights in even.network.signed_attention.parameters():
        weights.zero_()
    splits = trained.model.predict_encoded(posts)
    learned, uniform = (
        np.mean([(split.probability > 0.5) == at % 2 for at, split in enumerate(each)])
        for each in (splits, even.predict_encoded(posts))
    )
    assert learned >= 0.9 and uniform < 0.8
    for split in splits:
        assert sum(term.value for term in split.contributions) == pytest.approx(split.logit)


def test_the_threshold_warns_of_a_twentieth_of_the_held_out_posts_own_pictures(trained):
    own = trained.logits[[example.kind == "own" for example in trained.held_out]]
    assert np.mean(1 / (1 + np.exp(-own)) >= trained.model.settings.warn_from) == pytest.approx(
        0.05, abs=0.01
    )


def test_a_saved_model_scores_the_same(trained, tmp_path):
    posts = [encoded(np.random.default_rng(2), True, 0)]
    trained.model.save(tmp_path / "fit", "A card.")
    assert MismatchModel.load(tmp_path / "fit").predict_encoded(posts) == trained.model.predict_encoded(posts)
