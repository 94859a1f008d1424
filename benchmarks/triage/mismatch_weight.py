"""Fits the weight of a mismatch in the priority, and leaves its other weights as they are.

python -m benchmarks.triage.mismatch_weight DATA PRIORITY FOLDER
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from assets import ASSETS
from benchmarks.mismatch.data import pictured_posts
from benchmarks.triage.evidence import evidence_of
from engine.claims.detector import ClaimDetector
from engine.folders import CARD
from engine.graph.graph import open_graph
from engine.logistic import fit_logistic
from engine.mismatch.examples import linked
from engine.priority.inputs import mismatch_input
from engine.priority.model import PriorityModel
from engine.triage.mismatch import shipped_mismatch


def with_mismatch_weight(priority: PriorityModel, data: Path, detector: ClaimDetector) -> PriorityModel:
    """What the mismatch adds to the claim term, between MediaEval's real and faked or misused pictures."""
    examples, graph = pictured_posts(data, "mediaeval"), open_graph()
    posts = linked([example.case for example in examples], graph)
    evidence = evidence_of(detector, [post.text for post in posts], rumor=False)
    inputs = np.array([[mismatch_input(each.logit), 1] for each in shipped_mismatch().predict(posts, graph)])
    truth = np.array([example.label == "rumor" for example in examples])
    sizes = Counter(example.group for example in examples)
    weights = np.array([1 / sizes[example.group] for example in examples])  # A picture counts once.
    others = [each.logit for each in priority.predict(evidence)]
    weight = max(fit_logistic(inputs, truth, weights, [1, 100], others)[0], 0)
    return PriorityModel(priority.settings, replace(priority.weights, mismatch=np.array([weight])))


if __name__ == "__main__":
    data, start, folder = map(Path, sys.argv[1:])
    model = with_mismatch_weight(
        PriorityModel.load(start), data, ClaimDetector.load(ASSETS / "models/claims")
    )
    model.save(folder, (start / CARD).read_text(encoding="utf-8"))
    print("The weight of a mismatch:", model.weights.mismatch[0])
