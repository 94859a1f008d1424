"""What the detector learns from, and what each set's labels say to each head."""

import random
from collections.abc import Sequence

from benchmarks.triage.data import Corpus, TriageRow, draw, negatives, positives, written
from engine.claims.settings import HEADS, ClaimHead
from engine.claims.training import ClaimExample

TWEETS = {"en": 3400, "es": 3500, "ar": 1200, "bg": 1900}
"""At most so many training tweets, for the sake of time."""
WRITTEN_COPIES = 3


def training_examples(corpus: Corpus, without: str | None = None) -> list[ClaimExample]:
    """With `without`, nothing in that language."""
    debates = corpus.debates("train")
    labelled = [
        *(draw(corpus.tweets(language, "train"), count) for language, count in TWEETS.items()),
        draw(positives(debates), 3200) + draw(negatives(debates), 4800),
        draw(corpus.posts("weibo", "train"), 500),
    ]
    claims = [
        *positives(corpus.posts("twitter1516", "train")),
        *draw(positives(corpus.posts("pheme", "train", None)), 600),
        *draw(corpus.headlines(), 1000),
        *draw(corpus.claims("climate-fever", "train"), 400),
        *draw(corpus.claims("covidfact", "train"), 300),
        *corpus.claims("healthver", "train"),
    ]
    chatter = corpus.chatter("train")
    plain = [*claims, *chatter, *_run_on(claims, chatter), *written("train") * WRITTEN_COPIES]
    return [
        *(example for own in labelled if own[0].language != without for example in _balanced(own)),
        *(
            ClaimExample(row.text, dict.fromkeys(HEADS, row.positive))
            for row in plain
            if row.language != without
        ),
    ]


def _balanced(rows: Sequence[TriageRow]) -> list[ClaimExample]:
    """Both labels weigh the same in each set, so that a language or a genre tells nothing."""
    share = len(positives(rows)) / len(rows)
    return [
        ClaimExample(row.text, _labels(row), 0.5 / (share if row.positive else 1 - share)) for row in rows
    ]


def _labels(row: TriageRow) -> dict[ClaimHead, bool]:
    """Only English has tweets that are not verifiable. Elsewhere that label would teach the language."""
    labels: dict[ClaimHead, bool] = {"checkworthy": row.positive}
    if row.language == "en" and (row.positive or row.verifiable is not None):
        labels["verifiable"] = row.positive or bool(row.verifiable)
    if row.language == "en" and row.positive:
        labels["public"] = True
    return labels


def _run_on(claims: Sequence[TriageRow], chatter: Sequence[TriageRow], count: int = 500) -> list[TriageRow]:
    """Chat that runs into a claim, or into more chat, with no stop between. So length tells nothing."""
    choose = random.Random(0).choice
    joined = []
    for at in range(2 * count):
        last = choose(claims if at % 2 else chatter)
        parts = [choose(chatter).text.replace("@ ", ""), last.text.replace("@ ", "")]
        first, second = parts if at % 4 < 2 else reversed(parts)
        joined.append(TriageRow(f"{first.rstrip('.!?… ')} {second}", last.positive))
    return joined
