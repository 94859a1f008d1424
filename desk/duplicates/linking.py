"""Groups a set of cases by their near-copies, in memory, so that no split parts a group."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial

from scipy.cluster.hierarchy import DisjointSet

from desk.duplicates.fingerprints import (
    picture_buckets,
    picture_fingerprint,
    picture_probes,
    same_picture,
    same_text,
    text_buckets,
    text_fingerprint,
)
from engine.errors import PictureError
from engine.records import Picture


def copy_groups(texts: Sequence[str], pictures: Sequence[Picture | None]) -> list[int]:
    """For each position, the first one that is linked to it by near-copies of a text or a picture."""
    groups = DisjointSet(range(len(texts)))
    _link(groups, list(map(text_fingerprint, texts)), text_buckets, text_buckets, same_text)
    _link(groups, list(map(cache(_fingerprint), pictures)), picture_buckets, picture_probes, same_picture)
    first = {groups[min(subset)]: min(subset) for subset in groups.subsets()}
    return [first[groups[position]] for position in range(len(texts))]


def _link(
    groups: DisjointSet,
    prints: Sequence[bytes | None],
    buckets: Callable[[bytes], list[int]],
    probes: Callable[[bytes], list[int]],
    same: Callable[[bytes, bytes], bool],
) -> None:
    """A bucket keeps its fingerprints by group, so that one match spares a look at the rest of that group."""
    earlier: defaultdict[int, dict[int, list[bytes]]] = defaultdict(dict)
    first: dict[bytes, int] = {}
    for position, own in enumerate(prints):
        if own is None:
            continue
        if first.setdefault(own, position) != position:
            groups.merge(first[own], position)
            continue
        matches = cache(partial(same, own))
        for probe in probes(own):
            for group, members in earlier.get(probe, {}).items():
                if not groups.connected(group, position) and any(map(matches, members)):
                    groups.merge(group, position)
        for bucket in buckets(own):
            earlier[bucket].setdefault(groups[position], []).append(own)


def _fingerprint(picture: Picture | None) -> bytes | None:
    try:
        return picture_fingerprint(picture) if picture else None
    except PictureError:
        return None
