"""A model is bound to the commit, the layer and the labels of each of its backbones."""

import json
import shutil
from pathlib import Path

import pytest
import torch
import transformers
from huggingface_hub import constants
from huggingface_hub.errors import LocalEntryNotFoundError

from assets import ASSETS
from engine.backbones import hub
from engine.backbones.pinned import Backbone
from engine.backbones.sentence_vectors import encode_sentences
from engine.cases import Pair, Post
from engine.contract import Context
from engine.errors import ModelError
from engine.folders import read_manifest, version_of
from engine.khicl.model import KhiclModel
from engine.registry import load_model
from tests import tiny
from tests.desks import picture

SHIPPED = ASSETS / "models"
STORED = Path(__file__).parents[1] / "stored" / "0.1.0" / "models"
ONE, OTHER = "1" * 40, "2" * 40


@pytest.fixture
def bert(tiny_recipe):
    return Path(tiny_recipe.settings.text_backbone.name)


@pytest.fixture
def downloads(bert, monkeypatch):
    """What a hub that serves the tiny BERT under every name was asked for."""
    asked = []

    def snapshot_download(name, revision, local_files_only=False, **options):
        if local_files_only:
            raise LocalEntryNotFoundError(name)
        asked.append((name, revision))
        return bert

    monkeypatch.setattr(hub, "snapshot_download", snapshot_download)
    return asked


def with_commit(folder, copy, role, commit):
    shutil.copytree(folder, copy)
    manifest = json.loads((copy / "model.json").read_text())
    manifest["backbones"][role]["commit"] = commit
    (copy / "model.json").write_text(json.dumps(manifest, indent=2) + "\n")
    return copy


def test_a_download_asks_for_the_commit_that_a_trained_model_recorded(tiny_recipe, downloads, tmp_path):
    backbone = Backbone(name="tiny/recorded", commit=ONE, layer=1)
    tiny_recipe.changed(text_backbone=backbone).fit(tiny.examples(40), Context()).save(tmp_path / "ours", "")
    assert set(downloads) == {("tiny/recorded", ONE)}
    assert read_manifest(tmp_path / "ours").backbones["text"] == backbone
    assert len(hub.text_encoder(backbone).encoder.layer) == 1

    moved = KhiclModel.load(with_commit(tmp_path / "ours", tmp_path / "moved", "text", OTHER))
    moved.predict([tiny.post(1)], Context())
    assert downloads[-1] == ("tiny/recorded", OTHER)


def test_downloaded_commits_load_offline_and_share_no_cached_features(bert, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(hub, "_download", lambda *asked: pytest.fail(f"Downloaded {asked}"))
    for commit in (ONE, OTHER):
        snapshot = shutil.copytree(bert, tmp_path / "models--tiny--offline" / "snapshots" / commit)
        transformers.BertModel(transformers.BertConfig.from_pretrained(bert)).save_pretrained(snapshot)
    one, other = (
        encode_sentences(["shark"], Backbone(name="tiny/offline", commit=at)) for at in (ONE, OTHER)
    )
    assert not torch.allclose(one, other)


def test_a_folder_with_other_labels_or_too_few_layers_is_refused(bert, tmp_path, monkeypatch):
    monkeypatch.setenv("FACTLOUPE_BACKBONES", str(tmp_path))
    config = transformers.BertConfig.from_pretrained(bert, id2label={0: "NO", 1: "YES"})
    transformers.BertForSequenceClassification(config).save_pretrained(tmp_path / "tiny" / "labelled")
    backbone = Backbone(name="tiny/labelled", commit=ONE, labels=("no", "yes"))
    hub.classifier(backbone)
    with pytest.raises(ModelError, match="has the labels NO, YES, and must have yes, no"):
        hub.classifier(backbone.model_copy(update={"labels": ("yes", "no")}))
    with pytest.raises(ModelError, match="has no layer 3"):
        hub.text_encoder(backbone.at_layer(3))


@pytest.mark.parametrize(("old", "shipped"), [("harbour-posts", "khicl"), ("harbour-pairs", "factify")])
def test_models_of_the_first_format_get_the_commits_that_they_ran_with(old, shipped):
    stored, present = (read_manifest(folder).backbones for folder in (STORED / old, SHIPPED / shipped))
    assert len(stored) >= 3 and stored.items() <= present.items()


@pytest.mark.parametrize("version", ["khicl@3bd39589", "khicl-zh@e0f54a71"])
def test_a_shipped_model_keeps_its_version_until_a_commit_changes(version, tmp_path):
    name = version.partition("@")[0]
    assert version_of(SHIPPED / name) == version
    assert version_of(with_commit(SHIPPED / name, tmp_path / name, "image", OTHER)) != version


@pytest.mark.parametrize(
    ("name", "role"),
    [("khicl", role) for role in ("text", "sentence", "image", "names", "objects")]
    + [("factify", role) for role in ("entailment", "sentence", "image")],
)
def test_every_backbone_is_loaded_at_its_manifests_commit(name, role, tmp_path, monkeypatch):
    real = hub.snapshot_download

    def snapshot_download(name, revision, **options):
        if revision == OTHER:
            raise LookupError(f"asked for {revision}")
        return real(name, revision=revision, **options)

    monkeypatch.setattr(hub, "snapshot_download", snapshot_download)
    model = load_model(with_commit(SHIPPED / name, tmp_path / name, role, OTHER))
    text = "A shark swims in Houston."
    case = Post(text, picture(1)) if name == "khicl" else Pair(text, text, picture(1), picture(2))
    with pytest.raises(ModelError, match=f"asked for {OTHER}"):
        model.predict([case], Context())
