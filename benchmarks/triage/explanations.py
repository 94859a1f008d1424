"""Whether the words that the attribution points to are those that the claim term rests on.

python -m benchmarks.triage.explanations DATA [SET SPLIT]
"""

import random
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.triage.data import Corpus, draw, texts_of
from benchmarks.triage.evidence import evidence_of, shipped_models
from engine.priority.attribution import attribute_priority
from engine.records import Span


def without(text: str, words: Sequence[Span]) -> str:
    for word in sorted(words, key=lambda word: -word.start):
        text = text[: word.start] + text[word.end :]
    return text


if __name__ == "__main__":
    detector, priority = shipped_models()
    posts = draw(Corpus(Path(sys.argv[1])).posts(*sys.argv[2:] or ("snopes", "test")), 100)
    chance, drops, complete, seconds = random.Random(0), [], [], []
    for text in texts_of(posts):
        start = time.process_time()
        attribution = attribute_priority(detector, priority, text)
        seconds.append(time.process_time() - start)
        complete.append(attribution.completeness.acceptable)
        if count := len(attribution.words) // 5:
            top = sorted(attribution.words, key=lambda word: -word.weight)[:count]
            texts = [text, without(text, top), without(text, chance.sample(attribution.words, count))]
            whole, *rest = (
                each.logit for each in priority.predict(evidence_of(detector, texts, rumor=False))
            )
            drops.append(whole - np.array(rest))
    top_drop, random_drop = np.mean(drops, 0)
    print(f"Logit lost with the top fifth of the words {top_drop:.2f}, a random fifth {random_drop:.2f}")
    print(f"Within 5% of the change: {sum(complete)} of {len(complete)}; {np.mean(seconds):.2f} s a post")
