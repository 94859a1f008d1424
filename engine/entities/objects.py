"""Finds objects and scenes in a picture, by SigLIP's view of the whole and of windows on it."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import torch
from more_itertools import chunked
from scipy import ndimage
from torch import Tensor

from engine.backbones.cache import cached
from engine.backbones.device import device
from engine.backbones.pinned import Backbone
from engine.backbones.vision import encode_pictures, siglip
from engine.entities.records import Entity
from engine.entities.word_lists import WORD_LISTS
from engine.graph.graph import Graph
from engine.graph.words import BUILT_IN
from engine.records import Box, Picture

GRID = 14
MAX_OBJECTS = 4
MAX_FURTHER = 3
_STRETCHES = ((0, 14), (0, 9), (5, 14), (3, 11), (0, 5), (4, 10), (9, 14))
WINDOWS = list(product(_STRETCHES, repeat=2))
"""Rows and columns of patches. The first is the whole picture."""
_WHOLE = Box(left=0, top=0, right=1, bottom=1)
# These are differences of cosines, which in SigLIP run from about 0 to 0.15.
MIN_SCORE = 0.06
PLAIN = 0.07
SURE = 0.09
MAX_BEHIND = 0.016
STRICT_LEAD = 0.015
_SORTS, _PEOPLE = 0, 1
_LENIENT = {_SORTS: (0.04, 0.025), _PEOPLE: (0.05, 0.025)}
"""In place of MIN_SCORE and MAX_BEHIND, for groups whose words score low even when right."""
_ONLY_WORDS = ("text", "document", "chart", "map", "handwriting", "tweet", "screenshot")


class Sought(NamedTuple):
    """A word of the vocabulary."""

    label: str
    node: str
    group: int
    """Words of one group are rivals, of which a picture gets one."""
    whole: bool
    """Whether it is said of the whole picture, and so has no region."""
    strict: bool
    """Whether it is too grave or too easily mistaken to be given unless it leads all others."""


def find_objects(graph: Graph, pictures: Sequence[Picture], backbone: Backbone) -> list[list[Entity]]:
    """The objects in each picture, the plainest first."""
    return [
        _choose(graph, views, features.patches, backbone)
        for batch in chunked(pictures, 256)
        for views, features in zip(
            window_views(batch, backbone), encode_pictures(batch, backbone), strict=True
        )
    ]


def window_views(pictures: Sequence[Picture], backbone: Backbone) -> list[Tensor]:
    """For each picture, a unit vector for every window."""
    return cached(
        f"windows {backbone.key} {_STRETCHES}",
        pictures,
        lambda unseen: [_pool(features.patches, backbone) for features in encode_pictures(unseen, backbone)],
    )


@lru_cache(1024)
def window_at(box: Box | None) -> int:
    """The window whose edges lie nearest to those of the box."""
    box = box or _WHOLE
    edges = GRID * np.array([[box.top, box.bottom], [box.left, box.right]])
    return int(np.abs(np.array(WINDOWS) - edges).sum((1, 2)).argmin())


def _pool(patches: Tensor, backbone: Backbone) -> Tensor:
    """SigLIP's own pooling head, allowed to attend to one window at a time."""
    head = siglip(backbone).head
    hidden = torch.ones(len(WINDOWS), GRID, GRID, dtype=torch.bool)
    for mask, (rows, columns) in zip(hidden, WINDOWS, strict=True):
        mask[slice(*rows), slice(*columns)] = False
    keys = patches[None].to(device(), torch.float32)
    probes = head.probe.expand(1, len(WINDOWS), -1)
    pooled = head.attention(probes, keys, keys, attn_mask=hidden.flatten(1).to(device()), need_weights=False)[
        0
    ][0]
    return torch.nn.functional.normalize(pooled + head.mlp(head.layernorm(pooled))).half().cpu()


def word_scores(views: Tensor) -> Tensor:
    """How plainly a picture shows each word of the whole vocabulary, as a whole and in its best window."""
    cosines = views.float() @ vocabulary(further=True)[1].T  # (windows, words)
    return (2 * cosines[0] + cosines.max(dim=0).values) / 3


