"""One post inside one model, for looking at its numbers."""

from dataclasses import dataclass, replace
from functools import cached_property

import torch
from torch import Tensor

from engine.backbones import hub
from engine.backbones.attention import attention_weights
from engine.backbones.pinned import Backbone
from engine.backbones.twins import twin_of
from engine.cases import Post
from engine.contract import Context
from engine.khicl.blocks.dictionary import JointDictionary
from engine.khicl.features import Features
from engine.khicl.model import KhiclModel
from engine.khicl.network import Trace
from engine.khicl.records import PostAnalysis
from engine.khicl.tokens import tokenise


@dataclass(frozen=True)
class Inspection:
    model: KhiclModel
    context: Context
    post: Post

    def departing(self, **settings: object) -> "Inspection":
        """The same weights under other settings than they were trained with."""
        twin = twin_of(self.model)
        twin.settings = self.model.settings.model_copy(update=settings)
        return replace(self, model=twin)

    @cached_property
    def features(self) -> Features:
        return self.model.encode([self.post], self.context)[0]

    @cached_property
    def trace(self) -> Trace:
        return self.model.trace([self.features])

    @cached_property
    def analysis(self) -> PostAnalysis:
        return self.model.predict_features([self.features], self.context.graph)[0]

    @property
    def token_names(self) -> list[str]:
        """With the opening and closing token."""
        tokenizer = hub.tokenizer(self.model.settings.text_backbone)
        return [
            name.lstrip("▁Ġ") or "·" for name in tokenizer.convert_ids_to_tokens(self.features.tokens.ids)
        ]

    def text_attention(self, backbone: Backbone | None = None) -> tuple[list[str], Tensor]:
        """Tokens and their attention, (layers, heads, from, to), in this model's backbone or in another."""
        settings = self.model.settings
        if backbone is None or backbone == settings.text_backbone:
            encoder = self.model.tuned or hub.text_encoder(settings.text_backbone)
            names, ids = self.token_names, self.features.tokens.ids
        else:
            ids = tokenise(self.post.text, backbone).ids
            encoder, names = hub.text_encoder(backbone), hub.tokenizer(backbone).convert_ids_to_tokens(ids)
        return names, attention_weights(encoder, {"input_ids": torch.tensor([ids])})

    def attention_received(self) -> list[float]:
        """For each token of the text, the last layer's attention to it, averaged over heads and tokens."""
        return self.text_attention()[1][-1].mean((0, 1))[1:-1].tolist()

    @torch.no_grad()
    def atom_usage(self) -> tuple[Tensor, Tensor] | None:
        """Eq. 3's attention over the atoms, for the tokens and for the picture's cells."""
        dictionary = self.model.network.dictionary
        if not isinstance(dictionary, JointDictionary):
            return None
        return dictionary.usage(self.trace.text[0]).cpu(), dictionary.usage(self.trace.image[0]).cpu()
