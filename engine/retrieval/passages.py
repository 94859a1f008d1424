"""Cuts a document into the passages that are indexed and shown."""

import math

from engine.sentences import split_sentences

PASSAGE_BYTES = 900
"""With its title, such a passage fits the encoders' 256 tokens. Bytes count alike in every script."""


def cut_passages(text: str) -> list[str]:
    """Runs of whole sentences of about equal length, which together hold every word of the text."""
    sentences = split_sentences(text)
    if not sentences:
        return []
    first, length = sentences[0].start, sentences[-1].end - sentences[0].start
    count = math.ceil(len(text.strip().encode(errors="replace")) / PASSAGE_BYTES)
    bounds: dict[int, tuple[int, int]] = {}
    for start, end in ((each.start, each.end) for each in sentences):
        place = ((start + end) // 2 - first) * count // length
        bounds[place] = bounds.get(place, (start, end))[0], end
    return [text[start:end] for start, end in bounds.values()]
