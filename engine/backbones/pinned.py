"""The backbones that Factloupe uses, each at one commit on the hub. Importing this loads no torch."""

from typing import Self

from pydantic import Field

from engine.records import Record


class Backbone(Record):
    """A pretrained model, and how it is read."""

    name: str
    """Its name on the model hub, or a folder."""
    commit: str | None = Field(pattern="^[0-9a-f]{40}$")
    """None for a folder, which has no commits."""
    layer: int | None = Field(default=None, ge=1)
    """The layer whose output is read, counting from 1. None is the last."""
    labels: tuple[str, ...] = ()
    """A classifier's labels, in the order of its logits."""

    @property
    def key(self) -> str:
        """Names its output in the feature cache."""
        return f"{self.name}@{self.commit} {self.layer}"

    def at_layer(self, layer: int) -> Self:
        return self.model_copy(update={"layer": layer})


# Models of 0.1.0 name no commit, and rely on these. Another commit of a backbone gets a line of its own.
NLI = Backbone(
    name="MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    commit="6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    labels=("entailment", "neutral", "contradiction"),
)
LARGE_NLI = Backbone(
    name="MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    commit="b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    labels=NLI.labels,
)
MULTILINGUAL_NLI = Backbone(
    name="MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    commit="b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    labels=NLI.labels,
)
NER = Backbone(
    name="dslim/distilbert-NER",
    commit="dfa2838a127384aabb82ed7719e16dab84c42a2a",
    labels=("O", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC", "I-LOC", "B-MISC", "I-MISC"),
)
MINILM = Backbone(
    name="sentence-transformers/all-MiniLM-L6-v2", commit="1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
)
MULTILINGUAL_MINILM = Backbone(
    name="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    commit="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
)
SIGLIP = Backbone(name="google/siglip-base-patch16-224", commit="7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed")
RESNET = Backbone(name="microsoft/resnet-50", commit="34c2154c194f829b11125337b98c8f5f9965ff19")
BERT = Backbone(name="google-bert/bert-base-uncased", commit="86b5e0934494bd15c9632b12f734a8a67f723594")
CHINESE_BERT = Backbone(
    name="google-bert/bert-base-chinese", commit="8f23c25b06e129b6c986331a13d8d025a92cf0ea"
)
