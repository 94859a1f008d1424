"""Variants of a shared model that cost no memory and leave the original as it is."""

import copy
from itertools import chain
from typing import TypeVar

from torch import nn

Module = TypeVar("Module", bound=nn.Module)


def twin_of(model: Module) -> Module:
    """A copy with modules and settings of its own, which shares only the weights."""
    return copy.deepcopy(model, {id(tensor): tensor for tensor in chain(model.parameters(), model.buffers())})
