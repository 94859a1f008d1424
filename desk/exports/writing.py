"""Writes the workspace's items in a format, to a stream or to a file."""

import shutil
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from desk.exports.claim_review import write_claim_reviews
from desk.exports.factify import write_answers
from desk.exports.formats import Format
from desk.exports.json_lines import write_bundle, write_jsonl
from desk.exports.label_studio import write_config, write_tasks
from desk.exports.records import Export, picture_name
from desk.exports.tables import write_csv, write_xlsx
from desk.review.agreement import agreement
from desk.storage.loading import every_item
from desk.storage.progress import batch_names
from desk.storage.settings import read_settings
from desk.workspace import Workspace
from engine.atomic import atomic_file
from engine.errors import FactloupeError


def _write_dataset(exported: Export, out: IO[bytes]) -> None:
    from desk.exports.dataset import write_dataset  # PyArrow is slow to import.

    write_dataset(exported, out)


_WRITERS: dict[Format, Callable[[Export, IO[bytes]], None]] = {
    Format.JSONL: write_jsonl,
    Format.CSV: write_csv,
    Format.XLSX: write_xlsx,
    Format.BUNDLE: write_bundle,
    Format.LABEL_STUDIO: write_tasks,
    Format.LABEL_STUDIO_CONFIG: write_config,
    Format.CLAIMREVIEW: write_claim_reviews,
    Format.DATASET: _write_dataset,
    Format.FACTIFY: write_answers,
}


def export(workspace: Workspace, format: Format, out: IO[bytes], batch: str | None = None) -> list[str]:
    """Returns notes for the user on what was left out."""
    named = False

    def name_only(picture: Path) -> str:
        nonlocal named
        named = True
        return picture_name(picture)

    notes = _write(workspace, format, out, batch, name_only)
    if named:
        notes.append("The pictures are named, not included. To take them along, use --output or a bundle.")
    return notes


def export_to(workspace: Workspace, format: Format, path: Path, batch: str | None = None) -> list[str]:
    """The file appears whole or not at all. Pictures that it names are copied to a folder beside it."""
    path = path if path.exists() and not path.is_file() else path.resolve()
    if path.parent == workspace.root and path.name.startswith(workspace.database_file.name):
        raise FactloupeError("That is the workspace's database. Choose another file.")
    if format is Format.DATASET and path.suffix.lower() != ".zip":
        return _export_folder(workspace, path, batch)
    if path.exists() and not path.is_file():  # A pipe or a device, which must not be replaced.
        with _faults_explained(), path.open("wb") as device:
            return export(workspace, format, device, batch)
    beside, missing = path.with_name(f"{path.stem}-images"), set()

    def copy(picture: Path) -> str:
        if not picture.exists():
            missing.add(picture.name)
        elif not (beside / picture.name).exists():
            beside.mkdir(exist_ok=True)
            with atomic_file(beside / picture.name) as file, picture.open("rb") as original:
                shutil.copyfileobj(original, file)
        return f"{beside.name}/{picture.name}"

    with _faults_explained(), atomic_file(path) as out:
        notes = _write(workspace, format, out, batch, copy)
    return notes + [
        f"Left out: the picture {name} is missing from the workspace." for name in sorted(missing)
    ]


def _export_folder(workspace: Workspace, folder: Path, batch: str | None) -> list[str]:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FactloupeError(f"{folder.name} exists already. Name a new folder, or a .zip file.")
    with _faults_explained(), TemporaryFile() as packed:
        notes = export(workspace, Format.DATASET, packed, batch)
        with zipfile.ZipFile(packed) as archive:
            archive.extractall(folder)
    return notes


def _write(
    workspace: Workspace, format: Format, out: IO[bytes], batch: str | None, place: Callable[[Path], str]
) -> list[str]:
    if batch is not None and batch not in batch_names(workspace):
        raise FactloupeError(f"There is no batch {batch!r}.")
    exported = Export(
        every_item(workspace, batch), place, lambda: agreement(workspace, batch), read_settings(workspace)
    )
    with _faults_explained():
        _WRITERS[format](exported, out)
        out.flush()
    return exported.notes


@contextmanager
def _faults_explained() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # The reader has had enough, as `head` does. The command ends quietly.
    except OSError as error:
        raise FactloupeError(f"The export could not be written: {error.strerror or error}.") from error
