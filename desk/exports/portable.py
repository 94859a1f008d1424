"""Pictures for programs that read only the common formats."""

import io
from pathlib import Path

from desk.exports.records import Export
from engine.errors import PictureError
from engine.pictures import open_picture, picture_bytes

_COMMON = {".jpg": "image/jpeg", ".png": "image/png", ".gif": "image/gif", ".webp": "image/webp"}


def portable(picture: Path, export: Export) -> tuple[str, bytes] | None:
    """Its media type and content: the original if that is common, or else a JPEG of it."""
    try:
        if picture.suffix in _COMMON:
            return _COMMON[picture.suffix], picture_bytes(picture)
        open_picture(picture).save(converted := io.BytesIO(), "JPEG", quality=95)
    except PictureError as error:
        export.notes.append(f"Left out: {error}")
        return None
    return "image/jpeg", converted.getvalue()
