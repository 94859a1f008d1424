"""The picture sub-label: python -m benchmarks.pairs.pictures DATA_DIR [PART...]"""

import io
import random
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from benchmarks.pairs import photos
from benchmarks.pairs.data import as_examples, shipped_model, shuffled_rows
from engine.cases import Pair, PairExample
from engine.contract import Context
from engine.entities.lettering import skim_lettering
from engine.factify.records import PairAnalysis
from engine.metrics import score_labels
from engine.pictures import open_picture
from explain.overlay import pixel_box

VERITE_ROWS = 120
STAMPS = ("FALSE", "BREAKING NEWS", "Share before they delete it", "@dailywatch", "FACT CHECK")
SIGNS = [
    "887eb829.jpg",
    "16fa2da2.jpg",
    "c0b4b372.jpg",
    "3c396350.jpg",
    "ac01fd4e.jpg",
    "0374cf11.jpg",
    "3af5bdb5.jpg",
    "7d2a7eca.jpg",
    "4538d3f4.jpg",
    "d2bf6bc9.jpg",
    "10947d74.jpg",
    "3725d1cb.jpg",
]
"""Pictures of PHEME whose largest lettering is on a sign. Model-labelled, from thumbnails."""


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


def signs(data: Path) -> None:
    """Real signs against copies with their words wiped off, and placards drawn into CASIA's photos."""
    files = [data / "pheme" / "images" / name for name in SIGNS]
    real = [Pair("", "", file, _jpeg(_wiped(file), 85)) for file in files]
    chance = random.Random(0)
    originals = [
        each.case.document_image for each in photos.casia(data, "test") if each.image_label == "entailed"
    ]
    drawn = [_placard(open_picture(original or b""), chance) for original in originals[:30]]
    for name, pairs in (("Real signs", real), ("Drawn placards", drawn)):
        findings = [
            each.pictures and each.pictures.finding for each in shipped_model().predict(pairs, Context())
        ]
        print(f"{name}: {dict(Counter(findings))}")


def _wiped(file: Path) -> Image.Image:
    image = open_picture(file)
    for line in skim_lettering([file])[0]:
        box = pixel_box(line.box, image)
        reach = min(round(box[3] - box[1]) | 1, 255)
        image.paste(
            Image.fromarray(cv2.medianBlur(np.asarray(image.crop(box)), reach)), tuple(map(round, box[:2]))
        )
    return image


def _placard(scene: Image.Image, chance: random.Random) -> Pair:
    """A tilted and shaded card, with words on it in the claim's picture only."""
    width = round(scene.width * chance.uniform(0.3, 0.45))
    colour = ImageColor.getrgb(chance.choice(["white", "burlywood", "yellow", "lightblue"]))
    shade = np.linspace(chance.uniform(0.75, 0.9), 1, width)[:, None] * np.ones((width // 2, 1, 3))
    blank = Image.fromarray(np.uint8(shade * colour)).convert("RGBA")
    written, text = blank.copy(), chance.choice(["VOTE NO", "GO HOME", "I AM PAID", "STOP IT"])
    ImageDraw.Draw(written).text(
        (width / 2, width / 4), text, "black", ImageFont.load_default(width / 6), "mm"
    )
    angle, place = chance.uniform(-12, 12), [round(side * chance.uniform(0.1, 0.4)) for side in scene.size]
    sides = []
    for card in (written, blank):
        tilted = card.rotate(angle, Image.Resampling.BICUBIC, expand=True)
        (copy := scene.copy()).paste(tilted, place, tilted)
        sides.append(_jpeg(copy, 80))
    return Pair("", "", *sides)


def _jpeg(image: Image.Image, quality: int) -> bytes:
    image.save(content := io.BytesIO(), "JPEG", quality=quality)
    return content.getvalue()


PARTS = {part.__name__: part for part in (casia, verite, scenes, stamps, signs)}

if __name__ == "__main__":
    for chosen in sys.argv[2:] or PARTS:
        PARTS[chosen](Path(sys.argv[1]))
