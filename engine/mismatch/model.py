"""A trained mismatch model: KhiCL's blocks over standardised keys, and SigLIP's likeness as one more term."""

from collections.abc import Sequence
from pathlib import Path

import torch
from more_itertools import chunked
from scipy.special import expit
from torch import Tensor, nn

from engine.backbones.device import batch_size, device
from engine.cases import Post
from engine.folders import version_of, write_model
from engine.graph.graph import Graph
from engine.khicl.blocks.classifier import Term
from engine.khicl.features import Features, PostBatch, collate
from engine.khicl.loading import load_frozen
from engine.khicl.network import Network, Trace
from engine.khicl.records import Mismatch
from engine.khicl.splitting import splits
from engine.mismatch.features import KEY_WIDTH, LIKENESS_WIDTH, Encoded, PairFacts, encode_posts
from engine.mismatch.settings import MismatchSettings


class MismatchModel(nn.Module):
    key_centre: Tensor
    key_spread: Tensor

    def __init__(self, settings: MismatchSettings, dropout: float = 0.0) -> None:
        super().__init__()
        self.settings = settings
        self.version = "unsaved"
        self.network = Network(settings, dropout, pair_facts=len(PairFacts._fields))
        self.likeness = Term(LIKENESS_WIDTH)
        self.register_buffer("key_centre", torch.zeros(KEY_WIDTH))
        self.register_buffer("key_spread", torch.ones(KEY_WIDTH))
        self.to(device()).eval()

    @classmethod
    def load(cls, folder: Path) -> "MismatchModel":
        model = load_frozen(cls, MismatchSettings, folder)
        model.version = version_of(folder)
        return model

    def save(self, folder: Path, card: str) -> None:
        manifest = self.settings.manifest().model_copy(update={"architecture": "mismatch"})
        write_model(folder, manifest, self.state_dict(), card)
        self.version = version_of(folder)

    def predict(self, posts: Sequence[Post], graph: Graph) -> list[Mismatch]:
        """Each post has a text, a picture and its entities."""
        chunks = chunked(posts, batch_size(32))
        return [
            each
            for chunk in chunks
            for each in self.predict_encoded(encode_posts(chunk, self.settings, graph))
        ]

    @torch.no_grad()
    def predict_encoded(self, posts: Sequence[Encoded]) -> list[Mismatch]:
        features = [post.features for post in posts]
        likeness = self.likeness(torch.stack([post.likeness for post in posts]).to(device())).tolist()
        more = {} if "likeness" in self.settings.off else {"likeness": likeness}
        found = splits(features, self.trace(features), self.network.bias.item(), **more)
        return [
            Mismatch(
                **dict(split),
                model=self.version,
                probability=(probability := float(expit(split.logit))),
                warns=probability >= self.settings.warn_from,
                lacking=post.lacking,
            )
            for post, split in zip(posts, found, strict=True)
        ]

    def batch(self, posts: Sequence[Features]) -> PostBatch:
        """With standardised keys. At length 1, as in the paper, they leave Eq. 14's scores all but equal."""
        batch = collate(posts, self.settings)
        return batch._replace(pairs=(batch.pairs - self.key_centre) / self.key_spread)

    def trace(self, posts: Sequence[Features]) -> Trace:
        return self.network(self.batch(posts), self.settings.off)
