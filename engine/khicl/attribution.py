"""Integrated gradients for a post, from an average text and a blank picture to the real ones."""

import io
from functools import cache

from PIL import Image
from torch import Tensor

from engine.attribution.gradients import integrate, word_weights
from engine.attribution.records import PostAttribution
from engine.backbones.vision import encode_pictures, pool_patches
from engine.cases import Post
from engine.contract import Context
from engine.khicl.features import GRID, PostBatch, collate, to_cells
from engine.khicl.model import KhiclModel
from engine.khicl.text import clean_text


def attribute_post(model: KhiclModel, post: Post, context: Context) -> PostAttribution:
    """Attributes a post's logit to its words and regions.

    The inputs are the backbones' vectors for each token and patch, where the trained part begins.
    """
    (features,) = model.encode([post], context)
    settings = model.settings
    batch = collate([features], settings)

    def logit(tokens: Tensor, patches: Tensor | None = None) -> Tensor:
        steps = PostBatch(*(tensor.expand(len(tokens), *tensor.shape[1:]) for tensor in batch))._replace(
            tokens=tokens
        )
        if patches is not None:
            steps = steps._replace(
                cells=to_cells(patches), picture=pool_patches(patches, settings.image_backbone)
            )
        return model.network(steps, settings.off).logit

    inputs, baselines = [batch.tokens], [model.network.text.centre.expand_as(batch.tokens)]
    if post.image:
        own, blank = (
            image.patches[None].to(batch.tokens)
            for image in encode_pictures([post.image, _grey()], settings.image_backbone)
        )
        inputs.append(own)
        baselines.append(blank)
    (tokens, *patches), completeness = integrate(logit, tuple(inputs), tuple(baselines), steps=(12, 48))

    offsets = list(features.tokens.offsets)
    weights = tokens[0, : len(offsets)].sum(-1).tolist()
    if "wording" not in settings.off:  # A linear term: its split is exact with no integral.
        wording = model.wording.by_character(features.text)
        offsets, weights = [*offsets, *clean_text(post.text).origins], [*weights, *wording]
        completeness = completeness.model_copy(update={"difference": completeness.difference + wording.sum()})
    return PostAttribution(
        words=word_weights(post.text, offsets, weights),
        regions=tuple(map(tuple, _regions(patches[0]).tolist())) if patches else (),
        completeness=completeness,
    )


def _regions(patches: Tensor) -> Tensor:
    per_patch = patches.sum(-1, keepdim=True)
    return (to_cells(per_patch) * per_patch.shape[1] / GRID**2).view(GRID, GRID)


@cache
def _grey() -> bytes:
    Image.new("RGB", (8, 8), "grey").save(content := io.BytesIO(), "PNG")
    return content.getvalue()
