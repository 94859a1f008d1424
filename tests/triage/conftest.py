import numpy as np
import pytest

from engine.claims.detector import ClaimDetector
from engine.claims.settings import HEADS, DetectorSettings
from engine.claims.training import ClaimExample, DetectorRecipe, fit_network
from engine.priority.model import PriorityModel, PriorityWeights
from engine.priority.records import Policy
from engine.priority.settings import LanguageFigures, PrioritySettings
from tests import tiny


@pytest.fixture(scope="session")
def detector_recipe(tiny_recipe):
    settings = DetectorSettings(backbone=tiny_recipe.settings.text_backbone, frozen_layers=1, rank=4)
    return DetectorRecipe(settings=settings, epochs=8, batch=16, learning_rate=0.02)


@pytest.fixture(scope="session")
def claim_examples():
    return [
        ClaimExample(each.case.text, dict.fromkeys(HEADS, each.label == "rumor"))
        for each in tiny.examples(80, pictures=0)
    ]


@pytest.fixture(scope="session")
def tiny_detector(detector_recipe, claim_examples):
    """It takes the words of `tiny.WORDS["rumor"]` for a claim."""
    return ClaimDetector(detector_recipe.settings, fit_network(claim_examples, detector_recipe))


@pytest.fixture(scope="session")
def tiny_priority(tiny_detector, tmp_path_factory):
    tiny_detector.save(tmp_path_factory.mktemp("models") / "claims", "A tiny detector.")
    settings = PrioritySettings(
        detector=tiny_detector.version,
        policy=Policy(rumor_from=0.5, non_rumor_below=0.2, copies_weight=0.3),
        languages={
            "en": LanguageFigures(name="English", posts=100, auc=0.8, cleared=0.01),
            "de": LanguageFigures(name="German", posts=100, auc=0.55, cleared=0.01),
        },
    )
    claim = np.array([0.4, 0.3, 0.2, -0.5, 0.1, *[0] * 32])
    return PriorityModel(
        settings, PriorityWeights(np.array([-0.7]), claim, np.array([0.2, 0.2]), np.array([0.4]))
    )
