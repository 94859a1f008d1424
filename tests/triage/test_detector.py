import pytest
import torch

from engine.backbones import hub
from engine.claims import detector as module
from engine.claims.detector import ClaimDetector
from engine.claims.records import ClaimReading, LetteringClaim, TextClaim
from engine.claims.training import fit_network
from engine.entities.records import Lettering
from engine.errors import ModelError
from engine.records import Box

CLAIM, CHAT = "Gunman reportedly unconfirmed witnesses claims.", "Thanks beautiful together proud welcome."
BOX = Box(left=0.1, top=0.2, right=0.8, bottom=0.3)


def test_a_claim_is_marked_in_the_users_own_text(tiny_detector):
    text = f"🔥 {CHAT} https://t.co/x\n{CLAIM} {CHAT}"
    (reading,) = tiny_detector.predict([(text, ())])
    assert [text[claim.start : claim.end] for claim in reading.claims] == [CLAIM]


def test_claims_are_stored_with_their_place_and_without_the_vector(tiny_detector):
    (reading,) = tiny_detector.predict([(CLAIM, [Lettering(text=CLAIM, box=BOX)])])
    stored = reading.model_dump(mode="json")
    assert list(map(set, stored["claims"])) == [
        {"start", "end", "probability"},
        {"box", "text", "picture", "probability"},
    ]
    assert reading.vector and "vector" not in stored
    assert list(map(type, ClaimReading.model_validate(stored).claims)) == [TextClaim, LetteringClaim]


def test_chat_around_a_claim_never_lowers_its_logits(tiny_detector):
    alone, buried = tiny_detector.predict([(CLAIM, ()), (f"{CHAT} " * 200 + CLAIM, ())])
    assert len(buried.claims) == 1 and not buried.cut_short
    assert all(more >= less - 1e-5 for less, more in zip(alone.logits, buried.logits, strict=True))


def test_a_text_beyond_the_limit_is_not_wholly_read(tiny_detector, monkeypatch):
    monkeypatch.setattr(module, "MAX_CHARACTERS", 100)
    (reading,) = tiny_detector.predict([(f"{CHAT} " * 5 + CLAIM, ())])
    assert reading.cut_short and not reading.claims


@pytest.mark.parametrize("text", ["", " \n", "https://t.co/x @jo 🔥🔥", "\ud800"])
def test_a_post_with_no_words_has_no_language_and_no_logits(tiny_detector, text):
    (reading,) = tiny_detector.predict([(text, ())])
    assert (reading.language, reading.logits, reading.sentences) == (None, (), 0)


def test_a_saved_detector_reads_alike_in_any_batch(tiny_detector, tmp_path):
    ClaimDetector(tiny_detector.settings, tiny_detector.network).save(tmp_path / "claims", "A card.")
    (alone,) = tiny_detector.predict([("Gunman shark", ())])
    _, batched = ClaimDetector.load(tmp_path / "claims").predict(
        [(f"{CHAT[:-1]} {CHAT}", ()), ("Gunman shark", ())]
    )
    assert batched.logits == pytest.approx(alone.logits, abs=0.01)


def test_another_kind_of_model_is_refused(tiny_priority, tmp_path):
    tiny_priority.fit([], []).save(tmp_path / "priority", "A card.")
    with pytest.raises(ModelError, match="do not make a claim detector"):
        ClaimDetector.load(tmp_path / "priority")


def test_training_leaves_the_shared_backbone_as_it_is(detector_recipe, claim_examples):
    backbone = hub.model(detector_recipe.settings.backbone)
    before = {name: weight.clone() for name, weight in backbone.state_dict().items()}
    fit_network(claim_examples[:16], detector_recipe)
    torch.testing.assert_close(dict(backbone.state_dict()), before, rtol=0, atol=0)
    assert all(weight.grad is None and not weight.requires_grad for weight in backbone.parameters())
