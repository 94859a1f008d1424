"""Whether more sets would help KhiCL, asked of its direct text term alone, on samples and without test rows.

python -m benchmarks.triage.khicl_probe DATA
"""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from assets import ASSETS
from benchmarks.triage.data import Corpus, TriageRow, draw
from benchmarks.triage.ranking import auc
from engine.cases import Post
from engine.contract import Context
from engine.khicl.model import KhiclModel

TEXT_C = 0.45
"""As in KhiCL's recipe, against the mean loss."""


def encode(rows: list[TriageRow]) -> dict[TriageRow, NDArray[np.float32]]:
    model = KhiclModel.load(ASSETS / "models/khicl")
    features = model.encode([Post(row.text, entities=()) for row in rows], Context())
    means = (each.vectors.float().mean(0).nan_to_num().numpy() for each in features)
    return dict(zip(rows, means, strict=True))


def logits(vectors: dict, train: list[TriageRow], scored: list[TriageRow]) -> NDArray[np.float64]:
    probe = make_pipeline(
        StandardScaler(), LogisticRegression(C=TEXT_C / len(train), class_weight="balanced")
    )
    probe.fit([vectors[row] for row in train], [row.positive for row in train])
    return probe.decision_function([vectors[row] for row in scored])


def describe(rows: list[TriageRow], scores: NDArray[np.float64]) -> str:
    macro_f1 = f1_score([row.positive for row in rows], scores > 0, average="macro")
    return f"macro-F1 {macro_f1:.3f}, AUC {auc(rows, scores):.3f}"


if __name__ == "__main__":
    corpus = Corpus(Path(sys.argv[1]))
    train, dev = corpus.posts("pheme", "train"), corpus.posts("pheme", "dev")
    more = {name: draw(corpus.posts(name, "train"), 400) for name in ("twitter1516", "constraint")}
    others = {name: draw(corpus.posts(name, "dev"), 200) for name in more}
    vectors = encode([row for rows in (train, dev, *more.values(), *others.values()) for row in rows])
    pheme = sorted(train + dev, key=lambda row: row.event)
    for names in ((), ("twitter1516",), ("constraint",), ("twitter1516", "constraint")):
        added = [row for name in names for row in more[name]]
        by_event = [
            logits(
                vectors,
                [r for r in pheme if r.event != event] + added,
                [r for r in pheme if r.event == event],
            )
            for event in sorted({row.event for row in pheme})
        ]
        print(" + ".join(["PHEME", *names]))
        print("  PHEME by event:", describe(pheme, np.concatenate(by_event)))
        for name, rows in {"PHEME": dev, **others}.items():
            print(f"  {name} dev:", describe(rows, logits(vectors, train + added, rows)))
