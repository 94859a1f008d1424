from concurrent.futures import ThreadPoolExecutor

import pytest

from desk.exports.report import report
from desk.records import Verdict
from desk.review.verdicts import save_checked
from desk.scoring.explaining import attribute, inspect, post_attention
from desk.scoring.predicting import predict
from desk.scoring.what_if import predict_what_if
from engine.cases import Post
from engine.errors import ModelError
from engine.khicl.records import Contribution
from explain.marking import Mark, marked_html
from explain.post.figures import split_rows
from explain.post.wording import why
from tests import tiny
from tests.desks import analysis as made_up
from tests.desks import picture

POST = Post("Gunman 🔥 reportedly http://t.co/x near shark", picture(0), None)


@pytest.fixture
def scored(tiny_desk):
    post = Post(
        POST.text, POST.image, (tiny.entity("shark"), tiny.entity("fish"), tiny.entity("car", "object"))
    )
    return tiny_desk, post, predict(tiny_desk, [post])[0]


def test_attributions_mark_whole_words_and_add_up(scored):
    attribution = attribute(*scored)
    words = {POST.text[word.start : word.end]: word.weight for word in attribution.words}
    assert list(words) == ["Gunman", "🔥", "reportedly", "near", "shark"]
    assert words["reportedly"] > 0
    total = sum(words.values()) + sum(map(sum, attribution.regions))
    assert total == pytest.approx(attribution.completeness.difference, rel=0.05)


@pytest.mark.parametrize("post", [Post("", picture(0), ()), Post("thanks", None, ())])
def test_a_missing_side_has_no_attributions(tiny_desk, post):
    attribution = attribute(tiny_desk, post, predict(tiny_desk, [post])[0])
    assert (bool(attribution.words), bool(attribution.regions)) == (bool(post.text), bool(post.image))


def test_explaining_changes_no_other_requests_score(scored):
    workspace, post, analysis = scored

    def work(turn):
        if turn % 3 == 0:
            attribute(*scored)
        if turn % 3 == 1:
            attention = post_attention(*scored, inspect(*scored).settings.text_backbone)[1]
            assert attention.sum(-1) == pytest.approx(1, abs=1e-5)
            assert inspect(*scored, off=("text",), top_k=1).analysis.logit != analysis.logit
        return predict(workspace, [post])[0]

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(work, range(18))) == {analysis}


def test_another_model_never_explains_an_analysis(scored):
    workspace, post, analysis = scored
    with pytest.raises(ModelError, match="no longer installed"):
        attribute(workspace, post, analysis.model_copy(update={"model": "tiny@00000000"}))


def test_the_bars_add_up_and_a_term_of_zero_has_none(scored):
    analysis = scored[2]
    assert sum(value for _, value, _ in split_rows(analysis, 1)) == pytest.approx(analysis.logit, abs=0.03)
    silent = made_up(0.8).model_copy(
        update={"blocks": (Contribution(name="text", value=1), Contribution(name="picture", value=0))}
    )
    assert [name for name, _, _ in split_rows(silent, 4)] == ["the text"]


def test_the_sentence_names_the_largest_terms_and_a_weak_graph(scored):
    blocks = (Contribution(name="text", value=-2), Contribution(name="picture", value=0.9))
    pairs = tuple(
        pair.model_copy(update={"contribution": Contribution(name="a – b", value=0.01)})
        for pair in scored[2].pairs
    )
    assert why(scored[2].model_copy(update={"blocks": blocks, "pairs": pairs})) == (
        "The score is moved most away from rumor by the text (-2.00), and toward rumor by the "
        "picture (+0.90). "
        "The graph mattered little."
    )


def test_what_if_changes_only_what_was_changed_and_stores_nothing(scored):
    workspace, post, analysis = scored
    assert predict_what_if(*scored, Post(post.text, post.image)).logit == analysis.logit
    assert [
        each.label for each in predict_what_if(*scored, Post(post.text, post.image), ["fish"]).entities
    ] == [
        "shark",
        "car",
    ]
    assert [path.name for path in workspace.root.iterdir()] == ["models"]


def test_markup_stays_text_in_marks_and_reports(tiny_desk):
    attack = '"><img src=x onerror=alert(1)>'
    assert "<img" not in marked_html(attack, [Mark(0, 6, attack)])
    post = Post(
        attack, None, (tiny.entity("shark").model_copy(update={"label": attack}), tiny.entity("fish"))
    )
    verdict = Verdict(reviewer=attack, label="rumor", rating=attack, explanation=attack)
    item = save_checked(tiny_desk, post, verdict, None)
    page = report(tiny_desk, post, predict(tiny_desk, [post])[0], item)
    assert "<img src=x" not in page
    assert "&lt;img src=x" in page
