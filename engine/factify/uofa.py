"""The UofA-Truth system (Dhankar, Zaïane and Bolduc, 2022, section 3): two vectors, their cosine, an MLP."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import ClassVar, Generic, Self

import numpy as np
import torch
from more_itertools import chunked
from PIL import Image
from torch import Tensor, nn

from engine.backbones.cache import cached
from engine.backbones.device import batch_size, device, fast_arithmetic
from engine.backbones.pinned import MINILM, RESNET, Backbone
from engine.backbones.sentence_vectors import MAX_TOKENS, encode_sentences
from engine.backbones.vision import encode_pixels
from engine.cases import Pair, SubLabel
from engine.errors import ModelError
from engine.factify.halves import UNTRAINED_PICTURES, UNTRAINED_TEXT, HalfExample, Outcome, Side
from engine.factify.heads import judgement_of, targets_of
from engine.factify.records import LABELS, EvidenceSpan
from engine.factify.text.evidence import MOST_EVIDENCE
from engine.factify.text.search import search
from engine.links import without_urls
from engine.pictures import open_picture
from engine.records import Picture, Progress

# The paper gives none of these four.
EPOCHS = 12
BATCH = 128
LEARNING_RATE = 1e-3
ACTIVITY_PENALTY = 1e-4


class Classifier(nn.Module):
    """Section 3.3. Its outputs pass a sigmoid and then a softmax, so no probability exceeds 0.58."""

    def __init__(self, widths: Sequence[int], dropouts: Sequence[float], penalty: float) -> None:
        super().__init__()
        self.hidden = nn.ModuleList(map(nn.Linear, widths, widths[1:]))
        self.dropouts = nn.ModuleList(map(nn.Dropout, dropouts))
        self.output = nn.Linear(widths[-1], len(LABELS))
        self.penalty = penalty

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """The logits, and the L2 penalty on the hidden layers' activity."""
        activity = rows.new_zeros(())
        for layer, dropout in zip(self.hidden, self.dropouts, strict=True):
            rows = layer(rows).relu()
            activity = activity + rows.square().sum(1).mean()
            rows = dropout(rows)
        return self.output(rows).sigmoid(), self.penalty * activity


def joined(claim: Tensor, document: Tensor) -> Tensor:
    """Joins the two sides' vectors. Section 3.2: the cosine stands between the two vectors."""
    return torch.cat([claim, torch.cosine_similarity(claim, document)[:, None], document], dim=1)


@dataclass(frozen=True)
class _PaperHalf(ABC, Generic[Side]):
    network: Classifier | None = None
    name: ClassVar[str]
    untrained: ClassVar[Outcome]

    @abstractmethod
    def blank(self) -> Classifier: ...

    @abstractmethod
    def vectors(self, sides: Sequence[Side]) -> Tensor: ...

    def inputs(self, pairs: Sequence[tuple[Side, Side]]) -> Tensor:
        vectors = self.vectors([side for pair in pairs for side in pair])
        return joined(vectors[0::2], vectors[1::2])

    def predict(self, pairs: Sequence[tuple[Side, Side]]) -> list[Outcome]:
        if self.network is None or not pairs:
            return [self.untrained] * len(pairs)
        with torch.no_grad():
            return [Outcome(judgement_of(logits)) for logits in self.network(self.inputs(pairs))[0]]

    def fit(self, examples: Sequence[HalfExample[Side]], progress: Progress) -> Self:
        parts = []
        for start in range(0, len(examples), 512):
            progress(f"Encoding each {self.name}", start / len(examples))
            parts.append(self.inputs([example.sides for example in examples[start : start + 512]]))
        targets = targets_of([example.label for example in examples])
        dev = torch.tensor([example.dev for example in examples])
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(0)
            network = copy.deepcopy(self.network) if self.network else self.blank()
            _fit(network, torch.cat(parts), targets, dev, progress)
        return replace(self, network=network)

    def tensors(self) -> dict[str, Tensor]:
        return self.network.state_dict(prefix=f"{self.name}.") if self.network else {}

    def loaded(self, weights: Mapping[str, Tensor]) -> Self:
        prefix = f"{self.name}."
        own = {
            name.removeprefix(prefix): tensor for name, tensor in weights.items() if name.startswith(prefix)
        }
        if not own:
            return self
        network = self.blank()
        network.load_state_dict(own)
        return replace(self, network=network.eval())


