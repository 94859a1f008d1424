import json
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.backbones.cache import clear_cache
from engine.cases import Post
from engine.contract import Context
from engine.errors import FactloupeError, ModelError
from engine.evaluation import cross_validate
from engine.graph.graph import open_graph
from engine.khicl.model import KhiclModel
from engine.khicl.settings import ABLATIONS
from engine.khicl.tokens import frozen_vectors
from engine.splits import k_fold
from tests import tiny
from tests.desks import picture


def predict(model, *posts):
    return model.predict(posts, Context())


def accuracy(model, examples):
    analyses = predict(model, *(example.case for example in examples))
    return np.mean(
        [analysis.leaning == example.label for example, analysis in zip(examples, analyses, strict=True)]
    )


def test_training_learns_what_tells_the_labels_apart(tiny_model):
    assert accuracy(tiny_model, tiny.examples(40, start=1000)) >= 0.9


@settings(max_examples=15)
@given(st.lists(st.integers(0, 10_000), min_size=2, max_size=5))
def test_a_post_scores_the_same_alone_and_in_a_batch_and_its_terms_sum_to_the_logit(tiny_model, seeds):
    posts = [*map(tiny.post, seeds), Post("", picture(0), ()), Post("", None, ())]
    for post, together in zip(posts, predict(tiny_model, *posts), strict=True):
        clear_cache()
        (alone,) = predict(tiny_model, post)
        assert alone.logit == pytest.approx(together.logit, abs=2e-3)
        assert sum(term.value for term in alone.contributions) == pytest.approx(alone.logit, abs=1e-6)
        assert alone.rumor_probability == pytest.approx(1 / (1 + math.exp(-alone.logit)))


def test_the_terms_are_the_networks_own_logit(tiny_model):
    features = tiny_model.encode([tiny.post(seed) for seed in range(8)], Context())
    analyses = tiny_model.predict_features(features, open_graph())
    without_wording = [
        sum(term.value for term in each.contributions if term.name != "wording") for each in analyses
    ]
    assert without_wording == pytest.approx(tiny_model.trace(features).logit.tolist(), abs=1e-4)


def test_a_pair_at_both_ends_is_shown_once_with_both_attentions(tiny_model):
    (analysis,) = predict(tiny_model, Post("shark fish", None, (tiny.entity("shark"), tiny.entity("fish"))))
    assert [(pair.positive, pair.negative) for pair in analysis.pairs] == [(1, -1)]


def test_a_graph_that_gives_every_post_the_same_pairs_contributes_nothing(tiny_recipe):
    same = (tiny.entity("shark"), tiny.entity("street"))
    examples = [
        replace(each, case=replace(each.case, entities=same)) for each in tiny.examples(40, pictures=0)
    ]
    (analysis,) = predict(tiny_recipe.fit(examples, Context()), examples[0].case)
    assert analysis.pairs[0].contribution.value == pytest.approx(0, abs=1e-5)


@pytest.mark.parametrize("name", ABLATIONS)
def test_each_ablation_trains_and_leaves_out_its_block(tiny_recipe, name):
    wanted = ABLATIONS[name].settings
    recipe = tiny_recipe.changed(off=wanted.off, align=wanted.align, path_aware=wanted.path_aware)
    model = recipe.model_copy(update={"epochs": 1, "network_share": 1}).fit(
        tiny.examples(24, pictures=0), Context()
    )
    (analysis,) = predict(model, Post("shark fish", None, (tiny.entity("shark"), tiny.entity("fish"))))
    assert {term.name for term in analysis.blocks} == {"bias", "inconsistency", "consistency"} - set(
        wanted.off
    )
    assert (analysis.pairs[0].contribution.value == 0) >= (name == "w/o KEC")


def test_a_saved_model_scores_as_before_also_with_its_own_backbone(tiny_recipe, tiny_model, tmp_path):
    post = tiny.post(1)
    (shared_before,) = predict(tiny_model, post)
    recipe = tiny_recipe.changed(fine_tuned=True).model_copy(update={"backbone_learning_rate": 1e-2})
    tuned = recipe.fit(tiny.examples(24), Context())
    tuned.save(tmp_path / "tuned", "A card.")
    assert predict(KhiclModel.load(tmp_path / "tuned"), post) == predict(tuned, post)
    clear_cache()
    assert predict(tiny_model, post)[0].logit == pytest.approx(shared_before.logit, abs=2e-3)


