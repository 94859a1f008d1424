"""KhiCL's trainable part, from the backbones' features to the terms of the logit (section 3)."""

from collections.abc import Collection
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, layer_norm

from engine.khicl.additions.viral import Viral
from engine.khicl.blocks.classifier import Term
from engine.khicl.blocks.dictionary import JointDictionary
from engine.khicl.blocks.encoders import ImageEncoder, TextEncoder
from engine.khicl.blocks.fusion import Pool, aggregate, compare, masked_mean
from engine.khicl.blocks.pairs import PAIR_SETS
from engine.khicl.blocks.signed_attention import Attention, SignedAttention
from engine.khicl.features import PostBatch
from engine.khicl.settings import PAIR_WIDTH, Block, KhiclSettings


@dataclass(frozen=True)
class Trace:
    """A forward pass with its steps laid open. Every tensor has the batch first."""

    text: Tensor  # Eq. 1
    image: Tensor  # Eq. 2
    pooled: tuple[Tensor, Tensor, Tensor, Tensor]  # Eq. 4: text, text aligned, image, image aligned
    attention: Attention  # Eq. 14 and 15
    blocks: dict[Block, Tensor]
    terms: dict[Block, Tensor]
    pair_values: Tensor  # What each pair would add if it had its block to itself
    pair_terms: Tensor  # (batch, pair sets, 2, k)
    logit: Tensor


class Network(nn.Module):
    text_spread: Tensor
    picture_spread: Tensor

    def __init__(self, settings: KhiclSettings, dropout: float = 0.0, pair_facts: int = 0) -> None:
        """With `pair_facts`, so many numbers follow each pair's vector, and the query gets a bias."""
        super().__init__()
        width = settings.width
        self.dropout = dropout
        self.text_encoder = TextEncoder(settings.text_width, width)
        self.image_encoder = ImageEncoder(settings.image_width, width)
        self.dictionary = (
            JointDictionary(settings.atoms, width) if settings.align else nn.Linear(width, width)
        )
        self.pool = Pool(width)
        self.signed_attention = SignedAttention(2 * width, PAIR_WIDTH + pair_facts, bias=pair_facts > 0)
        self.inconsistency, self.consistency = Term(3 * width), Term(3 * width)
        self.pairs = Term(len(PAIR_SETS), 2, 1, PAIR_WIDTH + pair_facts)
        self.text, self.picture = Term(settings.text_width), Term(settings.image_width)
        self.viral = Viral(settings.text_width + settings.image_width + 1)
        self.bias = nn.Parameter(torch.zeros(()))
        self.register_buffer("text_spread", torch.ones(settings.text_width))
        self.register_buffer("picture_spread", torch.ones(settings.image_width))

    def forward(self, batch: PostBatch, off: Collection[Block] = ()) -> Trace:
        standard = (batch.tokens - self.text.centre) / self.text_spread
        # The large epsilon keeps this smooth near an average token, where attributions start.
        tokens = layer_norm(standard, standard.shape[-1:], eps=8.0)
        text = self.text_encoder(self._drop_channels(tokens), batch.token_mask)
        image = self.image_encoder(self._drop_channels(batch.cells), batch.has_picture)
        cell_mask = batch.has_picture[:, None].expand(image.shape[:2])
        pooled = (
            self.pool(text, batch.token_mask),
            self.pool(self.dictionary(text), batch.token_mask),
            self.pool(image, cell_mask),
            self.pool(self.dictionary(image), cell_mask),
        )
        shared = pooled[1], pooled[3]
        attention = self.signed_attention(
            torch.cat(shared, -1), batch.pairs, batch.distances, batch.pair_mask
        )

        blocks: dict[Block, Tensor] = {
            "inconsistency": compare(*pooled),
            "consistency": aggregate(*shared),
            "text": masked_mean(batch.tokens, batch.token_mask),
            "picture": batch.picture,
        }
        has_text = batch.token_mask.any(1)
        direct = self.direct_inputs(blocks["text"], has_text, batch.picture, batch.has_picture)
        text_shift, picture_shift = self.viral(direct, batch.has_picture).tensor_split([tokens.shape[-1]], 1)
        every_term: dict[Block, Tensor] = {
            "inconsistency": self.inconsistency(blocks["inconsistency"]),
            "consistency": self.consistency(blocks["consistency"]),
            "text": self.text(blocks["text"]) * has_text + text_shift.sum(1),
            "picture": self.picture(blocks["picture"]) * batch.has_picture + picture_shift.sum(1),
        }
        terms = {name: term for name, term in every_term.items() if name not in off}
        ends = self.bias.new_tensor([["nearest" not in off], ["farthest" not in off]])
        pair_values = self.pairs(batch.pairs) * ends
        pair_terms = attention.shares * pair_values
        logit = self.bias + sum(terms.values()) + pair_terms.sum((1, 2, 3))
        return Trace(text, image, pooled, attention, blocks, terms, pair_values, pair_terms, logit)

    def direct_inputs(self, text: Tensor, has_text: Tensor, picture: Tensor, has_picture: Tensor) -> Tensor:
        """The mean token and the picture, standardised and zero where missing, and a one for a bias."""
        columns = [
            (text - self.text.centre) / self.text_spread * has_text[:, None],
            (picture - self.picture.centre) / self.picture_spread * has_picture[:, None],
            text.new_ones(len(text), 1),
        ]
        return torch.cat(columns, 1)

    def _drop_channels(self, sequence: Tensor) -> Tensor:
        if not (self.training and self.dropout):
            return sequence
        return sequence * dropout(torch.ones_like(sequence[:, :1]), self.dropout)
