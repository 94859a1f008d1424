"""Encodes posts, checks and passages. Importing this loads no torch.

The first space is the English encoder's. Other languages reach it by a rotation of the multilingual
encoder's vectors. The second space is the multilingual encoder's own, whitened. Passages have only the first.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from engine.backbones.pinned import Backbone
from engine.claims.language import UNKNOWN, identify_language
from engine.claims.sentences import sentences_of
from engine.folders import WEIGHTS, read_manifest
from engine.graph.vectors import unit
from engine.retrieval.records import FactCheck, Query
from engine.retrieval.settings import FOLDER
from engine.retrieval.vector_index import WIDTH, packed
from engine.retrieval.wording import one_line, post_wording

READ_CHARACTERS = 2000
"""More than the encoders' tokens reach."""


class Encoded(NamedTuple):
    language: str
    vectors: bytes
    """Packed."""


NOTHING = Encoded(UNKNOWN, bytes(2 * WIDTH))
"""A post without words, which is near to no other."""


@dataclass(frozen=True)
class RetrievalEncoder:
    english: Backbone
    multilingual: Backbone
    rotation: NDArray[np.float32]
    mean: NDArray[np.float32]
    whitening: NDArray[np.float32]

    def encode_posts(self, queries: Sequence[Query]) -> list[Encoded]:
        texts = [post_wording(query) for query in queries]
        encoded = self._in_both(texts, texts, [_post_language(query) for query in queries])
        return [
            each if any(map(str.isalnum, text)) else NOTHING
            for text, each in zip(texts, encoded, strict=True)
        ]

    def encode_checks(self, checks: Sequence[FactCheck]) -> list[Encoded]:
        """The multilingual encoder costs twice as much a word, and is spared the subtitle."""
        short = [one_line(check.claim, check.title) for check in checks]
        whole = [one_line(check.claim, check.title, check.subtitle) for check in checks]
        return self._in_both(whole, short, [identify_language(text[:READ_CHARACTERS]) for text in short])

    def encode_passages(self, texts: Sequence[str]) -> list[Encoded]:
        languages = [identify_language(text[:READ_CHARACTERS]) for text in texts]
        first = self._in_english_space(texts, texts, languages)
        return [Encoded(language, packed(row)) for language, row in zip(languages, first, strict=True)]

    def _in_both(self, whole: Sequence[str], short: Sequence[str], languages: list[str]) -> list[Encoded]:
        second = unit((sentence_vectors(short, self.multilingual) - self.mean) @ self.whitening)
        rows = np.stack([self._in_english_space(whole, short, languages), second], axis=1)
        return [Encoded(language, packed(row)) for language, row in zip(languages, rows, strict=True)]

    def _in_english_space(
        self, whole: Sequence[str], short: Sequence[str], languages: list[str]
    ) -> NDArray[np.float32]:
        english = [at for at, language in enumerate(languages) if language == "en"]
        others = [at for at, language in enumerate(languages) if language != "en"]
        rows = np.empty((len(languages), WIDTH), np.float32)
        rows[english] = sentence_vectors([whole[at] for at in english], self.english)
        rows[others] = sentence_vectors([short[at] for at in others], self.multilingual) @ self.rotation
        return rows


@cache
def shipped_encoder() -> RetrievalEncoder:
    matrices = {name: each.astype(np.float32) for name, each in load_file(FOLDER / WEIGHTS).items()}
    backbones = read_manifest(FOLDER).backbones
    return RetrievalEncoder(backbones["english"], backbones["multilingual"], **matrices)


def sentence_vectors(texts: Sequence[str], backbone: Backbone) -> NDArray[np.float32]:
    """(texts, WIDTH). With no texts, the backbone is not loaded."""
    if not texts:
        return np.empty((0, WIDTH), np.float32)
    from engine.backbones.sentence_vectors import encode_sentences

    return encode_sentences([text[:READ_CHARACTERS] for text in texts], backbone).numpy()


def _post_language(query: Query) -> str:
    """Handles and signatures are alike in every language, and are left out."""
    texts = (text[: READ_CHARACTERS // 2] for text in (query.text, query.lettering))
    return identify_language(" ".join(each.text for text in texts for each in sentences_of(text)))
