import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from engine.claims.records import ClaimReading, TextClaim
from engine.entities.records import Lettering
from engine.errors import ModelError
from engine.priority.attribution import attribute_priority
from engine.priority.model import PriorityModel
from engine.priority.records import Evidence, Priority
from engine.records import Box
from tests import tiny

CLAIM = TextClaim(start=0, end=5, probability=0.9)
LOGITS = st.floats(-30, 30)


def predict(model, logit=-5.0, rumor_logit=None, copies=0, unread=None, **reading):
    fields = {
        "vector": bytes(4 * 32),
        "model": model.settings.detector,
        "language": "en",
        "sentences": 1,
        "logits": (logit,) * 3,
    }
    evidence = Evidence(
        reading=ClaimReading(**fields | reading), rumor_logit=rumor_logit, copies=copies, unread=unread
    )
    return model.predict([evidence])[0]


def evidence_of(detector, texts):
    return [Evidence(reading=each, rumor_logit=None) for each in detector.predict([(t, ()) for t in texts])]


@pytest.fixture(scope="module")
def adapted(tiny_detector, tiny_priority):
    """To a desk where posts on sharks need checking, and posts on cars do not."""
    texts = [f"{tiny.post(seed).text} {thing} {thing}" for seed in range(60) for thing in ("shark", "car")]
    return tiny_priority.fit(evidence_of(tiny_detector, texts), ["rumor", "non-rumor"] * 60, [10] * 120)


@given(LOGITS, st.none() | LOGITS, st.integers(0, 10**6), st.integers(1, 2000))
def test_the_terms_sum_to_the_logit(tiny_priority, logit, rumor_logit, copies, sentences):
    priority = predict(tiny_priority, logit, rumor_logit, copies, sentences=sentences)
    assert sum(term.value for term in priority.terms) == priority.logit
    assert priority.probability == pytest.approx(expit(priority.logit), abs=1e-12)
    assert ("rumor" in [term.name for term in priority.terms]) == (rumor_logit is not None)
    assert (priority.suggestion == "unsure") == (priority.unsure_because is not None)


@given(LOGITS, st.integers(0, 1000), st.integers(0, 1000), st.booleans())
def test_a_stored_priority_answers_to_copies_as_the_model_would(tiny_priority, logit, before, after, claim):
    claims = (CLAIM,) * claim
    stored = Priority.model_validate_json(
        predict(tiny_priority, logit, 1, before, claims=claims).model_dump_json()
    )
    assert stored.with_copies(after) == predict(tiny_priority, logit, 1, after, claims=claims)
    assert stored.with_copies(after).logit >= stored.with_copies(0).logit
    assert stored.with_copies(0).terms[-1].value == 0


def test_only_a_claim_is_flagged_and_never_cleared(tiny_priority):
    assert predict(tiny_priority).suggestion == "non-rumor"
    assert predict(tiny_priority, 3, claims=(CLAIM,), language="sw").suggestion == "rumor"
    assert predict(tiny_priority, claims=(CLAIM,)).suggestion == "unsure"
    assert predict(tiny_priority, -0.5, copies=500).suggestion == "unsure"


def test_tone_moves_only_a_post_that_makes_a_claim(tiny_priority):
    calm, loud = (predict(tiny_priority, rumor_logit=each, claims=(CLAIM,)) for each in (-3, 3))
    assert loud.logit > calm.logit
    assert predict(tiny_priority, rumor_logit=3).logit == predict(tiny_priority, rumor_logit=-3).logit


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"unread": "The second picture is damaged."}, "second picture"),
        ({"cut_short": True}, "too long"),
        ({"language": None, "sentences": 0, "logits": ()}, "no words"),
        ({"language": "und"}, "do not read as a language"),
        ({"language": "sw"}, "this language"),
        ({"language": "de"}, "this language"),
        ({"other_languages": ("sw",)}, "Part of it"),
    ],
)
def test_a_post_that_was_not_wholly_understood_is_not_cleared(tiny_priority, change, reason):
    assert reason in predict(tiny_priority, **change).unsure_because


def test_verdicts_teach_a_copy_about_words(tiny_detector, tiny_priority, adapted, tmp_path):
    evidence = evidence_of(tiny_detector, ["gunman claims shark shark", "gunman claims car car"])
    adapted.save(tmp_path / "priority", "A card.")
    before, after = (
        [each.logit for each in model.predict(evidence)]
        for model in (tiny_priority, PriorityModel.load(tmp_path / "priority"))
    )
    assert after[0] - after[1] > before[0] - before[1] + 0.5
    assert [each.logit for each in tiny_priority.predict(evidence)] == before


def test_readings_of_another_detector_are_refused(tiny_priority):
    reading = ClaimReading(model="claims@0", sentences=1, logits=(0, 0, 0))
    with pytest.raises(ModelError, match="Train it again"):
        tiny_priority.predict([Evidence(reading=reading, rumor_logit=None)])


def test_the_words_weights_add_up_in_the_text_and_the_lettering(tiny_detector, tiny_priority, adapted):
    text, lettering = (
        "@jo Gunman claims shark",
        [Lettering(text="Witnesses", box=Box(left=0, top=0, right=1, bottom=1))],
    )
    for model in (tiny_priority, adapted):
        found = attribute_priority(tiny_detector, model, text, lettering)
        assert [text[word.start : word.end] for word in found.words] == ["Gunman", "claims", "shark"]
        assert [found.lettering[word.start : word.end] for word in found.lettering_words] == ["Witnesses"]
        total = sum(word.weight for word in (*found.words, *found.lettering_words))
        assert total == pytest.approx(found.completeness.difference, rel=0.05)
    assert attribute_priority(tiny_detector, adapted, "").words == ()


def test_the_records_need_no_torch():
    code = "import sys, engine.priority.records; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
