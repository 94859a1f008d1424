"""Compact descriptions of texts and pictures, by which near-copies are looked up and then confirmed.

Fingerprints and buckets are stored, so a change to how they are made needs them made again.
"""

from desk.duplicates.fingerprints.matching import same_picture
from desk.duplicates.fingerprints.pictures import picture_buckets, picture_fingerprint, picture_probes
from desk.duplicates.fingerprints.texts import same_text, text_buckets, text_fingerprint

__all__ = [
    "picture_buckets",
    "picture_fingerprint",
    "picture_probes",
    "same_picture",
    "same_text",
    "text_buckets",
    "text_fingerprint",
]
