"""Changes to try on a case. Each makes a new one and leaves the original alone."""

import io
from collections.abc import Collection, Sequence
from dataclasses import replace

from PIL import ImageDraw

from engine.cases import Post
from engine.entities.records import Entity
from engine.pictures import open_picture
from engine.records import Box, Picture
from explain.overlay import pixel_box


def covered(picture: Picture, boxes: Sequence[Box]) -> bytes:
    """Saved without loss, so that the rest of the picture scores as before."""
    image = open_picture(picture)
    for box in boxes:
        ImageDraw.Draw(image).rectangle(pixel_box(box, image), "grey")
    image.save(content := io.BytesIO(), "PNG", compress_level=1)
    return content.getvalue()


def carried_over(
    old: Post, known: Sequence[Entity], new: Post, found: Sequence[Entity], dropped: Collection[str]
) -> Post:
    """`new`, with the entities as they were known on each unchanged side, and as found on a changed one."""
    text = known if new.text == old.text else found
    image = known if new.image == old.image else found
    entities = [each for each in text if each.source == "text"] + [
        each for each in image if each.source != "text"
    ]
    return replace(new, entities=tuple(entity for entity in entities if entity.label not in dropped))
