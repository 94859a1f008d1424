"""The labelled posts, read as the command reads them."""

from collections.abc import Iterable, Sequence
from itertools import compress
from pathlib import Path

from desk.intake.readers import read_rows
from desk.learning.examples import LabelledRow, as_auxiliary, from_rows
from desk.rows import Row
from engine.cases import PostExample
from engine.evaluation import score_posts
from engine.predictions import PostPrediction
from engine.splits import customary


def rows_of(data: Path, name: str, slot: str = "en") -> list[LabelledRow]:
    with read_rows(data / name / "posts.jsonl") as rows:
        labelled = from_rows((row for row in rows if isinstance(row, Row)), name)
    return [each for each in labelled if each.slot.key == slot]


def training_part(rows: Sequence[LabelledRow]) -> list[PostExample]:
    examples = [each.example for each in as_auxiliary(rows)]
    return list(compress(examples, customary(examples).trains))


def report(name: str, judged: Iterable[tuple[PostExample, PostPrediction]]) -> None:
    """On the posts with a picture, as the paper and the baselines are."""
    scores = score_posts([(example, analysis) for example, analysis in judged if example.case.image])
    print(
        f"{name}: {scores.rows} posts, accuracy {scores.accuracy}, macro-F1 {scores.macro_f1}, "
        f"calibration error {scores.calibration_error:.3f}, suggestions {scores.suggestions}",
        flush=True,
    )
