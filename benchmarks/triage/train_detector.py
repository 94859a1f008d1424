"""Trains the claim detector.

python -m benchmarks.triage.train_detector DATA FOLDER
"""

import sys
from pathlib import Path

from benchmarks.triage.data import Corpus
from benchmarks.triage.examples import training_examples
from engine.claims.detector import ClaimDetector
from engine.claims.training import ClaimExample, DetectorRecipe, fit_network

SHIPPED = DetectorRecipe()


def train_detector(examples: list[ClaimExample], recipe: DetectorRecipe) -> ClaimDetector:
    return ClaimDetector(recipe.settings, fit_network(examples, recipe, _show))


def _show(step: str, done: float) -> None:
    print(f"\r{step}: {done:.0%}    ", end="", file=sys.stderr, flush=True)


if __name__ == "__main__":
    detector = train_detector(training_examples(Corpus(Path(sys.argv[1]))), SHIPPED)
    detector.save(Path(sys.argv[2]), f"Trained by `benchmarks.triage.train_detector`: {SHIPPED}\n")
