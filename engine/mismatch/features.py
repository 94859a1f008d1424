"""From a text, a picture and their entities to what the mismatch network takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import softmax
from torch import Tensor

from engine.backbones.vision import encode_pictures
from engine.cases import Post
from engine.entities.objects import vocabulary, window_at, window_views, word_scores
from engine.entities.records import Entity
from engine.graph.graph import Graph
from engine.graph.records import COMMON
from engine.khicl.blocks.pairs import EntityPair, ends_of, nearest_and_farthest, pair_measure
from engine.khicl.features import Features, to_cells
from engine.khicl.settings import PAIR_WIDTH, KhiclSettings
from engine.khicl.tokens import Tokens
from engine.mismatch.captions import LENGTH, Caption, as_caption, encode_captions, token_ids

NEARNESS = 0.05
"""The temperature at which a node is matched to the words that pictures are searched for."""
SURE_CONFIDENCE = 0.1
"""Stands in for SigLIP's confidence in an entity that was read, or that a person named."""
LIKENESS_WIDTH = 7
GENERIC_DIRECTIONS = 100
ALIKE = 0.4
"""The distance within which a picture's entity is taken for the thing that the text names."""
PLAINLY_SEEN = 2.0
"""The standing from which the picture is not said to lack a thing."""


class PairFacts(NamedTuple):
    """What follows Eq. 11 and 12 in a pair's key. Those say what two things are, these how they relate."""

    distance: float
    meaning: float
    """The cosine of the two ends' meanings."""
    same: bool
    close: bool
    confidence: float
    doubtful: bool
    lettering: bool
    """These three are of the picture's end, and the next four of the text's."""
    name: bool
    place: bool
    person: bool
    visible: float
    """How near it is to anything that pictures are searched for."""
    kin_seen: float
    """How plainly the picture shows the searched-for things that are nearest to it."""
    seen: float
    """How plainly SigLIP sees it in the region of the picture's end. Not asked of a person."""


KEY_WIDTH = PAIR_WIDTH + len(PairFacts._fields)


@dataclass(frozen=True)
class PictureSide:
    cells: Tensor  # (GRID * GRID, width)
    views: Tensor  # (windows, width)

    @cached_property
    def scores(self) -> np.ndarray:
        return word_scores(self.views).numpy()

    @cached_property
    def level(self) -> tuple[float, float]:
        return float(self.scores.mean()), float(self.scores.std())

    def standing(self, score: float) -> float:
        """In standard deviations above what this picture gives to any word."""
        return (score - self.level[0]) / self.level[1]


class Encoded(NamedTuple):
    features: Features
    likeness: Tensor  # (LIKENESS_WIDTH,)
    lacking: tuple[int, ...] = ()


def encode_posts(posts: Sequence[Post], settings: KhiclSettings, graph: Graph) -> list[Encoded]:
    """Each post has a text, a picture and its entities."""
    backbone, pictures = settings.image_backbone, list(dict.fromkeys(post.image or b"" for post in posts))
    sides = {
        picture: PictureSide(to_cells(image.patches[None].float())[0].half(), views)
        for picture, image, views in zip(
            pictures, encode_pictures(pictures, backbone), window_views(pictures, backbone), strict=True
        )
    }
    texts = {text: as_caption(text) for text in {post.text for post in posts}}
    sought = {entity for post in posts for entity in post.entities or () if _is_sought(graph, entity)}
    prompts = {entity: as_caption(f"a photo of {entity.label.lstrip('@')}") for entity in sought}
    wanted = sorted({*texts.values(), *prompts.values()})
    captions = dict(zip(wanted, encode_captions(wanted, settings.text_backbone), strict=True))
    looks = {entity: captions[prompt].pooled for entity, prompt in prompts.items()}

    def encoded(post: Post) -> Encoded:
        text, side, entities = texts[post.text], sides[post.image or b""], post.entities or ()
        in_text, in_picture = ends_of(graph, entities)
        measured = pair_measure(graph, in_text + in_picture, settings)
        # Each thing in the text gets its nearest in the picture, so the farthest pairs lack a counterpart.
        pairs = [
            min((measured(named, shown) for shown in in_picture), key=lambda pair: pair.distance)
            for named in in_text
            if in_picture
        ]
        keyed = [_keyed(graph, pair, entities, side, looks.get(entities[pair.first])) for pair in pairs]
        ids = token_ids(text, settings.text_backbone)
        features = Features(
            text=text,
            tokens=Tokens(tuple(ids), (), cut_short=len(ids) == LENGTH),
            vectors=captions[text].tokens,
            cells=side.cells,
            picture=side.views[0],
            entities=entities,
            lettering=(),
            selection=nearest_and_farthest([[], keyed, []], settings.top_k, KEY_WIDTH),
        )
        return Encoded(
            features, _likeness(captions[text], side), _lacking(keyed, entities, looks, captions[text])
        )

    return list(map(encoded, posts))