def _choose(graph: Graph, views: Tensor, patches: Tensor, backbone: Backbone) -> list[Entity]:
    """The core graph's words, then further ones. One that loses its place to a further word is doubtful."""
    (words, vectors), core_vectors = vocabulary(further=True), vocabulary()[1]
    scores = word_scores(views)
    core, best = _plainest(scores[: len(core_vectors)])[:MAX_OBJECTS], _plainest(scores)
    chosen = core + [number for number in best if number not in core][:MAX_FURTHER]
    placed = [number for number in chosen if not words[number].whole]
    directions = vectors[placed] - core_vectors.mean(dim=0)
    boxes = dict(zip(placed, _regions(patches, directions, backbone), strict=True))
    return [
        Entity.of(
            graph.node(words[number].node),
            words[number].label,
            "object",
            box=boxes.get(number, _WHOLE),
            confidence=round(float(scores[number]), 4),
            doubtful=number not in best
            or bool(scores[number] < PLAIN)
            or words[number].label in WORD_LISTS["readings"],
            core=None if number in core else (),
        )
        for number in chosen
    ]


def _plainest(scores: Tensor) -> list[int]:
    """The best word of each group of rivals, if it is not far behind the best of all."""
    words, _ = vocabulary(further=True)
    ranked, numbers = (column.tolist() for column in scores.topk(24))
    clear = numbers[0] if ranked[0] - ranked[1] >= STRICT_LEAD else None
    candidates = [
        (score, number)
        for score, number in zip(ranked, numbers, strict=True)
        if not words[number].strict or number == clear
    ]
    chosen: dict[int, int] = {}
    for score, number in candidates:
        group = words[number].group
        least, behind = _LENIENT.get(group, (MIN_SCORE, MAX_BEHIND))
        if score >= least and candidates[0][0] - score <= (max(behind, 0.022) if score >= SURE else behind):
            chosen.setdefault(group, number)
    # SigLIP reads: a page about an explosion looks to it like an explosion.
    found = list(chosen.values())
    found = found[:1] if found and words[found[0]].label in _ONLY_WORDS else found
    return [number for number in found if words[number].label != "photograph"]


def _regions(patches: Tensor, directions: Tensor, backbone: Backbone) -> Iterator[Box]:
    """For each word, a box round the patches that would each, if pooled alone, point most its way."""
    if not len(directions):
        return
    attention = siglip(backbone).head.attention
    weight, bias = attention.in_proj_weight.chunk(3)[2], attention.in_proj_bias.chunk(3)[2]
    alone = attention.out_proj(patches.to(device(), torch.float32) @ weight.T + bias)
    for heat in (directions @ torch.nn.functional.normalize(alone).cpu().T).view(-1, GRID, GRID).numpy():
        heat = ndimage.gaussian_filter(heat, 1.2)
        blobs, _ = ndimage.label(heat >= heat.min() + 0.55 * np.ptp(heat))
        rows, columns = ndimage.find_objects(blobs)[blobs.flat[heat.argmax()] - 1]
        left, top, right, bottom = (
            round(at / GRID, 3) for at in (columns.start, rows.start, columns.stop, rows.stop)
        )
        yield Box(left=left, top=top, right=right, bottom=bottom)


@cache
def vocabulary(*, further: bool = False) -> tuple[list[Sought], Tensor]:
    """The core graph's words with their SigLIP vectors, and after them the `further` ones if asked for."""
    files = [BUILT_IN / "sights.parquet", *([BUILT_IN / "further-sights.parquet"] if further else [])]
    table = pa.concat_tables(pq.read_table(file, columns=[*Sought._fields, "vector"]) for file in files)
    vectors = torch.tensor(np.stack(table["vector"].to_numpy()), dtype=torch.float32)
    return [Sought(**row) for row in table.select(Sought._fields).to_pylist()], vectors
