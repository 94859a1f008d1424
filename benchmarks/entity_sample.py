"""Draws posts whose entities are to be judged: `python -m benchmarks.entity_sample DATA_DIR OUT_DIR`.

It takes 100 test posts each from PHEME and MediaEval, with no picture twice until the pictures run out,
and writes their texts with the entities found, and contact sheets of the pictures. A third argument of 1
takes the next hundred, and so on.
"""

import json
import random
import sys
import textwrap
from collections import Counter
from pathlib import Path

from more_itertools import chunked
from PIL import Image, ImageDraw, ImageFont

from engine.cases import Post
from engine.entities.linker import find_entities
from engine.graph.graph import open_graph
from engine.pictures import open_picture

POSTS, COLUMNS, ROWS, WIDTH, HEIGHT = 100, 5, 5, 260, 230


def sample(folder: Path, draw: int) -> list[Post]:
    rows = map(json.loads, (folder / "posts.jsonl").read_text(encoding="utf-8").splitlines())
    tests = [row for row in rows if row.get("split") == "test" and row.get("image")]
    random.Random(0).shuffle(tests)
    uses: Counter[str] = Counter()
    for row in tests:
        row["turn"] = uses[row["image"]]
        uses[row["image"]] += 1
    return [
        Post(row["text"], folder / row["image"])
        for row in sorted(tests, key=lambda row: row["turn"])[draw * POSTS :][:POSTS]
    ]


def main(data: Path, out: Path, draw: int = 0) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for name in ("pheme", "mediaeval"):
        posts, lines = sample(data / name, draw), []
        numbered = enumerate(zip(posts, find_entities(open_graph(), posts), strict=True))
        for page, batch in enumerate(chunked(numbered, COLUMNS * ROWS)):
            sheet = Image.new("RGB", (COLUMNS * WIDTH, ROWS * HEIGHT), "white")
            for place, (number, (post, found)) in enumerate(batch):
                named = [
                    f"{one.label} = {one.sense or '?'}" for one in found.entities if one.source == "text"
                ]
                shown = [
                    f"[{one.label}]" if one.source == "ocr" else one.label
                    for one in found.entities
                    if one.source != "text"
                ]
                lines.append(f"{number}. {' '.join(post.text.split())}\n    {' | '.join(named)}")
                left, top = place % COLUMNS * WIDTH, place // COLUMNS * HEIGHT
                picture = open_picture(post.image)
                picture.thumbnail((WIDTH - 6, HEIGHT - 50))
                sheet.paste(picture, (left, top))
                caption = textwrap.fill(f"{number}. {', '.join(shown)}", 36)
                ImageDraw.Draw(sheet).text(
                    (left, top + HEIGHT - 50), caption, "black", ImageFont.load_default(14), spacing=1
                )
            sheet.save(out / f"{name}-{page}.png")
        (out / f"{name}.txt").write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *map(int, sys.argv[3:]))
