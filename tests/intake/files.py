"""Small files and items for the intake and export tests."""

import io
import json
import zipfile

from PIL import Image
from typer.testing import CliRunner

from cli.main import app
from desk.intake.importing import import_rows
from desk.intake.options import ReadOptions
from desk.intake.readers import read_rows


def write(folder, name, content):
    """Content is bytes, text, or a list of objects for JSON Lines."""
    if isinstance(content, list):
        content = "".join(json.dumps(row) + "\n" for row in content)
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(path, mapping=None, **options):
    return read_with_notes(path, mapping, **options)[0]


def read_with_notes(path, mapping=None, **options):
    with read_rows(path, ReadOptions(mapping=mapping or {}, **options)) as rows:
        return list(rows), " ".join(rows.source.notes)


def take_in(workspace, path, mapping=None, **options):
    remarks = []
    with read_rows(path, ReadOptions(mapping=mapping or {}), workspace=workspace) as rows:
        return import_rows(workspace, rows, "batch", remarks.append, **options), remarks


def picture(colour="red", format="PNG", mode="RGB", **options):
    Image.new("RGB", (32, 24), colour).convert(mode).save(content := io.BytesIO(), format, **options)
    return content.getvalue()


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, each in files.items():
            archive.writestr(name, each)
    return content.getvalue()


def command(*words):
    return CliRunner().invoke(app, list(map(str, words)))