@dataclass(frozen=True)
class PaperText(_PaperHalf[str]):
    backbone: Backbone = MINILM
    name = "text"
    untrained = UNTRAINED_TEXT

    def blank(self) -> Classifier:
        return Classifier((769, 450, 450), (0.55, 0.4), ACTIVITY_PENALTY)

    def inspect(self, pair: Pair) -> None:
        return None

    def vectors(self, sides: Sequence[str]) -> Tensor:
        return encode_sentences([without_urls(text) for text in sides], self.backbone)

    def predict(self, pairs: Sequence[tuple[str, str]]) -> list[Outcome]:
        if self.network is None or not pairs:
            return super().predict(pairs)
        note = (
            f"The paper's model judges the first {MAX_TOKENS} tokens of the document as a whole. "
            "The marked passages are only those nearest to the claim."
        )
        nearest = [
            tuple(EvidenceSpan(**dict(each.document.spans[at])) for at in each.ranked(MOST_EVIDENCE))
            for each in search(pairs, self.backbone)
        ]
        return [
            replace(outcome, evidence=evidence, notes=(note,))
            for outcome, evidence in zip(super().predict(pairs), nearest, strict=True)
        ]


@dataclass(frozen=True)
class PaperPictures(_PaperHalf[Picture]):
    backbone: Backbone | None = RESNET
    """None for the paper's own Xception, which `timm` supplies."""
    name = "picture"
    untrained = UNTRAINED_PICTURES

    def blank(self) -> Classifier:
        return Classifier((4097, 5000), (0.5,), 0.0)

    def regions(self, claim: Picture, document: Picture, label: SubLabel) -> None:
        return None

    def vectors(self, sides: Sequence[Picture]) -> Tensor:
        def compute(unseen: list[Picture]) -> list[Tensor]:
            with torch.no_grad(), fast_arithmetic():
                pooled = [
                    self._encode(torch.stack(list(map(_pixels, batch))))
                    for batch in chunked(unseen, batch_size(8))
                ]
            return [row.clone() for row in torch.cat(pooled).float().cpu()]

        return torch.stack(
            cached(f"uofa {self.backbone.key if self.backbone else 'xception'}", sides, compute)
        )

    def _encode(self, pixels: Tensor) -> Tensor:
        if self.backbone is None:
            return _xception()(pixels.to(device()) / 255)
        return encode_pixels(pixels, self.backbone)[1]


def _pixels(picture: Picture) -> Tensor:
    """The picture at 256 x 256, as in section 3.1."""
    return torch.from_numpy(
        np.array(open_picture(picture).resize((256, 256), Image.Resampling.BILINEAR))
    ).permute(2, 0, 1)


@cache
def _xception() -> nn.Module:
    try:
        import timm

        return timm.create_model("legacy_xception", pretrained=True, num_classes=0).eval().to(device())
    except Exception as error:  # As in `hub`: an import, a download and a file share no base class.
        raise ModelError(f"Xception cannot be loaded: {error}. It needs `pip install timm`.") from error


def _fit(network: Classifier, inputs: Tensor, targets: Tensor, dev: Tensor, progress: Progress) -> None:
    """Trains the network in place.

    Ends with the epoch that did best on the dev rows, or without any, with the last.
    """
    # Adam's first steps move every weight alike, which saturates the sigmoid behind a wide layer.
    rate = LEARNING_RATE * (450 / network.output.in_features) ** 2
    optimiser = torch.optim.Adam(network.parameters(), rate, fused=True)
    rows = torch.nonzero(~dev)[:, 0]
    least, best = torch.inf, None
    for epoch in range(EPOCHS):
        progress("Training the classifier", epoch / EPOCHS)
        network.train()
        for batch in rows[torch.randperm(len(rows))].split(min(BATCH, len(rows) // 8 + 1)):
            logits, penalty = network(inputs[batch])
            optimiser.zero_grad()
            (nn.functional.cross_entropy(logits, targets[batch]) + penalty).backward()
            optimiser.step()
        network.eval()
        with torch.no_grad():
            if (
                dev.any()
                and (loss := float(nn.functional.cross_entropy(network(inputs[dev])[0], targets[dev])))
                < least
            ):
                least, best = loss, copy.deepcopy(network.state_dict())
    if best:
        network.load_state_dict(best)
