"""Runs KhiCL on one post, and reads off its numbers."""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np
import torch
from more_itertools import map_reduce
from numpy.typing import NDArray
from torch import Tensor

from engine.attribution.gradients import word_weights
from engine.attribution.records import WordWeight
from engine.backbones import hub
from engine.backbones.attention import attention_weights
from engine.backbones.pinned import Backbone
from engine.backbones.twins import twin_of
from engine.cases import Post
from engine.contract import Context
from engine.graph.relevance import euclidean_distance, pair_vector
from engine.khicl.blocks.dictionary import JointDictionary
from engine.khicl.blocks.pairs import PAIR_SETS
from engine.khicl.blocks.signed_attention import SMALLEST_DISTANCE
from engine.khicl.features import GRID, Features
from engine.khicl.model import KhiclModel
from engine.khicl.network import Trace
from engine.khicl.records import Mismatch, PostAnalysis, Split
from engine.khicl.settings import KhiclSettings
from engine.khicl.splitting import pair_name
from engine.khicl.tokens import tokenise
from engine.mismatch.features import encode_posts
from engine.mismatch.model import MismatchModel
from explain.post.inspection import Inspection
from explain.post.worked import Group, WorkedPair

Inspected = TypeVar("Inspected", KhiclModel, MismatchModel)


@torch.no_grad()
def inspect_post(
    model: KhiclModel, post: Post, context: Context, changes: Mapping[str, object]
) -> Inspection:
    """With `changes`, the same weights run under other settings than they were trained with."""
    model = _changed(model, changes)
    (features,) = model.encode([post], context)
    (analysis,) = model.predict_features([features], context.graph)
    return _inspection(model, post, features, analysis, analysis, context)


@torch.no_grad()
def inspect_mismatch(
    model: MismatchModel, post: Post, analysis: PostAnalysis, context: Context, changes: Mapping[str, object]
) -> Inspection:
    model = _changed(model, changes)
    encoded = encode_posts([post], model.settings, context.graph)
    (split,) = model.predict_encoded(encoded)
    analysis = analysis.model_copy(update={"mismatch": split.probability, "mismatch_split": split})
    return _inspection(model, post, encoded[0].features, analysis, split, context)


def _changed(model: Inspected, changes: Mapping[str, object]) -> Inspected:
    if changes:
        model = twin_of(model)
        model.settings = model.settings.model_copy(update=changes)
    return model


def _inspection(
    model: Inspected, post: Post, features: Features, analysis: PostAnalysis, split: Split, context: Context
) -> Inspection:
    trace, dictionary, usage = model.trace([features]), model.network.dictionary, None
    if isinstance(dictionary, JointDictionary):
        usage = _plain(dictionary.usage(trace.text[0])), _plain(dictionary.usage(trace.image[0]))
    fused = trace.blocks["inconsistency"][0], trace.blocks["consistency"][0]
    return Inspection(
        post=post,
        settings=model.settings,
        analysis=analysis,
        split=split,
        has_text=bool(features.text),
        tokens=_token_names(model.settings, features)[
            slice(None) if isinstance(split, Mismatch) else slice(1, -1)
        ],
        token_lengths=_plain(trace.text[0].norm(dim=-1)),
        cell_lengths=_plain(trace.image[0].norm(dim=-1).view(GRID, GRID)),
        atom_usage=usage,
        fusion_lengths=[float(part.norm()) for block in fused for part in block.chunk(3)],
        terms={name: float(term[0]) for name, term in trace.terms.items()},
        euclidean={
            pair: euclidean_distance(pair_vector(context.graph, pair.path, model.settings.alpha)[0])
            for pair in split.pairs
        },
        groups=_worked(features, trace),
    )


def _worked(features: Features, trace: Trace) -> list[Group]:
    scores, signed, shares = (_plain(each[0]) for each in trace.attention)
    values = _plain(trace.pair_values[0])

    def worked(slot: tuple[int, int, int]) -> WorkedPair:
        pair = features.selection.pairs[slot]
        distance = max(pair.distance, SMALLEST_DISTANCE)
        return WorkedPair(
            name=pair_name(features.entities, pair),
            distance=pair.distance,
            score=float(scores[slot]),
            weight=abs(float(signed[slot])),
            leverage=distance if slot[1] else 1 / distance,
            share=float(shares[slot]),
            value=float(values[slot]),
        )

    groups = map_reduce(features.selection.pairs, lambda slot: slot[:2], worked)
    return [Group(PAIR_SETS[pair_set], not end, tuple(pairs)) for (pair_set, end), pairs in groups.items()]


def text_attention(
    model: KhiclModel, post: Post, context: Context, backbone: Backbone | None = None
) -> tuple[list[str], NDArray[np.float32]]:
    """Tokens and their attention, (layers, heads, from, to), in this model's backbone or in another."""
    settings = model.settings
    if backbone is None or backbone == settings.text_backbone:
        (features,) = model.encode([post], context)
        encoder = model.tuned or hub.text_encoder(settings.text_backbone)
        names, ids = _token_names(settings, features), features.tokens.ids
    else:
        ids = tokenise(post.text, backbone).ids
        encoder, names = hub.text_encoder(backbone), hub.tokenizer(backbone).convert_ids_to_tokens(ids)
    return names, _plain(attention_weights(encoder, {"input_ids": torch.tensor([ids])}))


def attention_by_word(model: KhiclModel, post: Post, context: Context) -> tuple[WordWeight, ...]:
    """The last layer's attention to each word, averaged over heads and tokens."""
    (features,) = model.encode([post], context)
    received = text_attention(model, post, context)[1][-1].mean((0, 1))[1:-1]
    return word_weights(post.text, features.tokens.offsets, received.tolist())


def _token_names(settings: KhiclSettings, features: Features) -> list[str]:
    names = hub.tokenizer(settings.text_backbone).convert_ids_to_tokens(features.tokens.ids)
    return [name.lstrip("▁Ġ") or "·" for name in names]


def _plain(tensor: Tensor) -> NDArray[np.float32]:
    return tensor.detach().float().cpu().numpy()
