"""A trained KhiCL model: it loads, saves and analyses posts."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from more_itertools import chunked
from numpy.typing import NDArray
from scipy.special import expit
from torch import Tensor, nn
from transformers import PreTrainedModel

from engine.attribution.records import PostAttribution
from engine.backbones import hub
from engine.backbones.device import batch_size, device
from engine.cases import Post, PostExample, Task
from engine.contract import Context
from engine.errors import ModelError
from engine.folders import version_of, write_model
from engine.graph.graph import Graph
from engine.khicl.additions.wording import Wording
from engine.khicl.doubt import unreadable_because
from engine.khicl.features import Features, collate, encode_posts
from engine.khicl.loading import load_frozen
from engine.khicl.network import Network, Trace
from engine.khicl.records import PostAnalysis, Split
from engine.khicl.settings import KhiclSettings
from engine.khicl.splitting import splits
from engine.predictions import likelier


class KhiclModel(nn.Module):
    task: Task = "post"
    strangest: Tensor
    """How far from the average training text one may lie and still be judged."""

    def __init__(self, settings: KhiclSettings, dropout: float = 0.0) -> None:
        super().__init__()
        self.settings = settings
        self.version = "unsaved"
        self.network = Network(settings, dropout)
        self.wording = Wording(settings.language)
        self.tuned: PreTrainedModel | None = None
        if settings.fine_tuned:
            self.tuned = copy.deepcopy(hub.text_encoder(settings.text_backbone))
        self.register_buffer("strangest", torch.tensor(torch.inf))
        self.to(device()).eval()

    @classmethod
    def load(cls, folder: Path) -> "KhiclModel":
        model = load_frozen(cls, KhiclSettings, folder)
        model.version = version_of(folder)
        return model

    def save(self, folder: Path, card: str) -> None:
        write_model(folder, self.settings.manifest(), self.state_dict(), card)
        self.version = version_of(folder)

    def encode(self, posts: Sequence[Post], context: Context) -> list[Features]:
        if self.settings.graph != context.graph.known_to(self.settings.graph).base:
            raise ModelError(
                f"The model {self.version} needs the graph {self.settings.graph}, and this version of "
                f"Factloupe has {context.graph.base}. Train it again."
            )
        return encode_posts(posts, self.settings, context, self.tuned)

    def predict(self, cases: Sequence[Post], context: Context) -> list[PostAnalysis]:
        return self.predict_features(self.encode(cases, context), context.graph)

    def fit(self, examples: Sequence[PostExample], context: Context) -> "KhiclModel":
        """A copy that is adapted to the examples."""
        from engine.khicl.training.adapting import adapt

        return adapt(self, examples, context)

    def attribute(self, case: Post, prediction: PostAnalysis, context: Context) -> PostAttribution:
        from engine.khicl.attribution import attribute_post

        return attribute_post(self, replace(case, entities=prediction.entities), context)

    def predict_features(self, posts: Sequence[Features], graph: Graph) -> list[PostAnalysis]:
        analyses: list[PostAnalysis] = []
        for chunk in chunked(posts, batch_size(64)):
            more = {}
            if "wording" not in self.settings.off:
                more["wording"] = [float(self.wording.by_character(post.text).sum()) for post in chunk]
            found = splits(chunk, self.trace(chunk), self.network.bias.item(), **more)
            analyses += map(partial(self._analysis, graph), chunk, found, self._doubts(chunk))
        return analyses

    @torch.no_grad()
    def trace(self, posts: Sequence[Features]) -> Trace:
        return self.network(collate(posts, self.settings), self.settings.off)

    def direct_inputs(self, posts: Sequence[Features]) -> NDArray[np.float32]:
        return self.direct_tensors(posts)[0].cpu().numpy()

    def strangeness(self, inputs: Tensor) -> Tensor:
        return inputs[:, : self.settings.text_width].square().mean(1)

    def look_viral(self, inputs: Tensor, has_picture: Tensor) -> Tensor:
        return self.network.viral.likeness(inputs, has_picture) > 0

    def direct_tensors(self, posts: Sequence[Features]) -> tuple[Tensor, Tensor]:
        """The network's direct inputs, and which posts have a picture."""
        blank = torch.zeros(self.settings.image_width)
        columns = [
            torch.stack([post.vectors.float().mean(0).nan_to_num() for post in posts]),
            torch.tensor([len(post.vectors) > 0 for post in posts]),
            torch.stack([blank if post.picture is None else post.picture.float() for post in posts]),
            torch.tensor([post.picture is not None for post in posts]),
        ]
        moved = [column.to(device()) for column in columns]
        return self.network.direct_inputs(*moved), moved[-1]

    def _analysis(self, graph: Graph, post: Features, split: Split, doubt: str | None) -> PostAnalysis:
        probability = float(expit(split.logit))
        if not doubt and self.settings.non_rumor_below <= probability < self.settings.rumor_from:
            doubt = "Scores in this range are too often wrong to act on."
        return PostAnalysis(
            model=self.version,
            graph=graph.version,
            rumor_probability=probability,
            suggestion="unsure" if doubt else likelier(probability),
            unsure_because=doubt,
            unjudged_because=self._unjudged_because(post),
            **dict(split),
            entities=post.entities,
            lettering=post.lettering,
            notes=_notes(post),
        )

    def _unjudged_because(self, post: Features) -> str | None:
        if not post.text:
            return "There is no text, and a picture alone tells this model too little."
        return unreadable_because(post.text, self.settings.language)

    def _doubts(self, posts: Sequence[Features]) -> list[str | None]:
        """For each post, why it cannot be judged whatever its score."""

        def doubt(post: Features, viral: bool, strangeness: float) -> str | None:
            if cause := self._unjudged_because(post):
                return cause
            if viral and not self.network.viral.trusted:
                return "This looks like a shared viral picture, and the model cannot tell if it is faked."
            if strangeness > float(self.strangest):
                return "The text is unlike the posts that the model learned from."
            return None

        inputs, has_picture = self.direct_tensors(posts)
        viral, strangeness = self.look_viral(inputs, has_picture), self.strangeness(inputs)
        return list(map(doubt, posts, viral.tolist(), strangeness.tolist()))


def _notes(post: Features) -> tuple[str, ...]:
    unknown = dict.fromkeys(entity.label for entity in post.entities if entity.missing)
    notes = {
        "No picture.": post.picture is None,
        "No text.": not post.text,
        f"The rumor reading took in only the first {len(post.tokens.offsets)} tokens.": post.tokens.cut_short,
        "No entities were found in the text.": post.text and all(e.source != "text" for e in post.entities),
        f"Not in the graph: {', '.join(unknown)}.": unknown,
    }
    return tuple(note for note, applies in notes.items() if applies)
