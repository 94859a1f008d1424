"""Keeps pictures as they came, each under the hash of its content."""

import hashlib
import io
from collections.abc import Collection

from PIL import Image

from db import items
from desk.storage import store
from desk.workspace import Workspace
from engine.atomic import atomic_file
from engine.errors import PictureError
from engine.pictures import FORMATS, picture_bytes
from engine.records import Picture

_SUFFIXES = {"JPEG": "jpg", "MPO": "jpg", "HEIF": "heic"}


def keep_picture(workspace: Workspace, picture: Picture) -> str:
    """Its name in the workspace's `images`. The file is whole before any row can name it."""
    content = picture_bytes(picture)
    try:
        kind = Image.open(io.BytesIO(content), formats=FORMATS).format or ""
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise PictureError("The picture is damaged or too large.") from error
    path = workspace.images / f"{hashlib.sha256(content).hexdigest()}.{_SUFFIXES.get(kind, kind.lower())}"
    with store.faults_explained():
        if not path.exists():
            workspace.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            workspace.images.mkdir(exist_ok=True)
            with atomic_file(path, durable=True) as file:
                file.write(content)
    return path.name


def drop_unused(workspace: Workspace, names: Collection[str]) -> None:
    """Deletes those of the named pictures that no item has."""
    if names:
        with store.writing(workspace) as connection:
            for name in items.unused_pictures(connection, names):
                (workspace.images / name).unlink(missing_ok=True)
