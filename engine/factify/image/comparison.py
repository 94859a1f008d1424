"""Measures two pictures against each other: as copies of one photo if they are, else as scenes."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from engine.entities.lettering import skim_lettering
from engine.factify.image.alignment import Pixels, align, overlay, working_copy
from engine.factify.image.differences import changed_patches, detail_agreement, difference_map, strengths
from engine.factify.image.overlays import added_lettering, as_logo, is_covered
from engine.factify.records import Alignment, Overlay
from engine.pictures import open_picture
from engine.records import Box, Picture

COPY_AGREEMENT = 0.65
COPY_FEATURES = 5
SCENE_FEATURES = 2


@dataclass(frozen=True)
class Copies:
    alignment: Alignment
    agreement: float
    differences: Pixels
    """Over the claim's picture, with the overlays left out."""
    changes: tuple[Box, ...]
    overlays: tuple[Overlay, ...]


@dataclass(frozen=True)
class Scenes:
    """Two different photos."""

    matches: int


def compare(claim: Picture, document: Picture) -> Copies | Scenes:
    copies = working_copy(open_picture(claim)), working_copy(open_picture(document))
    alignment = align(*copies)
    pictures = overlay(*copies, alignment)
    agreement = 1.0 if np.array_equal(*copies) else detail_agreement(pictures)
    if agreement < COPY_AGREEMENT:
        return Scenes(alignment.matches)

    differences = difference_map(pictures)
    patches = changed_patches(differences)
    overlays = []
    if patches or pictures.shared.mean() < 0.95:
        in_claim, in_document = skim_lettering([claim, document])
        overlays = added_lettering(in_claim, in_document, alignment, pictures, differences)
    changes, logos = [], []
    for patch in patches:
        if is_covered(patch, overlays, differences):
            differences[patch.mask] = 0
        elif logo := as_logo(patch, pictures):
            logos.append(logo)
            differences[patch.mask] = 0
        else:
            changes.append(patch.box)
    return Copies(alignment, agreement, differences, tuple(changes), (*overlays, *logos))


def copy_features(differences: Pixels, agreement: float) -> Tensor:
    """How strong the strongest difference is, against what filters and recompression did everywhere."""
    background = math.log1p(float(np.quantile(differences[::2, ::2], 0.6)))
    return torch.tensor([*strengths(differences), background, agreement])


def scene_features(claim: Tensor, document: Tensor, matches: int) -> Tensor:
    """The cosine of two pictures, and how many keypoints they share.

    From SigLIP's pooled vectors, one or a batch. Gradients flow through it.
    """
    cosine = torch.cosine_similarity(claim.float(), document.float(), dim=-1)
    return torch.stack([cosine, torch.full_like(cosine, math.log1p(max(matches - 5, 0)))], dim=-1)
