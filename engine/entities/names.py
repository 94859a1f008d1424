"""Finds the names of people, places and organisations in prose."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import torch

from engine.backbones import hub
from engine.backbones.batches import padded_batches
from engine.backbones.cache import cached
from engine.backbones.device import fast_arithmetic
from engine.backbones.pinned import Backbone

MAX_TOKENS = 384


class Name(NamedTuple):
    start: int
    end: int
    sort: str
    """PER, LOC, ORG or MISC."""
    confidence: float
    """That it is a name at all."""


def find_names(texts: Sequence[str], tagger: Backbone) -> list[list[Name]]:
    """The names in each text. The tagger knows only the Latin alphabet, and skips texts mostly in another."""
    latin = [text for text in texts if _mostly_latin(text)]
    found = dict(zip(latin, cached(f"names {tagger.key}", latin, partial(_tag, tagger)), strict=True))
    return [[Name(*name) for name in found.get(text, [])] for text in texts]


def _mostly_latin(text: str) -> bool:
    letters = [character for character in text if character.isalpha()]
    return sum(letter < "\u0250" for letter in letters) > max(2, len(letters) / 2)


def _tag(tagger: Backbone, texts: list[str]) -> list[list[tuple[int, int, str, float]]]:
    model, found = hub.model(tagger, "AutoModelForTokenClassification"), {}
    encodings = hub.tokenizer(tagger)(texts, truncation=True, max_length=MAX_TOKENS).encodings
    with fast_arithmetic():
        for places, batch in padded_batches([each.ids for each in encodings]):
            for place, chances in zip(places, model(*batch).logits.float().softmax(-1).cpu(), strict=True):
                words, offsets = encodings[place].word_ids, encodings[place].offsets
                found[place] = _join(words, offsets, chances[: len(words)], model.config.id2label)
    return [found[place] for place in range(len(texts))]


def _join(
    words: list[int | None], offsets: list[tuple[int, int]], chances: torch.Tensor, labels: dict[int, str]
) -> list[tuple[int, int, str, float]]:
    """A word takes the tag of its first piece, and a run of tagged words makes a name."""
    outside = next(number for number, label in labels.items() if label == "O")
    names: list[tuple[int, int, str, float]] = []
    inside, previous = False, None
    for word, (start, end), row in zip(words, offsets, chances, strict=True):
        if word is None:
            continue
        position, _, sort = labels[int(row.argmax())].partition("-")
        if word != previous:
            if sort and not (inside and position == "I"):
                names.append((start, end, sort, round(1 - float(row[outside]), 2)))
            inside, previous = bool(sort), word
        if inside:
            names[-1] = (names[-1][0], end, *names[-1][2:])
    return names
