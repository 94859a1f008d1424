"""The shipped mismatch model on VERITE's true captions, with their own, a random and a misleading photo.

python -m benchmarks.mismatch.verite DATA
"""

import copy
import json
import random
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from engine.cases import Post
from engine.graph.graph import open_graph
from engine.khicl.records import Mismatch
from engine.khicl.settings import PAIR_WIDTH
from engine.mismatch.examples import linked
from engine.mismatch.features import Encoded, PairFacts, encode_posts
from engine.mismatch.model import MismatchModel
from engine.triage.mismatch import shipped_mismatch

DRAWS = 5
"""Random photos for each caption."""


def posts_of(folder: Path) -> dict[str, list[Post]]:
    rows = [json.loads(line) for line in (folder / "pairs.jsonl").read_text(encoding="utf-8").splitlines()]
    own = list(dict.fromkeys(Post(row["document"], folder / row["document_image"]) for row in rows))
    rng = random.Random(0)
    return {
        "own": own,
        "random": [
            Post(post.text, other.image)
            for post in own
            for other in rng.sample([each for each in own if each.image != post.image], DRAWS)
        ],
        "misleading": [
            Post(row["claim"], folder / row["claim_image"])
            for row in rows
            if row["source_label"] == "out-of-context"
        ],
    }


def pair_terms(split: Mismatch) -> float:
    return sum(pair.contribution.value for pair in split.pairs)


def altered(model: MismatchModel, change: Callable[[MismatchModel], object]) -> MismatchModel:
    change(twin := copy.deepcopy(model))
    return twin


def without_pair(post: Encoded, first: int) -> Encoded:
    """The other pairs of its groups share its attention."""
    selection = post.features.selection
    left = {slot: pair for slot, pair in selection.pairs.items() if pair.first != first}
    return post._replace(features=replace(post.features, selection=replace(selection, pairs=left)))


def report_attention(model: MismatchModel, posts: Sequence[Encoded], splits: Sequence[Mismatch]) -> None:
    groups = [
        weights
        for split in splits
        for end in ("positive", "negative")
        if len(weights := [abs(each) for pair in split.pairs if (each := getattr(pair, end)) is not None])
        == 3
    ]
    decided = np.mean([max(each) >= 0.5 for each in groups])
    print(f"Of {len(groups)} groups of three, {decided:.1%} have a weight of 0.5 or more")
    several = [(post, split) for post, split in zip(posts, splits, strict=True) if len(split.pairs) >= 3]
    for name, pick in {"most": max, "least": min}.items():
        dropped = [
            without_pair(
                post, pick(split.pairs, key=lambda pair: max(pair.positive or 0, -(pair.negative or 0))).first
            )
            for post, split in several
        ]
        moves = [
            abs(after.probability - before.probability)
            for after, (_, before) in zip(model.predict_encoded(dropped), several, strict=True)
        ]
        print(f"Dropping the {name} attended pair of {len(moves)} posts moves it by {np.mean(moves):.4f}")


def main(data: Path) -> None:
    model, graph = shipped_mismatch(), open_graph()
    encoded = {
        kind: encode_posts(linked(posts, graph), model.settings, graph)
        for kind, posts in posts_of(data / "verite").items()
    }
    splits = {kind: model.predict_encoded(posts) for kind, posts in encoded.items()}
    seen = PAIR_WIDTH + PairFacts._fields.index("seen")
    variants = {
        "pair terms, attention uniform": lambda twin: [
            each.zero_() for each in twin.network.signed_attention.parameters()
        ],
        "pair terms, SigLIP not asked for the text's things": lambda twin: twin.key_spread[seen].fill_(
            np.inf
        ),
    }
    scores = {
        "whole": {kind: [split.logit for split in each] for kind, each in splits.items()},
        "SigLIP's cosine": {
            kind: [-float(post.likeness[0]) for post in each] for kind, each in encoded.items()
        },
        "pair terms": {kind: list(map(pair_terms, each)) for kind, each in splits.items()},
    }
    for name, change in variants.items():
        twin = altered(model, change)
        scores[name] = {
            kind: list(map(pair_terms, twin.predict_encoded(each))) for kind, each in encoded.items()
        }
    for name, of in scores.items():
        for kind in ("random", "misleading"):
            area = roc_auc_score([0] * len(of["own"]) + [1] * len(of[kind]), of["own"] + of[kind])
            print(f"AUC of {name}, against {kind} photos: {area:.3f}")
    for kind, each in splits.items():
        print(f"Warnings on {len(each)} {kind} photos: {np.mean([split.warns for split in each]):.1%}")
    every = [split for each in splits.values() for split in each]
    sizes = [sum(abs(term.value) for term in split.contributions[1:]) for split in every]
    in_pairs = [sum(abs(pair.contribution.value) for pair in split.pairs) for split in every]
    print(f"The pair terms make {sum(in_pairs) / sum(sizes):.1%} of all terms but the bias")
    report_attention(model, [post for each in encoded.values() for post in each], every)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
