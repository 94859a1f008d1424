"""Finds the names of people, places and organisations in prose."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from more_itertools import chunked

from engine import hub
from engine.cache import remembered
from engine.device import batch_size, device

TAGGER = "dslim/distilbert-NER"
MAX_TOKENS = 384


class Name(NamedTuple):
    start: int
    end: int
    sort: str
    """PER, LOC, ORG or MISC."""
    confidence: float
    """That it is a name at all."""


def find_names(texts: Sequence[str]) -> list[list[Name]]:
    """The tagger knows only the Latin alphabet, and is not run on texts mostly in another."""
    latin = [text for text in texts if _mostly_latin(text)]
    found = dict(zip(latin, remembered(f"names {TAGGER}", latin, _tag), strict=True))
    return [[Name(*name) for name in found.get(text, [])] for text in texts]


def _mostly_latin(text: str) -> bool:
    letters = [character for character in text if character.isalpha()]
    return sum(letter < "\u0250" for letter in letters) > max(2, len(letters) / 2)


def _tag(texts: list[str]) -> list[list[tuple[int, int, str, float]]]:
    model, found = hub.backbone(TAGGER, "AutoModelForTokenClassification"), {}
    for batch in chunked(sorted(texts, key=len), batch_size(8)):
        tokens = hub.tokenizer(TAGGER)(
            batch, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"
        )
        logits = model(tokens["input_ids"].to(device()), tokens["attention_mask"].to(device())).logits
        for text, encoding, chances in zip(batch, tokens.encodings, logits.softmax(-1).cpu(), strict=True):
            found[text] = _join(encoding.word_ids, encoding.offsets, chances, model.config.id2label)
    return [found[text] for text in texts]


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
