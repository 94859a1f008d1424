"""The trained part of the detector: low-rank adapters on the backbone's top layers, and the heads."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from engine.backbones import hub
from engine.backbones.batches import padded_batches
from engine.backbones.device import device
from engine.backbones.twins import twin_of
from engine.claims.encoder import apply_layers
from engine.claims.settings import HEADS, DetectorSettings


class LowRankAdapter(nn.Module):
    """A frozen linear layer plus a trained update of low rank (LoRA; Hu et al., 2021)."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Linear(frozen.in_features, rank, bias=False)
        self.up = nn.Linear(rank, frozen.out_features, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.frozen(inputs) + self.up(self.down(inputs))


class ClaimNetwork(nn.Module):
    centre: Tensor
    """The mean of the training tokens' frozen states: a word that says nothing in particular."""

    def __init__(self, settings: DetectorSettings) -> None:
        super().__init__()
        backbone = hub.model(settings.backbone)
        self.layers = twin_of(backbone.encoder.layer[settings.frozen_layers :])
        for name, module in list(self.layers.named_modules()):
            if isinstance(module, nn.Linear):
                self.layers.set_submodule(name, LowRankAdapter(module, settings.rank))
        self.heads = nn.Linear(backbone.config.hidden_size, len(HEADS))
        self.register_buffer("centre", torch.zeros(backbone.config.hidden_size))
        self.to(device()).eval()

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """From frozen states (sentences, tokens, width) to the mean of each sentence's tokens."""
        tokens = apply_layers(self.layers, states, mask)
        return (tokens * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)

    def encode(self, sentences: Sequence[Tensor]) -> Tensor:
        """A vector for each sentence's frozen states. Sentences of like length share a batch."""
        vectors: dict[int, Tensor] = {}
        for places, batch in padded_batches([range(len(states)) for states in sentences]):
            states = pad_sequence([sentences[place] for place in places], batch_first=True)
            vectors |= zip(places, self(states.to(self.centre), batch.mask), strict=True)
        return torch.stack([vectors[place] for place in range(len(sentences))])

    def own_weights(self) -> dict[str, Tensor]:
        """All that is not the backbone's."""
        own = (".down.weight", ".up.weight", "heads.weight", "heads.bias", "centre")
        return {name: weight for name, weight in self.state_dict().items() if name.endswith(own)}


def pool(logits: Tensor) -> Tensor:
    """From (..., sentences, heads) to a post's logits: the sentences' odds add up.

    So no amount of chat around a claim can hide it, and a sentence that claims nothing adds next to nothing.
    """
    return logits.logsumexp(-2)


def pool_vectors(vectors: Tensor, logits: Tensor) -> Tensor:
    """A post's vector, at unit length: its sentences' vectors, each weighted by its odds of being a claim."""
    weights = logits[..., HEADS.index("verifiable"), None].softmax(-2)
    return nn.functional.normalize((weights * vectors).sum(-2), dim=-1)
