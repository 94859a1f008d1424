"""Splits a text into sentences, and turns sentences into MiniLM vectors."""

import re
from collections.abc import Sequence

import regex
import torch
from torch import Tensor

from engine.backbones import hub
from engine.backbones.batches import padded_batches
from engine.backbones.cache import cached
from engine.backbones.device import fast_arithmetic
from engine.records import Span

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MINILM_TOKENS = 256
LONGEST = 450

_URL = re.compile(r"(?:https?://|www\.|pic\.twitter\.com/)\S+")
_SHORTENED = (
    r"\b(?:\p{Lu}|Mrs?|Ms|Dr|Prof|Sen|Rep|Gov|Gen|Lt|Col|St|Mt|Jr|No|Rs|vs|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)"
)
# A line break before a small letter is a wrapped line. Scraped pages lose the space after a full stop.
_BREAK = regex.compile(
    r"\n(?![ \t]*\p{Ll})"
    rf"""|(?<=[.!?]["”’')\]]?)(?<!{_SHORTENED}\.)\s(?!\s*\p{{Ll}})"""
    r"|(?<=\p{Ll}{2}[.!?])(?=\p{Lu}\p{Ll})|(?<=[。！？])"
)


def without_urls(text: str) -> str:
    """Blanks in their place, so that offsets still count characters of the user's text."""
    return _URL.sub(lambda url: " " * len(url[0]), text)


def split_sentences(text: str) -> list[Span]:
    """Without the space around them. One longer than `LONGEST` is cut between words."""
    spans = []
    start = 0
    for end in [*(found.end() for found in _BREAK.finditer(text)), len(text)]:
        for piece in _pieces(text[start:end].strip()):
            start = text.index(piece, start)
            spans.append(Span(start=start, end=start + len(piece)))
            start += len(piece)
        start = end
    return spans


def _pieces(sentence: str) -> list[str]:
    if len(sentence) <= LONGEST:
        return [sentence] if sentence else []
    return [
        piece.strip()
        for piece in re.findall(rf"(?s)\S.{{0,{LONGEST - 1}}}(?=\s|$)|\S{{1,{LONGEST}}}", sentence)
    ]


def sentence_vectors(texts: Sequence[str]) -> Tensor:
    """Sentence-BERT's vectors: the mean of the tokens, at unit length. (texts, 384)"""

    def compute(unseen: list[str]) -> list[Tensor]:
        whole = hub.tokenizer(MINILM)(unseen, split_special_tokens=True)["input_ids"]
        ids = [row[:-1][: MINILM_TOKENS - 1] + row[-1:] for row in whole]
        vectors: dict[int, Tensor] = {}
        with torch.no_grad(), fast_arithmetic():
            for places, batch in padded_batches(ids):
                states = hub.backbone(MINILM)(*batch).last_hidden_state.float()
                sums = (states * batch.mask[..., None]).sum(1).cpu()
                vectors |= {place: row / row.norm() for place, row in zip(places, sums, strict=True)}
        return [vectors[place] for place in range(len(unseen))]

    return torch.stack(cached(f"sentence {MINILM}", texts, compute))
