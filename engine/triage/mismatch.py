"""Asks of each post that has both whether its picture fits its text."""

from collections.abc import Sequence
from dataclasses import replace

from more_itertools import chunked

from assets import ASSETS
from engine.backbones.device import batch_size
from engine.cases import Post
from engine.contract import Context
from engine.khicl.doubt import unreadable_because
from engine.khicl.records import PostAnalysis
from engine.khicl.text import clean_text
from engine.mismatch.model import MismatchModel
from engine.registry import load_with


def shipped_mismatch() -> MismatchModel:
    return load_with(MismatchModel.load, ASSETS / "models" / "mismatch")


def with_mismatch(
    posts: Sequence[Post], analyses: Sequence[PostAnalysis], context: Context
) -> list[PostAnalysis]:
    """SigLIP reads English alone, and would find that no picture fits a text in another language."""
    found, judged = list(analyses), []
    for at, post in enumerate(posts):
        if not (post.image and (text := clean_text(post.text).text.strip())):
            continue
        if cause := unreadable_because(text, "en"):
            found[at] = found[at].model_copy(update={"mismatch_unjudged_because": cause})
        else:
            judged.append(at)
    for chunk in chunked(judged, batch_size(4)):
        context.progress("Comparing pictures with their texts", chunk[0] / len(posts))
        linked = [replace(posts[at], entities=found[at].entities) for at in chunk]
        for at, split in zip(chunk, shipped_mismatch().predict(linked, context.graph), strict=True):
            found[at] = found[at].model_copy(update={"mismatch": split.probability, "mismatch_split": split})
    return found
