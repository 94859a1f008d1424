"""What the priority gains from verdicts, on a set that no shipped model has seen. KhiCL is not asked.

python -m benchmarks.triage.verdicts DATA
"""

import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.triage.data import Corpus, TriageRow, draw, texts_of
from benchmarks.triage.evidence import evidence_of, shipped_models
from benchmarks.triage.ranking import auc
from engine.metrics import calibration_error
from engine.priority.model import PriorityModel
from engine.priority.records import Evidence


def describe(model: PriorityModel, rows: list[TriageRow], evidence: list[Evidence]) -> str:
    priorities, truth = model.predict(evidence), np.array([row.positive for row in rows])
    chances, said = (
        [each.probability for each in priorities],
        np.array([each.suggestion for each in priorities]),
    )
    return (
        f"AUC {auc(rows, chances):.3f}, calibration error {calibration_error(truth, chances):.3f}, "
        f"rumors flagged {np.mean(said[truth] == 'rumor'):.1%} "
        f"and cleared {np.mean(said[truth] == 'non-rumor'):.1%}, "
        f"others flagged {np.mean(said[~truth] == 'rumor'):.1%}"
    )


if __name__ == "__main__":
    corpus, (detector, shipped) = Corpus(Path(sys.argv[1])), shipped_models()
    rows = corpus.posts("constraint", "test")
    evidence = evidence_of(detector, texts_of(rows), rumor=False)
    print("As shipped:", describe(shipped, rows, evidence))
    for count in (100, 1000):
        labelled = draw(corpus.posts("constraint", "train"), count)
        known, start = evidence_of(detector, texts_of(labelled), rumor=False), time.process_time()
        adapted = shipped.fit(known, ["rumor" if row.positive else "non-rumor" for row in labelled])
        print(f"{count} verdicts, {time.process_time() - start:.2f} s:", describe(adapted, rows, evidence))
