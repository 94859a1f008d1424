"""A trained claim detector: it loads, saves and reads posts."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from more_itertools import chunked
from pydantic import ValidationError
from torch import Tensor

from engine.backbones.cache import cached
from engine.backbones.device import batch_size
from engine.claims.encoder import frozen_states
from engine.claims.language import identify_language
from engine.claims.lettering import box_around, running_text
from engine.claims.network import ClaimNetwork, pool, pool_vectors
from engine.claims.records import Claim, ClaimReading, LetteringClaim, TextClaim
from engine.claims.sentences import Sentence, sentences_of
from engine.claims.settings import HEADS, DetectorSettings
from engine.entities.records import Lettering
from engine.errors import ModelError
from engine.folders import read_manifest, read_weights, version_of, write_model
from engine.manifest import Manifest

MAX_CHARACTERS = 50_000
"""Of the text, and of the lettering. A longer post is not wholly read."""
OWN_LANGUAGE_FROM = 6
"""A sentence of so many words has its language told apart from the post's."""


@dataclass(frozen=True)
class PostSentences:
    in_text: list[Sentence]
    in_lettering: list[Sentence]
    lettering: Sequence[Lettering]
    cut_short: bool

    @classmethod
    def of(cls, text: str, lettering: Sequence[Lettering]) -> "PostSentences":
        joined = running_text(lettering)
        in_text, in_lettering = (sentences_of(part[:MAX_CHARACTERS]) for part in (text, joined))
        return cls(in_text, in_lettering, lettering, max(len(text), len(joined)) > MAX_CHARACTERS)

    @property
    def texts(self) -> list[str]:
        return [sentence.text for sentence in (*self.in_text, *self.in_lettering)]

    def claim(self, place: int, probability: float) -> Claim:
        if place < len(self.in_text):
            span = self.in_text[place].span
            return TextClaim(start=span.start, end=span.end, probability=probability)
        span = self.in_lettering[place - len(self.in_text)].span
        words = running_text(self.lettering)[span.start : span.end]
        return LetteringClaim(box=box_around(self.lettering, span), text=words, probability=probability)


class ClaimDetector:
    def __init__(self, settings: DetectorSettings, network: ClaimNetwork) -> None:
        self.settings = settings
        self.network = network
        self.version = f"unsaved@{uuid.uuid4().hex[:8]}"

    @classmethod
    def load(cls, folder: Path) -> "ClaimDetector":
        manifest = read_manifest(folder)
        try:
            settings = DetectorSettings.model_validate(
                manifest.settings | {"backbone": manifest.backbones.get("text")}
            )
            network, weights = ClaimNetwork(settings), read_weights(folder)
            if weights.keys() != network.own_weights().keys():
                raise RuntimeError("its weights are those of another model")
            network.load_state_dict(weights, strict=False)
        except (ValidationError, RuntimeError) as error:
            raise ModelError(f"The files in {folder} do not make a claim detector: {error}") from error
        detector = cls(settings, network.requires_grad_(False))
        detector.version = version_of(folder)
        return detector

    def save(self, folder: Path, card: str) -> None:
        settings = self.settings.model_dump(mode="json", exclude={"backbone"})
        manifest = Manifest(
            architecture="claims", backbones={"text": self.settings.backbone}, settings=settings
        )
        write_model(folder, manifest, self.network.own_weights(), card)
        self.version = version_of(folder)

    def predict(self, posts: Sequence[tuple[str, Sequence[Lettering]]]) -> list[ClaimReading]:
        """Reads each post's text and the lettering of its pictures, sentence by sentence."""
        readings: list[ClaimReading] = []
        for chunk in chunked((PostSentences.of(*post) for post in posts), batch_size(128)):
            vectors = self.encode([text for post in chunk for text in post.texts])
            readings += map(self._reading, chunk, vectors.split([len(post.texts) for post in chunk]))
        return readings

    @torch.no_grad()
    def encode(self, texts: Sequence[str]) -> Tensor:
        """The adapted vector of each cleaned sentence. (sentences, width)"""

        def compute(unseen: list[str]) -> list[Tensor]:
            return [row.clone() for row in self.network.encode(frozen_states(unseen, self.settings)).cpu()]

        centre = self.network.centre
        vectors = cached(f"claim vectors {self.version}", texts, compute)
        return torch.stack(vectors).to(centre) if vectors else centre.new_zeros(0, len(centre))

    @torch.no_grad()
    def _reading(self, post: PostSentences, vectors: Tensor) -> ClaimReading:
        if not (texts := post.texts):
            return ClaimReading(model=self.version, cut_short=post.cut_short)
        logits = self.network.heads(vectors)
        chances = [dict(zip(HEADS, row, strict=True)) for row in logits.sigmoid().tolist()]
        language = identify_language(" ".join(texts))
        long = {text for text in texts if len(texts) > 1 and len(text.split()) >= OWN_LANGUAGE_FROM}
        return ClaimReading(
            model=self.version,
            claims=tuple(
                post.claim(place, chance["checkworthy"])
                for place, chance in enumerate(chances)
                if max(chance["verifiable"], chance["checkworthy"]) >= self.settings.claim_from
            ),
            language=language,
            other_languages=tuple(sorted(set(map(identify_language, long)) - {language})),
            sentences=len(texts),
            cut_short=post.cut_short,
            logits=tuple(pool(logits).tolist()),
            vector=pool_vectors(vectors, logits).cpu().numpy().tobytes(),
        )
