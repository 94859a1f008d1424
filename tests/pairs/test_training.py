import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import load_file, save_file

from assets import ASSETS
from engine.cases import Pair, PairExample
from engine.contract import Context
from engine.errors import ModelError
from engine.factify import uofa
from engine.factify.heads import Head, balanced, targets_of
from engine.factify.model import FactifyModel, untrained
from engine.factify.records import LABELS
from engine.factify.rules import consolidate

CAT, COFFEE = (ASSETS / "examples" / f"{name}.jpg" for name in ("cat", "coffee"))
DOCUMENTS = dict(
    zip(LABELS, ["The shop is open.", "Owls hunt at night.", "The shop has closed down."], strict=True)
)
TEXTS = [
    PairExample(Pair("The shop is open.", document), label, None, label)
    for label, document in DOCUMENTS.items()
]


@pytest.mark.parametrize(
    ("text", "image", "expected"),
    [
        ("entailed", "refuted", ["Support_Text", "Support_Multimodal", "Support_Text"]),
        ("not_entailed", "refuted", ["Refute", "Insufficient_Text", "Refute"]),
        ("refuted", "entailed", ["Insufficient_Multimodal", "Refute", "Refute"]),
        ("refuted", None, ["Refute"] * 3),
        ("entailed", None, ["Support_Text"] * 3),
    ],
)
def test_the_three_rules(text, image, expected):
    assert [consolidate(text, image, rule) for rule in ("4A", "4B", "default")] == expected


def test_a_balanced_head_does_not_learn_the_class_shares():
    features = torch.ones(100, 1)
    targets = targets_of(["entailed"] * 80 + ["not_entailed"] * 15 + ["refuted"] * 5)
    for balance, expected in ((1.0, [1 / 3] * 3), (0.0, [0.8, 0.15, 0.05])):
        head = Head.blank(features).fit(features, targets, 0.001, balanced(targets, balance))
        assert head(features)[0].softmax(0).tolist() == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("architecture", ["factify", "uofa"])
def test_a_trained_model_saves_and_loads_and_its_untrained_half_never_scores(architecture, tmp_path):
    trained = untrained(architecture).fit(TEXTS * 20, Context())
    trained.save(tmp_path / "mine", "A card")
    pairs = [Pair(each.case.claim, each.case.document, CAT, CAT) for each in TEXTS]
    analyses = FactifyModel.load(tmp_path / "mine").predict(pairs, Context())
    assert [analysis.text.label for analysis in analyses] == list(LABELS)
    assert [analysis.text for analysis in analyses] == [
        analysis.text for analysis in trained.predict(pairs, Context())
    ]
    assert analyses[0].model.startswith("mine@") and analyses[0].evidence
    assert trained.predict([Pair()], Context())[0].label is None
    assert analyses[0].image is None and "cannot judge" in analyses[0].notes[-1]


def test_adapting_moves_the_labelled_half_and_leaves_the_other_and_the_original(model):
    pair = Pair("The shop is open.", "Owls hunt at night.", CAT, CAT)
    [before] = model.predict([pair], Context())
    [after] = model.fit([PairExample(pair, "refuted", None, "g")] * 5, Context()).predict([pair], Context())
    assert after.text.probabilities["refuted"] > before.text.probabilities["refuted"]
    assert after.image == before.image
    assert model.predict([pair], Context()) == [before]


def test_a_model_trained_on_english_alone_judges_no_other_language():
    trained = untrained("factify").fit(TEXTS * 5, Context())
    [analysis] = trained.predict(
        [Pair("La tienda está abierta todos los días.", "The shop is open.")], Context()
    )
    assert analysis.text is None and "such a language" in analysis.notes[0]


def test_a_model_of_the_first_release_still_learns_and_explains(tmp_path):
    stored = FactifyModel.load(Path(__file__).parents[1] / "stored" / "0.1.0" / "models" / "harbour-pairs")
    pair = TEXTS[1].case
    stored.fit([PairExample(pair, "refuted", None, "g")] * 5, Context()).save(tmp_path / "mine", "")
    [before], [after] = (
        each.predict([pair], Context()) for each in (stored, FactifyModel.load(tmp_path / "mine"))
    )
    assert after.text.probabilities["refuted"] > before.text.probabilities["refuted"]
    assert stored.attribute(pair, before, Context()).words.completeness.acceptable


def test_one_label_alone_trains_nothing():
    with pytest.raises(ModelError, match="two different labels"):
        untrained("factify").fit(TEXTS[:1] * 3, Context())


@pytest.mark.parametrize(
    "damage", [lambda weight: weight[:, :5].contiguous(), lambda weight: weight * torch.nan]
)
def test_weights_that_do_not_fit_are_refused(model, tmp_path, damage):
    model.save(tmp_path / "mine", "")
    weights = load_file(file := tmp_path / "mine" / "weights.safetensors")
    weights = {name: tensor.clone() for name, tensor in weights.items()}
    save_file(weights | {"english.join.weight": damage(weights["english.join.weight"])}, file)
    with pytest.raises(ModelError, match="cannot judge pairs"):
        FactifyModel.load(tmp_path / "mine")


def test_the_papers_heads_have_its_sizes_and_the_cosine_in_the_middle():
    text, pictures = uofa.PaperText().blank(), uofa.PaperPictures().blank()
    assert [tuple(layer.weight.shape) for layer in text.hidden] == [(450, 769), (450, 450)]
    assert [tuple(layer.weight.shape) for layer in pictures.hidden] == [(5000, 4097)]
    assert [dropout.p for dropout in (*text.dropouts, *pictures.dropouts)] == [0.55, 0.4, 0.5]
    joined = uofa.joined(torch.tensor([[3.0, 4.0]]), torch.tensor([[1.0, 0.0]]))
    assert joined[0].tolist() == pytest.approx([3, 4, 0.6, 1, 0])
    assert uofa.PaperPictures().inputs([(CAT, COFFEE)]).shape == (1, 4097)


def test_the_papers_classifier_ends_in_a_sigmoid_and_penalises_activity():
    network = uofa.Classifier((1, 2), (0.5,), penalty=0.1).eval()
    for parameter in network.parameters():
        torch.nn.init.ones_(parameter)
    logits, penalty = network(torch.tensor([[2.0], [-5.0]]))  # Hidden units: (3, 3) and (0, 0).
    assert logits[:, 0].tolist() == pytest.approx(torch.tensor([7.0, 1.0]).sigmoid().tolist())
    assert penalty.item() == pytest.approx(0.1 * 18 / 2)


def test_xception_comes_from_timm_and_gets_the_papers_pixels(monkeypatch):
    seen = []
    network = torch.nn.Sequential(torch.nn.Flatten(), torch.nn.AdaptiveAvgPool1d(2048))
    network.register_forward_pre_hook(lambda _, inputs: seen.extend(inputs))
    monkeypatch.setitem(sys.modules, "timm", SimpleNamespace(create_model=lambda *_, **__: network))
    monkeypatch.setattr(uofa, "_xception", uofa._xception.__wrapped__)
    monkeypatch.setattr(uofa, "cached", lambda _, inputs, compute: compute(inputs))
    assert uofa.PaperPictures(backbone=None).vectors([CAT]).shape == (1, 2048)
    assert seen[0].shape == (1, 3, 256, 256) and 0 <= seen[0].min() < 0.5 < seen[0].max() <= 1
