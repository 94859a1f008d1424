"""From posts to the tensors that the network takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import torch
from more_itertools import constrained_batches
from torch import Tensor
from torch.nn.functional import adaptive_avg_pool2d
from torch.nn.utils.rnn import pad_sequence
from transformers import PreTrainedModel

from engine.backbones.device import batch_size, device
from engine.backbones.vision import encode_pictures
from engine.cases import Post
from engine.contract import Context
from engine.entities.linker import find_entities
from engine.entities.records import Entity, Lettering
from engine.khicl.blocks.pairs import Selection, select_pairs
from engine.khicl.settings import KhiclSettings
from engine.khicl.text import clean_text
from engine.khicl.tokens import Tokens, aligned_vectors, encode_tokens, frozen_vectors, tokenise

GRID = 7


@dataclass(frozen=True)
class Features:
    """All that the frozen parts make of one post."""

    text: str
    """Cleaned: see `engine.khicl.text`."""
    tokens: Tokens
    vectors: Tensor  # (tokens, text width)
    cells: Tensor | None  # (GRID * GRID, image width)
    picture: Tensor | None  # (image width,)
    entities: tuple[Entity, ...]
    lettering: tuple[Lettering, ...]
    selection: Selection


class PostBatch(NamedTuple):
    tokens: Tensor  # (batch, length, text width)
    token_mask: Tensor  # (batch, length)
    cells: Tensor  # (batch, GRID * GRID, image width)
    picture: Tensor  # (batch, image width)
    has_picture: Tensor  # (batch,)
    pairs: Tensor  # (batch, pair sets, 2, k, pair width)
    distances: Tensor  # (batch, pair sets, 2, k)
    pair_mask: Tensor  # (batch, pair sets, 2, k)


_encoded: WeakKeyDictionary[Context, dict[tuple[object, ...], dict[Post, Features]]] = WeakKeyDictionary()


def encode_posts(
    posts: Sequence[Post], settings: KhiclSettings, context: Context, tuned: PreTrainedModel | None = None
) -> list[Features]:
    """The features of each post.

    Each post is encoded once in a context, however many models are fitted or tried on it.

    `tuned` is the model's own text backbone, if it has one. What that makes of a post is not kept.
    """
    known = {} if tuned else _encoded.setdefault(context, {}).setdefault(settings.encoding, {})
    new = [post for post in dict.fromkeys(posts) if post not in known]
    known.update(zip(new, _encode(new, settings, context, tuned), strict=True))
    return [known[post] for post in posts]


def _encode(
    posts: Sequence[Post], settings: KhiclSettings, context: Context, tuned: PreTrainedModel | None
) -> list[Features]:
    graph = context.graph
    features: list[Features] = []
    # Each chunk is about a second's work, after which others may take their turn.
    for chunk in constrained_batches(posts, batch_size(32), get_len=lambda post: 8 if post.image else 1):
        context.progress("Reading posts", len(features) / len(posts))
        tokens = [tokenise(post.text, settings.text_backbone) for post in chunk]
        if tuned is None:
            vectors = frozen_vectors(tokens, settings.text_backbone)
        else:
            with torch.no_grad():
                vectors = [state.half().cpu() for state in encode_tokens(tuned, tokens)]
        if settings.sentence_backbone:
            beside = aligned_vectors([post.text for post in chunk], tokens, settings.sentence_backbone)
            vectors = [torch.cat(both, 1) for both in zip(vectors, beside, strict=True)]
        entities = find_entities(graph, chunk, settings.names_backbone, settings.objects_backbone)
        images = iter(encode_pictures([post.image for post in chunk if post.image], settings.image_backbone))
        for post, its_tokens, its_vectors, found in zip(chunk, tokens, vectors, entities, strict=True):
            image = next(images) if post.image else None
            features.append(
                Features(
                    text=clean_text(post.text).text,
                    tokens=its_tokens,
                    vectors=its_vectors,
                    cells=to_cells(image.patches[None].float())[0].half() if image else None,
                    picture=image.pooled if image else None,
                    entities=found.entities,
                    lettering=found.lettering,
                    selection=select_pairs(graph.known_to(settings.graph), found.entities, settings),
                )
            )
    return features


def to_cells(patches: Tensor) -> Tensor:
    """Any backbone's square of patches, averaged down to the paper's 7 x 7."""
    side = round(patches.shape[1] ** 0.5)
    square = patches.unflatten(1, (side, side)).permute(0, 3, 1, 2)
    return adaptive_avg_pool2d(square, GRID).flatten(2).transpose(1, 2)


def collate(posts: Sequence[Features], settings: KhiclSettings) -> PostBatch:
    blank = torch.zeros(GRID * GRID, settings.image_width, dtype=torch.half)
    # The extra row keeps a batch of posts with no text from having no length.
    texts = [*(post.vectors for post in posts), posts[0].vectors.new_zeros(1, settings.text_width)]
    tokens = pad_sequence(texts, batch_first=True)[:-1]
    pairs, distances, pair_mask = zip(*(post.selection.tensors for post in posts), strict=True)
    batch = PostBatch(
        tokens=tokens,
        token_mask=torch.arange(tokens.shape[1]) < torch.tensor([[len(post.vectors)] for post in posts]),
        cells=torch.stack([blank if post.cells is None else post.cells for post in posts]),
        picture=torch.stack([blank[0] if post.picture is None else post.picture for post in posts]),
        has_picture=torch.tensor([post.picture is not None for post in posts]),
        pairs=torch.stack(pairs),
        distances=torch.stack(distances),
        pair_mask=torch.stack(pair_mask),
    )
    moved = (tensor.to(device()) for tensor in batch)
    return PostBatch(*(tensor.float() if tensor.is_floating_point() else tensor for tensor in moved))
