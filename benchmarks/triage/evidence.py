"""What the desk would know of a post that is only a text, with an empty library and no copies."""

from collections.abc import Sequence
from functools import partial

from assets import ASSETS
from engine.backbones.cache import cached
from engine.cases import Post
from engine.claims.detector import ClaimDetector
from engine.claims.settings import HEADS
from engine.contract import Context
from engine.khicl.doubt import unreadable_because
from engine.khicl.model import KhiclModel
from engine.language import language_of
from engine.priority.model import PriorityModel
from engine.priority.records import Evidence
from engine.registry import load_with

RUMOR_MODELS = {"en": "khicl", "zh": "khicl-zh"}


def shipped_models() -> tuple[ClaimDetector, PriorityModel]:
    return ClaimDetector.load(ASSETS / "models/claims"), PriorityModel.load(ASSETS / "models/priority")


def checkworthy_logits(detector: ClaimDetector, texts: Sequence[str]) -> list[float]:
    readings = detector.predict([(text, ()) for text in texts])
    return [reading.logits[HEADS.index("checkworthy")] if reading.logits else -20.0 for reading in readings]


def evidence_of(detector: ClaimDetector, texts: Sequence[str], rumor: bool = True) -> list[Evidence]:
    """Without `rumor`, KhiCL is not asked."""
    logits = rumor_logits(texts) if rumor else {}
    readings = detector.predict([(text, ()) for text in texts])
    return [
        Evidence(reading=reading, rumor_logit=logits.get(text))
        for text, reading in zip(texts, readings, strict=True)
    ]


def rumor_logits(texts: Sequence[str]) -> dict[str, float]:
    """KhiCL's, for each text that it can judge."""
    logits: dict[str, float] = {}
    for language, name in RUMOR_MODELS.items():
        own = [text for text in texts if language_of(text) == language]
        if readable := [text for text in own if not unreadable_because(text, language)]:
            model = load_with(KhiclModel.load, ASSETS / "models" / name)
            found = cached(f"rumor logit {model.version}", readable, partial(_logits, model))
            logits |= zip(readable, found, strict=True)
    return logits


def _logits(model: KhiclModel, texts: list[str]) -> list[float]:
    return [analysis.logit for analysis in model.predict([Post(text) for text in texts], Context())]
