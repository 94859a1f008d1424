"""A transformer's own attention weights, for showing where it looks."""

import copy
from collections.abc import Mapping
from itertools import chain
from typing import Any

import torch
from torch import Tensor


def attention_weights(model: Any, inputs: Mapping[str, Tensor]) -> Tensor:
    """For a batch of one: (layers, heads, from, to).

    The fused attention that scoring uses returns no weights. Switching it off on the shared model
    would reach other requests, so this runs a twin that shares only the parameters.
    """
    twin = copy.deepcopy(model, {id(tensor): tensor for tensor in chain(model.parameters(), model.buffers())})
    twin.set_attn_implementation("eager")
    with torch.no_grad():
        output = twin(
            **{name: value.to(model.device) for name, value in inputs.items()}, output_attentions=True
        )
    return torch.cat(output.attentions).float().cpu()
