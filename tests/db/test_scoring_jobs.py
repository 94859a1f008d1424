import pytest

from desk.review.queue import take_item
from desk.review.verdicts import correct_entities
from desk.scoring.backlog import rescore_open, retry_stalled, score_some
from desk.scoring.predicting import Unscored
from desk.storage.erasure import erase_item
from desk.storage.loading import every_item, find_item
from desk.storage.progress import scoring_counts
from engine.errors import ModelError
from tests.desks import add_posts, analysis, judge, score


def models(workspace):
    return [item.analysis and item.analysis.model for item in every_item(workspace)]


def test_the_item_on_screen_is_scored_first(workspace):
    add_posts(workspace, 3)
    take_item(workspace, "Ada", "p2")
    score(workspace, 0.6, 0.6, model="m")
    assert models(workspace) == [None, None, "m"]


def test_a_new_model_rescores_open_items_and_leaves_finished_ones(workspace):
    add_posts(workspace, 3)
    score(workspace, 0.6, 0.6, 0.6, model="old")
    judge(workspace, "p0")
    rescore_open(workspace, "post")
    assert scoring_counts(workspace) == {"scored": 1, "waiting": 2}
    judge(workspace, "p1")
    score(workspace, 0.3, 0.3, 0.3, model="new")
    assert models(workspace) == ["old", "old", "new"]
    assert scoring_counts(workspace) == {"scored": 3}


def test_neither_a_bad_item_nor_a_missing_model_holds_up_the_rest(workspace):
    add_posts(workspace, 3)
    score_some(workspace, "post", 1, lambda *_: [Unscored("Damaged", lasting=True)])
    with pytest.raises(ModelError, match="No model"):
        score_some(workspace, "post", 1, lambda *_: [Unscored("No model", lasting=False)])
    score(workspace, 0.6)
    assert [item.problem for item in every_item(workspace)] == ["Damaged", "No model", None]
    assert retry_stalled(workspace) == score(workspace, 0.6, 0.6) == 1
    assert scoring_counts(workspace) == {"failed": 1, "scored": 2}


@pytest.mark.parametrize(
    ("meanwhile", "stored"),
    [
        (lambda workspace: correct_entities(workspace, "p0", "Ada", ()), [None]),
        (lambda workspace: rescore_open(workspace, "post"), [None]),
        (lambda workspace: erase_item(workspace, "p0"), []),
        (lambda workspace: score(workspace, 0.6, model="quicker"), ["quicker"]),
    ],
)
def test_a_result_that_went_stale_while_the_model_ran_is_dropped(workspace, meanwhile, stored):
    add_posts(workspace, 1)

    def slow(workspace, cases):
        meanwhile(workspace)
        return [analysis(0.6, "stale")]

    score_some(workspace, "post", 1, slow)
    assert models(workspace) == stored


def test_a_correction_is_scored_again_even_on_a_finished_item(workspace):
    add_posts(workspace, 1)
    score(workspace, 0.6)
    judge(workspace, "p0")
    correct_entities(workspace, "p0", "Ada", ())
    assert find_item(workspace, "p0").analysis_outdated
    score(workspace, 0.3)
    item = find_item(workspace, "p0")
    assert (item.case.entities, item.analysis.rumor_probability, item.analysis_outdated) == ((), 0.3, False)
