"""JSON Lines, alone or in a ZIP with the pictures."""

import shutil
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from desk.exports.records import Export, json_bytes, picture_name, record


def write_jsonl(export: Export, out: IO[bytes]) -> None:
    out.writelines(json_bytes(record(item, export.place)) + b"\n" for item in export.items)


def write_array(
    values: Iterable[object], out: IO[bytes], encode: Callable[[object], bytes] = json_bytes
) -> None:
    out.write(b"[")
    for position, value in enumerate(values):
        out.write((b",\n" if position else b"\n") + encode(value))
    out.write(b"\n]\n")


def write_bundle(export: Export, out: IO[bytes]) -> None:
    seen: set[str] = set()
    with zipfile.ZipFile(out, "w", strict_timestamps=False) as archive, TemporaryFile() as rows:

        def pack(picture: Path) -> str:
            if (name := picture_name(picture)) not in seen:
                seen.add(name)
                with suppress(FileNotFoundError):
                    archive.write(picture, name)
            return name

        write_jsonl(Export(export.items, pack), rows)
        export.left_out(
            len(seen) - len(archive.infolist()), "pictures whose file is missing from the workspace"
        )
        rows.seek(0)
        # Stored as it is: compressed, many like rows could pass the import's limit on expansion.
        with archive.open("items.jsonl", "w", force_zip64=True) as packed:
            shutil.copyfileobj(rows, packed)
