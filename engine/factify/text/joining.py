"""A document's reading as the few numbers that the joining head weighs. Gradients flow through them."""

from collections.abc import Sequence

import torch
from torch import Tensor

from engine.factify.records import STANCES
from engine.factify.text.details import missing_from
from engine.factify.text.reading import (
    OWN_LOGITS,
    REFUTES,
    REPEATS,
    RULINGS,
    SUPPORTS,
    DocumentReading,
    Pass,
    coverage,
)

JOINING_FEATURES = 27
TONE = 0
"""The feature for the balance of a fact-check's rulings."""


def joining_features(reading: DocumentReading) -> Tensor:
    """One set of features for a document that restates the claim, and one for a document that does not.

    A fact-check's rulings are about the claim. Elsewhere they count only if some passage asserts it.
    """
    excerpt, passages, cues = reading.excerpt, _stances(reading.passages), _cues(reading)
    rulings, gate = _rulings(_stances(reading.rulings)), restated(reading)
    asserted = torch.stack([each.row[OWN_LOGITS].softmax(0)[SUPPORTS] for each in reading.passages]).max()
    own_words = excerpt.stances[SUPPORTS] - excerpt.stances[REFUTES], excerpt.stances[REPEATS]
    of_a_check = [rulings, torch.stack(own_words), cues[:2], torch.ones(1)]
    of_a_report = [
        centred(excerpt.stances.clamp(min=1e-3).log()),
        centred(excerpt.row[OWN_LOGITS]),
        passages[:, [SUPPORTS, REFUTES]].amax(0),
        passages[:, [SUPPORTS, REFUTES]].mean(0),
        cues,
        asserted * rulings,
        torch.tensor([len(reading.rulings) / RULINGS]),
    ]
    return torch.cat([gate * torch.cat(of_a_check), (1 - gate) * torch.cat(of_a_report)])


def restated(reading: DocumentReading) -> Tensor:
    """From 0 to 1: whether some passage only repeats the claim."""
    return torch.sigmoid(12 * (_stances(reading.passages)[:, REPEATS].max() - 0.3))


def centred(logits: Tensor) -> Tensor:
    return logits - logits.mean(-1, keepdim=True)


def _stances(passes: Sequence[Pass]) -> Tensor:
    return torch.stack([each.stances for each in passes]) if passes else torch.zeros(1, len(STANCES))


def _rulings(stances: Tensor) -> Tensor:
    """Their balance, which way the last outright one goes, and whether any leaves the claim open."""
    lean = stances[:, SUPPORTS] - stances[:, REFUTES]
    outright = (stances[:, SUPPORTS] + stances[:, REFUTES]) ** 16
    none_later = torch.cat([(1 - outright[1:]).flip(0).cumprod(0).flip(0), torch.ones(1)])
    last = (lean * outright * none_later).sum()
    return torch.stack([lean.sum() / (len(lean) + 4), last, stances[:, REPEATS].max()])


def _cues(reading: DocumentReading) -> Tensor:
    """How near the document comes to the claim, and how many of the claim's names and numbers it lacks."""
    claim, premise = reading.search.claim, reading.excerpt.premise
    names = [each.kind == "name" for each in missing_from(premise, claim)]
    missing = min(names.count(True), 2), min(names.count(False), 2)
    return torch.tensor([max(reading.search.cosines.values()), coverage(premise, claim), *missing])
