"""A transformer's own attention weights, for showing where it looks."""

from collections.abc import Mapping

import torch
from torch import Tensor
from transformers import PreTrainedModel

from engine.backbones.twins import twin_of


def attention_weights(model: PreTrainedModel, inputs: Mapping[str, Tensor]) -> Tensor:
    """Each token's attention to the others.

    For a batch of one: (layers, heads, from, to).

    The fused attention that scoring uses returns no weights. Switching it off on the shared model would reach
    other requests, so this runs a twin that shares only the parameters.
    """
    twin = twin_of(model)
    twin.set_attn_implementation("eager")
    with torch.no_grad():
        output = twin(
            **{name: value.to(model.device) for name, value in inputs.items()}, output_attentions=True
        )
    return torch.cat(output.attentions).float().cpu()
