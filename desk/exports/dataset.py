"""The settled labels as a Hugging Face data set: Parquet files with the pictures inside, and a card."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from desk.exports.card import Tally, data_card
from desk.exports.portable import portable
from desk.exports.records import Export, picture_name, pictures_of, record
from desk.records import Item
from desk.states import Status
from engine.errors import FactloupeError
from engine.scratch import Scratch

# Users' other columns, reviewers' names and notes stay at the desk: a data set is made to be handed on.
_COMMON = {"rating": "string", "blind": "bool", "bulk": "bool", "adjudicated": "bool", "opinions": "int64"}
_GROUPING = {"batch": "string", "event": "string", "group": "string", "split": "string"}
_OWN = {
    "post": {"text": "string", "image": "image", "more_images": "images", "label": "string"},
    "pair": dict.fromkeys(("claim", "document"), "string")
    | dict.fromkeys(("claim_image", "document_image"), "image")
    | dict.fromkeys(("label", "text_label", "image_label"), "string")
    | {"evidence": "spans"},
}
_PICTURE = pa.struct({"bytes": pa.binary(), "path": pa.string()})
_SPAN = {"start": "int64", "end": "int64", "text": "string"}
_GROUP_BYTES = 32 * 2**20


def write_dataset(export: Export, out: IO[bytes]) -> None:
    with Scratch() as folder, zipfile.ZipFile(out, "w") as archive:
        tally = Tally()
        with ExitStack() as stack:
            writers: dict[str, pq.ParquetWriter] = {}
            for kind, rows in _row_groups(export, tally):
                schema = _schema(kind)
                if kind not in writers:
                    writers[kind] = stack.enter_context(pq.ParquetWriter(folder / f"{kind}s.parquet", schema))
                writers[kind].write_table(pa.Table.from_pylist(rows, schema))
        if not tally.labels:
            raise FactloupeError("No item has a settled verdict yet, so there is no data set to write.")
        export.left_out(tally.unsettled, "items without a settled verdict")
        archive.writestr("README.md", data_card(tally, export.agreement()))
        for path in sorted(folder.iterdir()):
            archive.write(path, path.name)


def _row_groups(export: Export, tally: Tally) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    waiting: dict[str, list[dict[str, Any]]] = {}
    size = 0
    for item in export.items:
        if item.status != Status.DONE:
            tally.unsettled += 1
            continue
        row = _row(item, export)
        tally.count(item, row)
        waiting.setdefault(item.kind, []).append(row)
        pictures = filter(None, (*(row[name] for name in pictures_of(item)), *row["more_images"]))
        size += 4000 + sum(map(len, item.case.texts.values())) + sum(len(each["bytes"]) for each in pictures)
        if size > _GROUP_BYTES:
            yield from waiting.items()
            waiting, size = {}, 0
    yield from waiting.items()


def _row(item: Item, export: Export) -> dict[str, Any]:
    def embed(picture: Path | None) -> dict[str, Any] | None:
        found = picture and portable(picture, export)
        return {"bytes": found[1], "path": None} if found else None

    return record(item, picture_name, analyses=False) | {
        **{name: embed(picture) for name, picture in pictures_of(item).items()},
        "more_images": list(filter(None, map(embed, item.more_images))),
        "adjudicated": item.adjudication is not None,
        "opinions": len(item.opinions),
    }


def _schema(kind: str) -> pa.Schema:
    """With the metadata from which `datasets` learns which columns are pictures."""
    columns = {"id": "string"} | _OWN[kind] | _COMMON | _GROUPING
    span = pa.struct({name: pa.type_for_alias(sort) for name, sort in _SPAN.items()})
    types = {"image": _PICTURE, "images": pa.list_(_PICTURE), "spans": pa.list_(span)}
    features = {
        "image": {"_type": "Image"},
        "images": [{"_type": "Image"}],
        "spans": [{name: {"_type": "Value", "dtype": sort} for name, sort in _SPAN.items()}],
    }
    described = {
        name: features.get(sort, {"_type": "Value", "dtype": sort}) for name, sort in columns.items()
    }
    return pa.schema(
        {name: types[sort] if sort in types else pa.type_for_alias(sort) for name, sort in columns.items()},
        metadata={"huggingface": json.dumps({"info": {"features": described}})},
    )