def test_a_model_made_for_another_graph_is_refused(tiny_model, tmp_path):
    tiny_model.save(tmp_path / "old", "A card.")
    manifest = json.loads((tmp_path / "old/model.json").read_text())
    manifest["settings"]["graph"] = "another"
    (tmp_path / "old/model.json").write_text(json.dumps(manifest))
    with pytest.raises(ModelError, match="needs the graph another"):
        predict(KhiclModel.load(tmp_path / "old"), tiny.post(1))


def test_too_few_labels_train_nothing(tiny_recipe):
    with pytest.raises(FactloupeError, match="3 rumors and 3 non-rumors"):
        tiny_recipe.fit(tiny.examples(6), Context())


def test_adapting_learns_a_new_event_and_leaves_the_original_alone(tiny_model):
    new, unseen = (
        tiny.examples(200, words=tiny.NEW_WORDS, pictures=0),
        tiny.examples(60, 500, words=tiny.NEW_WORDS, pictures=0),
    )
    before = accuracy(tiny_model, unseen)
    assert accuracy(tiny_model.fit(new, Context()), unseen) > before
    assert accuracy(tiny_model, unseen) == before


def test_a_flipped_label_is_the_least_likely(tiny_model):
    examples = tiny.examples(40, start=2000, pictures=0)
    examples[4] = replace(examples[4], label="non-rumor")
    checked = cross_validate(tiny_model, examples, k_fold(examples, 10), Context())
    least, _ = min(checked, key=lambda each: each[1].outputs["label"].probabilities[each[0].label])
    assert least is examples[4]


def test_what_was_missing_or_not_read_is_said(tiny_model):
    long, wordless = predict(tiny_model, Post("thanks " * 300, None, ()), Post("", picture(0), ()))
    assert {"No picture.", "The rumor reading took in only the first 128 tokens."} <= set(long.notes)
    assert wordless.suggestion == "unsure"
    assert "no text" in wordless.unsure_because


def test_the_model_is_unsure_of_posts_like_its_auxiliary_rows(tiny_recipe):
    def viral(seed):
        return replace(tiny.post(seed, words=tiny.NEW_WORDS), image=picture(9))

    auxiliary = [replace(each, case=viral(int(each.group)), weight=0.25) for each in tiny.examples(30, 100)]
    model = tiny_recipe.fit(tiny.examples(60) + auxiliary, Context())
    like_them, ordinary = predict(model, viral(999), replace(tiny.post(999), image=picture(0)))
    assert "viral picture" in like_them.unsure_because
    assert "viral" not in (ordinary.unsure_because or "")


def test_a_viral_post_is_judged_by_its_picture_and_a_report_by_its_text(tiny_recipe):
    def viral(seed, picture_seed):
        return replace(tiny.post(seed, words=tiny.NEW_WORDS), image=picture(picture_seed))

    auxiliary = [
        replace(each, case=viral(int(each.group), 8 if each.label == "rumor" else 9), weight=0.25)
        for each in tiny.examples(60, 100)
    ]
    model = tiny_recipe.fit(tiny.examples(60) + auxiliary, Context())
    faked, real = predict(model, viral(999, 8), viral(999, 9))
    assert faked.logit > real.logit
    assert accuracy(model, tiny.examples(40, start=1000)) >= 0.9


def test_a_second_backbones_vectors_lie_beside_the_tokens_for_the_same_characters(tiny_recipe):
    name = tiny_recipe.settings.text_backbone
    recipe = tiny_recipe.changed(sentence_backbone=name, text_width=64, fine_tuned=True)
    model = recipe.fit(tiny.examples(24), Context())
    worded, blank = model.encode(
        [Post("thanks http://t.co/x shark", None, ()), Post("", None, ())], Context()
    )
    assert worded.vectors[:, 32:].equal(frozen_vectors([worded.tokens], name)[0])
    assert blank.vectors.shape == (0, 64)
