"""Small files and items for the intake and export tests."""

import io
import json

from PIL import Image

from desk.intake.importing import import_rows
from desk.intake.readers import read_rows


def write(folder, name, content):
    """Content is bytes, text, or a list of objects for JSON Lines."""
    if isinstance(content, list):
        content = "".join(json.dumps(row) + "\n" for row in content)
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(path, mapping=None):
    with read_rows(path, mapping) as rows:
        return list(rows)


def take_in(workspace, path, **options):
    remarks = []
    with read_rows(path, workspace=workspace) as rows:
        return import_rows(workspace, rows, "batch", remarks.append, **options), remarks


def picture(colour="red", format="PNG", mode="RGB", **options):
    Image.new("RGB", (32, 24), colour).convert(mode).save(content := io.BytesIO(), format, **options)
    return content.getvalue()
