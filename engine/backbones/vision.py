"""The frozen picture backbones: one pass over a picture serves every use of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from more_itertools import chunked
from PIL import Image
from torch import Tensor
from transformers import PreTrainedModel

from engine.backbones import hub
from engine.backbones.cache import cached
from engine.backbones.device import batch_size, device, fast_arithmetic, in_parallel
from engine.backbones.pinned import SIGLIP, Backbone
from engine.pictures import open_picture
from engine.records import Picture

SIDE = 224


class ImageFeatures(NamedTuple):
    """A backbone's view of one picture, in half precision."""

    patches: Tensor  # (rows * columns, width), row by row: 14 x 14 from SigLIP, 7 x 7 from ResNet
    pooled: Tensor  # (width,)


def encode_pictures(pictures: Sequence[Picture], backbone: Backbone = SIGLIP) -> list[ImageFeatures]:
    def compute(unseen: list[Picture]) -> list[tuple[Tensor, Tensor]]:
        features: list[tuple[Tensor, Tensor]] = []
        with torch.no_grad(), fast_arithmetic():
            for batch in chunked(unseen, batch_size(8)):
                patches, pooled = encode_pixels(torch.stack(in_parallel(pixels, batch)), backbone)
                rows = zip(patches.half().cpu(), pooled.half().cpu(), strict=True)
                features += [(grid.clone(), vector.clone()) for grid, vector in rows]
        return features

    return [ImageFeatures(*row) for row in cached(f"image {backbone.key}", pictures, compute)]


def siglip(backbone: Backbone) -> PreTrainedModel:
    """The picture half of a SigLIP model."""
    return hub.model(backbone, "SiglipVisionModel")


def pixels(picture: Picture) -> Tensor:
    """The whole picture squeezed to a square, so that patches map straight back onto it."""
    square = open_picture(picture).resize((SIDE, SIDE), Image.Resampling.BICUBIC)
    return torch.from_numpy(np.array(square)).permute(2, 0, 1)  # (3, SIDE, SIDE), 0 to 255


def encode_pixels(batch: Tensor, backbone: Backbone) -> tuple[Tensor, Tensor]:
    """Patches and pooled vectors for a batch of `pixels`. Gradients flow through it."""
    batch = batch.to(device()) / 255
    if "siglip" in backbone.name:
        output = siglip(backbone)(pixel_values=batch * 2 - 1)
        return output.last_hidden_state, output.pooler_output
    mean, spread = batch.new_tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    output = hub.model(backbone)(((batch - mean) / spread).contiguous(memory_format=torch.channels_last))
    return output.last_hidden_state.flatten(2).transpose(1, 2), output.pooler_output.flatten(1)


def pool_patches(patches: Tensor, backbone: Backbone) -> Tensor:
    """The pooled vectors that the backbone makes of these patches. Gradients flow through it."""
    return siglip(backbone).head(patches) if "siglip" in backbone.name else patches.mean(1)
