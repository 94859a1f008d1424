"""The shipped models with their real backbones, on the examples."""

import pytest
import torch

from desk.intake.samples import samples
from desk.scoring.explaining import attribute, words_attended
from desk.scoring.predicting import Unscored, predict
from engine.backbones import device
from engine.backbones.cache import clear_cache
from engine.cases import Pair, Post
from explain.post.lessons import LESSONS, disagreement


def scored(workspace, name):
    case = samples()[name].case
    return workspace, case, predict(workspace, [case])[0]


def test_every_example_is_scored_by_its_own_model_and_alike_in_a_batch(workspace):
    together = dict(
        zip(samples(), predict(workspace, [each.case for each in samples().values()]), strict=True)
    )
    assert [each for each in together.values() if isinstance(each, Unscored)] == []
    assert {together[name].suggestion for name in ("seeds", "spanish", "meme")} == {"rumor"}
    assert together["cat"].suggestion == "non-rumor" and together["launch"].priority < 0.1
    assert together["lion"].mismatch_split.warns and together["screenshot"].mismatch < 0.2
    assert together["chinese"].model.startswith("khicl-zh@")
    assert together["repost"].label == "Support_Multimodal"
    assert together["doctored"].image.label == "refuted"
    assert together["miscaption"].label == "Refute"
    clear_cache()
    assert scored(workspace, "launch")[2].logit == pytest.approx(together["launch"].logit, abs=5e-3)


def test_a_language_that_no_model_knows_is_not_cleared_and_still_has_a_number(workspace):
    (analysis,) = predict(workspace, [Post("انفجار كبير في وسط المدينة #Breaking")])
    assert analysis.suggestion != "non-rumor" and 0 < analysis.rumor_probability < 1
    assert "English" in analysis.unjudged_because


def test_the_lessons_make_their_points(workspace):
    assert scored(workspace, LESSONS["wrong"].example)[2].rumor_probability < 0.25
    lesson = scored(workspace, LESSONS["attention"].example)
    assert "but" in disagreement(lesson[1].text, words_attended(*lesson), attribute(*lesson).words)


def test_bfloat16_runs_through_both_engines_and_keeps_their_labels(workspace, monkeypatch):
    cases = [Post("Police say a gunman holds hostages"), Pair("It is shut.", "It is open.")]
    post, pair = predict(workspace, cases)
    clear_cache()
    monkeypatch.setattr(device, "half_precision", lambda: torch.bfloat16)
    quick_post, quick_pair = predict(workspace, cases)
    clear_cache()
    assert 0 < abs(quick_post.logit - post.logit) < 0.1
    assert quick_pair.text.probabilities == pytest.approx(pair.text.probabilities, abs=0.03)
