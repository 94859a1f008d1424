"""The picture sub-label: python -m benchmarks.pairs.pictures DATA_DIR [PART...]"""

import io
import random
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from benchmarks.pairs import photos
from benchmarks.pairs.data import as_examples, shipped_model, shuffled_rows
from engine.cases import Pair, PairExample
from engine.contract import Context
from engine.factify.records import PairAnalysis
from engine.metrics import score_labels
from engine.pictures import open_picture

VERITE_ROWS = 120
STAMPS = ("FALSE", "BREAKING NEWS", "Share before they delete it", "@dailywatch", "FACT CHECK")


def report(name: str, examples: Sequence[PairExample], pairs: Sequence[Pair]) -> list[PairAnalysis]:
    analyses = shipped_model().predict(pairs, Context())
    truth, groups = [str(each.image_label) for each in examples], [each.group for each in examples]
    scores = score_labels(truth, [each.image.label if each.image else "" for each in analyses], groups)
    print(f"{name}, {scores.rows} rows: accuracy {scores.accuracy}, {scores.labels} {scores.confusion}")
    return analyses


def casia(data: Path) -> None:
    examples = photos.casia(data, "test")
    report("CASIA", examples, [example.case for example in examples])


def verite(data: Path) -> None:
    """Up to 12% is cut from each side of the claim's picture, which is saved at JPEG quality 40 to 75."""
    examples = as_examples(data, "verite", shuffled_rows(data, "verite")[:VERITE_ROWS])
    chance = random.Random(0)
    pairs = []
    for example in examples:
        image = open_picture(example.case.claim_image or b"")
        left, top, right, bottom = (round(chance.uniform(0.02, 0.12) * side) for side in image.size * 2)
        cropped = image.crop((left, top, image.width - right, image.height - bottom))
        pairs.append(Pair("", "", _jpeg(cropped, chance.randint(40, 75)), example.case.document_image))
    report("VERITE", examples, pairs)


def scenes(data: Path) -> None:
    findings, examples = zip(*photos.scenes(data, "test"), strict=True)
    analyses = report("Model-labelled scenes", examples, [example.case for example in examples])
    found = Counter(
        zip(findings, (each.pictures and each.pictures.finding for each in analyses), strict=True)
    )
    for (truth, said), count in sorted(found.items(), key=str):
        print(f"  {truth} called {said}: {count}")


def stamps(data: Path) -> None:
    """Lettering drawn over originals that the model has not seen."""
    examples = [each for each in photos.casia(data, "test") if each.image_label == "entailed"][:30]
    chance = random.Random(0)
    pairs, texts = [], []
    for example in examples:
        image = open_picture(example.case.document_image or b"")
        texts.append(text := chance.choice(STAMPS))
        font = ImageFont.load_default(min(image.width * 1.4 / len(text), chance.randint(20, 44)))
        middle = image.width / 2, image.height * chance.uniform(0.1, 0.9)
        fill, stroke = chance.choice([("white", "black"), ("red", "white"), ("yellow", "black")])
        ImageDraw.Draw(image).text(middle, text, fill, font, "mm", stroke_width=2, stroke_fill=stroke)
        pairs.append(Pair("", "", _jpeg(image, 80), example.case.document_image))
    analyses = report("Stamped reposts", examples, pairs)
    read = [
        "".join(overlay.text for overlay in each.pictures.overlays) if each.pictures else ""
        for each in analyses
    ]
    print(
        "  text shown exactly:",
        sum(a.replace(" ", "") == b.replace(" ", "") for a, b in zip(read, texts, strict=True)),
    )


def _jpeg(image: Image.Image, quality: int) -> bytes:
    image.save(content := io.BytesIO(), "JPEG", quality=quality)
    return content.getvalue()


PARTS = {part.__name__: part for part in (casia, verite, scenes, stamps)}

if __name__ == "__main__":
    for chosen in sys.argv[2:] or PARTS:
        PARTS[chosen](Path(sys.argv[1]))
