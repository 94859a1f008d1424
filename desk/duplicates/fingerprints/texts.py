"""MinHash of a text's wording, without its links, retweet marks, case and punctuation."""

import hashlib
import html
import re
import unicodedata

import numpy as np

from engine.links import link_pattern

HASHES = 128
BANDS = 16
"""Texts share a bucket if the four hashes of one band agree: 99% of those that overlap by 0.7 do."""
MIN_OVERLAP = 0.6
SHINGLE = 5
"""In bytes of UTF-8: most of an English word, or about two Chinese characters."""
MIN_BYTES = 12
MAX_CHARACTERS = 5000

_NOISE = re.compile(link_pattern(ascii_only=True) + r"|\b(?:rt|mt|via) @\w+|^(?:@\w+\s+)+")
_FACTORS = np.frombuffer(hashlib.shake_128(b"factloupe").digest(8 * HASHES), "<u8") | np.uint64(1)
_PLACES = np.uint64(256) ** np.arange(SHINGLE, dtype=np.uint64)


def text_fingerprint(text: str) -> bytes | None:
    """None for a text so short that having seen it before says nothing."""
    plain = unicodedata.normalize("NFKC", html.unescape(text[:MAX_CHARACTERS])).casefold()
    letters = (char for char in _NOISE.sub(" ", plain) if unicodedata.category(char)[0] in "LMN")
    wording = np.frombuffer("".join(letters).encode(), np.uint8)
    if len(wording) < MIN_BYTES:
        return None
    shingles = np.lib.stride_tricks.sliding_window_view(wording, SHINGLE) @ _PLACES * _FACTORS[0]
    least = ((shingles ^ (shingles >> np.uint64(29)))[:, None] * _FACTORS).min(axis=0)
    return (least >> np.uint64(24)).astype("<u2").tobytes()


def text_buckets(fingerprint: bytes) -> list[int]:
    """To store and to look up alike. All are negative, and a picture's never are."""
    bands = np.frombuffer(fingerprint, "<u8")[:BANDS] * _FACTORS[:BANDS]
    return sorted({~(band >> 1) for band in bands.tolist()})


def same_text(one: bytes, other: bytes) -> bool:
    return bool(np.mean(np.frombuffer(one, "<u2") == np.frombuffer(other, "<u2")) >= MIN_OVERLAP)
