"""Keeps pictures as they came, each under the hash of its content.

They enter and leave `images` only while the database is locked for writing, so that erasing one item cannot
take the picture of another that is being added.
"""

import hashlib
import io
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path

from more_itertools import chunked
from PIL import Image

from db import items
from desk.storage import store
from desk.workspace import Workspace
from engine.atomic import atomic_file
from engine.errors import PictureError
from engine.pictures import FORMATS, picture_bytes, picture_digest
from engine.records import Picture
from engine.scratch import Scratch

_SUFFIXES = {"JPEG": "jpg", "MPO": "jpg", "HEIF": "heic"}
_UNSETTLED = "unsettled pictures"


def is_intact(path: Path) -> bool:
    """Whether a stored picture still has the content that it is named for."""
    with suppress(PictureError):
        return picture_digest(path) == path.stem
    return False


def with_broken_pictures(workspace: Workspace) -> list[str]:
    """The ids of the items that have a picture which is missing or damaged."""
    with store.reading(workspace) as connection:
        names = items.picture_names(connection)
    broken = [name for name in names if not is_intact(workspace.images / name)]
    with store.reading(workspace) as connection:  # Afresh, so that an item erased meanwhile is not named.
        return list(items.having_pictures(connection, broken).values())


class PictureChanges:
    """Pictures on their way into or out of the workspace, in a scratch folder that is made when needed."""

    def __init__(self, workspace: Workspace, stack: ExitStack) -> None:
        self._workspace, self._stack = workspace, stack
        self._intact: dict[str, bool] = {}
        """For each staged picture, whether the workspace had it whole."""

    @cached_property
    def _folder(self) -> Path:
        scratch = Scratch(self._workspace.make(self._workspace.scratch))
        self._stack.callback(scratch.finish, partial(settle, self._workspace))
        return scratch.path

    def stage(self, picture: Picture) -> str:
        """Takes a copy, and returns the name that it will have."""
        content = picture_bytes(picture)
        try:
            kind = Image.open(io.BytesIO(content), formats=FORMATS).format or ""
        except (OSError, ValueError, Image.DecompressionBombError) as error:
            raise PictureError("The picture is damaged or too large.") from error
        name = f"{hashlib.sha256(content).hexdigest()}.{_SUFFIXES.get(kind, kind.lower())}"
        if name not in self._intact:
            intact = is_intact(self._workspace.images / name)
            with (
                store.faults_explained(),
                atomic_file(self._folder / name, durable=not intact, mode=0o600) as file,
            ):
                file.write(content)
            self._intact[name] = intact
        return name

    def admit(self) -> set[str]:
        """Moves the staged pictures into the workspace, in a transaction. Returns those that it lacked."""
        images = self._workspace.images
        lacking = {name for name, intact in self._intact.items() if not (intact and (images / name).exists())}
        self.unsettle(lacking)
        if lacking:
            self._workspace.make(images)
        while self._intact:
            name, _ = self._intact.popitem()
            staged = self._folder / name
            staged.replace(images / name) if name in lacking else staged.unlink()
        return lacking

    def unsettle(self, names: Collection[str]) -> None:
        """Notes pictures that may be left without an item, whether or not the transaction commits."""
        if names:
            with (self._folder / _UNSETTLED).open("a") as file:
                file.writelines(f"{name}\n" for name in names)


@contextmanager
def changing_pictures(workspace: Workspace) -> Iterator[PictureChanges]:
    """However the block ends, no picture that it touched is left without an item."""
    with ExitStack() as stack:
        yield PictureChanges(workspace, stack)


def settle(workspace: Workspace, folder: Path) -> None:
    """Deletes the pictures that a scratch folder notes, unless an item has them."""
    if (note := folder / _UNSETTLED).exists() and store.exists(workspace):
        with note.open() as lines:
            for names in chunked(map(str.strip, lines), 5000):
                with store.writing(workspace) as connection:
                    for name in items.unused_pictures(connection, names):
                        (workspace.images / Path(name).name).unlink(missing_ok=True)
