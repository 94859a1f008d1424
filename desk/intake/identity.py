"""The id of a row that has none. It is known by its texts and the files that it names, and no more."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import product
from typing import NamedTuple

from desk.rows import ROUNDED_ID, Identity, wording


class Content(NamedTuple):
    texts: Sequence[str]
    """A post's text, or a pair's claim and document. A document that is in a file counts by its name."""
    pictures: Sequence[str]
    """Their names, or the hashes of those that have none."""
    omitted: int
    files: Collection[str]
    """As in `Identity`."""


def identify(
    given: str, content: Content, repeats: Counter[str], *, ignored: str = "", chosen: bool = False
) -> tuple[str, Identity | None]:
    """The row's id, and how else to recognise it if that may have been another.

    `ignored` is the cell that would be its id but for the user, and `chosen` says that they named its column.
    `repeats` counts the rows of one file that nothing tells apart but the digits lost from their ids.
    """
    rounded = bool(ROUNDED_ID.fullmatch(given))
    if given and not rounded and not chosen:
        return given, None
    id, texts, pictures = given, list(map(wording, content.texts)), content.pictures
    if not given:
        id = _made("row", texts, pictures)
    elif rounded:
        repeats[alike := _made(given, texts, pictures)] += 1
        id = _made(given, texts, pictures, repeats[alike])
    # Each part may have been passed over in an earlier import, as a column that was not mapped.
    parts = product(*(dict.fromkeys((text, "")) for text in texts), dict.fromkeys((tuple(pictures), ())))
    former = []
    for *some_texts, some_pictures in parts:
        if any(some_texts) or some_pictures:
            former.append(_made("row", some_texts, some_pictures))
            if spoilt := given if rounded else ignored if ROUNDED_ID.fullmatch(ignored) else "":
                former.append(_made(spoilt, some_texts, some_pictures, repeats[alike] if rounded else 1))
    return id, Identity(
        made=id != given,
        rounded=rounded,
        former_ids=tuple(each for each in (ignored, *former) if each and each != id),
        pictures=len(pictures) + content.omitted,
        files=frozenset(content.files),
    )


def _made(prefix: str, *parts: object) -> str:
    return f"{prefix}-{hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:20]}"
