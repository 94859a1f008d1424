"""Whether a post's explanations are faithful, on PHEME's test posts.

python -m benchmarks.rumor.explanations DATA [POSTS] [POSTS FOR THE REGION TEST]
"""

import copy
import sys
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from scipy.stats import spearmanr

from assets import ASSETS
from benchmarks.rumor.data import rows_of
from engine.cases import Post
from engine.contract import Context
from engine.khicl.attribution import attribute_post
from engine.khicl.features import GRID
from engine.khicl.model import KhiclModel
from engine.records import Box
from explain.post.probing import attention_by_word
from explain.what_if import covered

random = np.random.default_rng(0)


def top_fifth(weights: np.ndarray) -> np.ndarray:
    return np.argsort(-weights)[: max(round(len(weights) / 5), 1)]


def without_words(post: Post, spans: list[tuple[int, int]]) -> Post:
    text = post.text
    for start, end in sorted(spans, reverse=True):
        text = text[:start] + text[end:]
    return replace(post, text=text)


def without_cells(post: Post, cells: np.ndarray) -> Post:
    corners = [(cell % GRID / GRID, cell // GRID / GRID) for cell in cells]
    boxes = [Box(left=x, top=y, right=x + 1 / GRID, bottom=y + 1 / GRID) for x, y in corners]
    return replace(post, image=covered(post.image or b"", boxes))


def randomised(model: KhiclModel) -> KhiclModel:
    twin = copy.deepcopy(model)
    for weights in [*twin.network.parameters(), twin.wording.weights]:
        weights.copy_(torch.randn(weights.shape) * weights.float().square().mean().sqrt())
    return twin


def main(data: Path, count: int = 200, for_regions: int = 200) -> None:
    torch.manual_seed(0)
    model, context = KhiclModel.load(ASSETS / "models" / "khicl"), Context()
    posts = [each.example.case for each in rows_of(data, "pheme") if each.example.split == "test"]
    found: defaultdict[str, list[float]] = defaultdict(list)
    changed: list[tuple[str, float, Post]] = []
    for number, at in enumerate(random.permutation(len(posts))[:count]):
        features = model.encode([posts[at]], context)
        analysis, started = model.predict_features(features, context.graph)[0], time.process_time()
        attribution = attribute_post(model, posts[at], context)
        found["processor seconds to attribute"].append(time.process_time() - started)
        found["integral within 5%"].append(attribution.completeness.acceptable)
        terms = sum(term.value for term in analysis.contributions if term.name != "wording")
        found["terms within 0.001 of the network's logit"].append(
            abs(terms - float(model.trace(features).logit)) < 1e-3
        )
        # The entities stay, as they do in the attributions. "Top" is toward the side that the post leans to.
        post, side = replace(posts[at], entities=analysis.entities), np.sign(analysis.logit)
        weights = np.array([word.weight for word in attribution.words])
        other = attribute_post(randomised(model), replace(post, image=None), context).words
        if len(weights) > 2:
            found["rank correlation with random weights"].append(
                spearmanr(weights, [w.weight for w in other])[0]
            )
        rankings = {
            "words, by attribution": (attribution.words, side * weights),
            "words, by attention": (
                looked := attention_by_word(model, posts[at], context),
                np.array([w.weight for w in looked]),
            ),
            "words, at random": (attribution.words, random.random(len(weights))),
        }
        for name, (words, ranking) in rankings.items():
            spans = [(words[index].start, words[index].end) for index in top_fifth(ranking)]
            changed.append((name, analysis.logit, without_words(post, spans)))
        if number < for_regions:
            cells = {
                "by attribution": side * np.ravel(attribution.regions),
                "at random": random.random(GRID**2),
            }
            changed += [
                (f"regions, {name}", analysis.logit, without_cells(post, top_fifth(ranking)))
                for name, ranking in cells.items()
            ]
    after = model.predict([post for _, _, post in changed], context)
    for (name, before, _), analysis in zip(changed, after, strict=True):
        found[f"logit moved by deleting {name}"].append(abs(analysis.logit - before))
    for name, values in found.items():
        print(f"{name}: mean {np.mean(values):.3f} over {len(values)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
