"""The regions of the claim's picture that moved the picture's score."""

from collections.abc import Iterator, Mapping

import numpy as np
import torch
from captum.attr import FeatureAblation, ShapleyValueSampling
from torch import Tensor

from engine.backbones.pinned import Backbone
from engine.backbones.vision import SIDE, encode_pictures, encode_pixels, pixels
from engine.cases import SubLabel
from engine.factify.heads import Head, log_odds
from engine.factify.image.comparison import Copies, compare, copy_features, scene_features
from engine.records import Picture

COPY_GRID = 8
SCENE_GRID = 4
ORDERINGS = 6


def region_weights(
    heads: Mapping[str, Head], backbone: Backbone, claim: Picture, document: Picture, label: SubLabel
) -> Tensor:
    """A square grid over the claim's picture, in log-odds of `label`."""
    found = compare(claim, document)
    if isinstance(found, Copies):
        return _shares_of_difference(heads["copies"], found, label)
    return _effects_of_covering(heads["scenes"], backbone, claim, document, found.matches, label)


def cell_numbers(height: int, width: int, grid: int) -> Tensor:
    return (torch.arange(height) * grid // height)[:, None] * grid + torch.arange(width) * grid // width


def _shares_of_difference(head: Head, copies: Copies, label: SubLabel) -> Tensor:
    """Each cell's share of a copy's score.

    Shapley values, since the head asks for the strongest difference, which several cells may share.
    """
    height, width = copies.differences.shape
    cells = cell_numbers(height, width, COPY_GRID).numpy()

    def score(kept: Tensor) -> Tensor:
        differences = copies.differences * kept[0].numpy()[cells]
        return log_odds(head(copy_features(differences, copies.agreement)), label)[None]

    def orderings(count: int, samples: int) -> Iterator[list[int]]:
        random = np.random.default_rng(0)  # Captum's own are drawn anew, and the figure would change.
        return (random.permutation(count).tolist() for _ in range(samples))

    method = ShapleyValueSampling(score)
    method.permutation_generator = orderings
    return method.attribute(torch.ones(1, COPY_GRID**2), n_samples=ORDERINGS).view(COPY_GRID, COPY_GRID)


def _effects_of_covering(
    head: Head, backbone: Backbone, claim: Picture, document: Picture, matches: int, label: SubLabel
) -> Tensor:
    """How far the score falls when each cell is painted grey, with the keypoints held still."""
    picture, other = pixels(claim).float(), encode_pictures([document], backbone)[0].pooled
    cells = cell_numbers(SIDE, SIDE, SCENE_GRID)

    def score(kept: Tensor) -> Tensor:
        pooled = encode_pixels(128 + (picture - 128) * kept[:, None, cells], backbone)[1].cpu()
        return log_odds(head(scene_features(pooled, other, matches)), label)

    weights = FeatureAblation(score).attribute(torch.ones(1, SCENE_GRID**2), perturbations_per_eval=8)
    return weights.view(SCENE_GRID, SCENE_GRID)