def _is_sought(graph: Graph, entity: Entity) -> bool:
    """Nobody is looked for by their face."""
    return entity.source == "text" and entity.node is not None and graph.node(entity.node).kind != "person"


def _lacking(
    pairs: Sequence[EntityPair], entities: Sequence[Entity], looks: Mapping[Entity, Tensor], caption: Caption
) -> tuple[int, ...]:
    """Of a person it cannot be said. An organisation comes last, as it is mostly the report's source."""
    ranks = {
        pair.first: (pair.path.nodes[0].kind == "organisation", -float(look @ caption.pooled))
        for pair in pairs
        if (look := looks.get(entities[pair.first])) is not None
        if pair.distance > ALIKE and PairFacts(*pair.vector[PAIR_WIDTH:]).seen < PLAINLY_SEEN
    }
    return tuple(sorted(ranks, key=ranks.__getitem__))


def _likeness(caption: Caption, side: PictureSide) -> Tensor:
    """The text's cosine with the picture and its best window, and how readily each matches any word.

    The last is the part of the cosine that everyday words explain, which a lookalike has too.
    """
    cosines, words = side.views.float() @ caption.pooled, vocabulary(further=True)[1] @ caption.pooled
    generic = (_generic_space() @ side.views[0].float()) @ (_generic_space() @ caption.pooled)
    return torch.tensor(
        [cosines[0], cosines.max(), side.level[0], side.scores.max(), words.mean(), words.max(), generic]
    )


@cache
def _generic_space() -> Tensor:
    """The main directions of the words that pictures are searched for. (GENERIC_DIRECTIONS, width)"""
    return torch.linalg.svd(vocabulary(further=True)[1], full_matrices=False).Vh[:GENERIC_DIRECTIONS]


def _keyed(
    graph: Graph, pair: EntityPair, entities: Sequence[Entity], side: PictureSide, look: Tensor | None
) -> EntityPair:
    """`look` is SigLIP's vector for the text's end."""
    shown, (first, last) = entities[pair.second], (pair.path.nodes[0], pair.path.nodes[-1])
    meaning = float(graph.meaning(first.id) @ graph.meaning(last.id))
    kin, visible = _kin(graph, first.id)
    kin_seen, seen = side.standing(float(kin @ side.scores)), 0.0
    if look is not None:
        whole, region = (side.views[[0, window_at(shown.box)]].float() @ look).tolist()
        seen = side.standing((2 * whole + region) / 3)
    if shown.corrected:  # What a person says is there counts as the picture's plainest thing.
        vouched = meaning * side.standing(float(side.scores.max()))
        kin_seen, seen = max(kin_seen, vouched), max(seen, vouched)
    facts = PairFacts(
        distance=pair.distance,
        meaning=meaning,
        same=first == last,
        close=pair.path.close,
        confidence=shown.confidence or SURE_CONFIDENCE,
        doubtful=shown.doubtful,
        lettering=shown.source == "ocr",
        name=first.kind not in COMMON,
        place=first.kind == "place",
        person=first.kind == "person",
        visible=visible,
        kin_seen=kin_seen,
        seen=seen,
    )
    return replace(pair, vector=np.concatenate([pair.vector, np.array(facts, np.float32)]))


@lru_cache(4096)
def _kin(graph: Graph, node: str) -> tuple[np.ndarray, float]:
    """A weight for each word that pictures are searched for, and the cosine of the nearest."""
    cosines = _sought_meanings(graph) @ graph.meaning(node)
    return softmax(cosines / NEARNESS), float(cosines.max())


@lru_cache(2)
def _sought_meanings(graph: Graph) -> np.ndarray:
    return np.stack([graph.meaning(word.node) for word in vocabulary(further=True)[0]])
