"""A picture as a browser gets it, and what its file says of when, with what and where it was taken."""

import io
import math
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

from PIL import ExifTags, Image, ImageFilter

from engine.errors import PictureError
from engine.pictures import FORMATS, open_picture, picture_bytes, resized_within
from engine.records import Picture

CAVEAT = "By the file's own metadata, which anybody can edit and most platforms remove."


def as_jpeg(picture: Picture, side: int, *, blur: bool = False) -> bytes:
    """Upright, within `side` pixels, and without the file's metadata."""
    image = resized_within(open_picture(picture), side)
    if blur:
        image = image.filter(ImageFilter.GaussianBlur(max(image.size) / 12))
    image.save(content := io.BytesIO(), "JPEG", quality=90, comment=b"", xmp=b"")
    return content.getvalue()


def metadata_of(picture: Picture) -> dict[str, str]:
    """Those of Taken, Changed, Camera, Place and Software that the file has, in words."""
    try:
        exif = Image.open(io.BytesIO(picture_bytes(picture)), formats=FORMATS).getexif()
        shot, gps = exif.get_ifd(ExifTags.IFD.Exif), exif.get_ifd(ExifTags.IFD.GPSInfo)
    except (PictureError, OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return {}
    tags = ExifTags.Base
    make, model = _text(exif.get(tags.Make)), _text(exif.get(tags.Model))
    taken, changed = _time(shot.get(tags.DateTimeOriginal)), _time(exif.get(tags.DateTime))
    found = {
        "Taken": taken and f"{taken} {_text(shot.get(tags.OffsetTimeOriginal))}".strip(),
        "Changed": changed if changed != taken else "",
        "Camera": model if model.lower().startswith(make.lower()[:5]) else f"{make} {model}".strip(),
        "Place": _place(gps),
        "Software": _text(exif.get(tags.Software)),
    }
    return {name: value for name, value in found.items() if value}


def _text(value: object) -> str:
    return "".join(filter(str.isprintable, value)).strip()[:60] if isinstance(value, str) else ""


def _time(value: object) -> str:
    """Empty for a camera whose clock was never set, which writes zeros or blanks."""
    with suppress(ValueError):
        return f"{datetime.strptime(_text(value)[:19], '%Y:%m:%d %H:%M:%S'):%Y-%m-%d %H:%M}"
    return ""


def _place(gps: Mapping[int, Any]) -> str:
    """Empty without a fix, for which phones write zeros or no number."""
    tags = ExifTags.GPS
    try:
        north, east = (
            sum(float(part) / 60**place for place, part in enumerate(gps[tag]))
            for tag in (tags.GPSLatitude, tags.GPSLongitude)
        )
    except (KeyError, TypeError, ValueError):
        return ""
    sides = _text(gps.get(tags.GPSLatitudeRef)), _text(gps.get(tags.GPSLongitudeRef))
    if not (math.isfinite(north + east) and north <= 90 and east <= 180 and (north or east) and all(sides)):
        return ""
    return f"{north:.5f}° {sides[0]}, {east:.5f}° {sides[1]}"
