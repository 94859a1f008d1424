import pytest

from desk.learning.adoption import adopt, roll_back
from desk.learning.examples import from_verdicts
from desk.learning.lineage import save_model
from desk.learning.scorecard import scorecard
from desk.learning.training import plan_for, train
from desk.scoring.backlog import score_some
from desk.scoring.catalogue import SLOTS, adopted
from engine.cases import Pair
from engine.folders import version_of
from tests.desks import add_cases, add_posts, judge, score

ENGLISH = SLOTS["en"]


@pytest.fixture
def retrained(tiny_desk):
    """The model `new`, which learned p0 and p1 before any model had scored them. Three posts are open."""
    add_posts(tiny_desk, 5)
    add_cases(tiny_desk, pair=Pair("A claim", "A document"))
    judge(tiny_desk, "p0", label="rumor")
    judge(tiny_desk, "p1", label="non-rumor")
    model, lineage = train(
        tiny_desk, plan_for(tiny_desk, ENGLISH), from_verdicts(tiny_desk, ENGLISH), "verdicts"
    )
    save_model(model, tiny_desk.models / "new", ENGLISH.title, lineage)
    return tiny_desk


def test_adopting_or_rolling_back_twice_does_it_once(retrained):
    assert [adopt(retrained, "new") for _ in range(2)] == [3, 3]
    assert adopted(retrained, ENGLISH) == ["khicl", "tiny", "new"]
    assert [roll_back(retrained, ENGLISH, "new") for _ in range(2)] == [3, 3]
    assert adopted(retrained, ENGLISH) == ["khicl", "tiny"]


def test_a_model_that_an_earlier_version_adopted_twice_rolls_back_at_once(retrained):
    (retrained.models / "adopted.json").write_text('{"en": ["tiny", "new", "new"]}')
    roll_back(retrained, ENGLISH, "new")
    assert adopted(retrained, ENGLISH) == ["khicl", "tiny"]


def test_the_scorecard_leaves_out_what_the_model_learned_from(retrained):
    adopt(retrained, "new")
    judge(retrained, "p2")
    score_some(retrained, "post", 5)
    assert [id for id, _ in scorecard(retrained, retrained.models / "new")] == ["p2"]


def test_the_scorecard_leaves_out_suggestions_by_the_rumor_score_alone(tiny_desk):
    add_posts(tiny_desk, 2)
    score(tiny_desk, 0.9, model=version_of(tiny_desk.models / "tiny"))
    score_some(tiny_desk, "post", 1)
    for id in ("p0", "p1"):
        judge(tiny_desk, id)
    assert [id for id, _ in scorecard(tiny_desk, tiny_desk.models / "tiny")] == ["p1"]
