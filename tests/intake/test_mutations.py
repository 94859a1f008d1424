"""Real files with bytes changed at random are read, or refused in words. Nothing else may happen."""

import io
import json
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from desk.exports.writing import export
from desk.rows import Rejected, Row
from desk.storage import store
from desk.storage.loading import every_item
from desk.workspace import Workspace
from engine.errors import FactloupeError, PictureError
from engine.pictures import open_picture
from tests.intake.files import picture, read, take_in, write
from tests.stored.make import make

PIECES = [b'"', b",", b"\n", b"\0", b"\xff", b"null", b"[]", b"{}", b"-1", b"1e999", b"\\ud83d", b"NaN", b""]
edits = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(PIECES) | st.binary(max_size=4)),
    min_size=1,
    max_size=4,
)
quick = settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])


def mutated(content, changes):
    for place, length, piece in changes:
        at = int(place * len(content))
        content = content[:at] + piece + content[at + length :]
    return content


def sample_files(folder):
    """By name: our own exports, and small files of other tools."""
    make(desk := Workspace(folder))
    files = {}
    for name, format in [("own.jsonl", "jsonl"), ("own.csv", "csv"), ("tasks.json", "label-studio")]:
        export(desk, format, out := io.BytesIO())
        files[name] = out.getvalue()
    files["plain.csv"] = 'Tips\n\nid;text;label\n1;"Fire; in ""Paris""";rumor\n2;Café;\n'.encode()
    post = {"id": "1", "text": "Fire", "attachments": {"media_keys": ["k"]}, "author_id": "7"}
    includes = {"media": [{"media_key": "k", "url": "https://x.test/a"}], "users": [{"id": "7"}]}
    files["x.json"] = json.dumps({"data": [post], "includes": includes}).encode()
    book = openpyxl.Workbook()
    book.active.append(["id", "text"])
    book.active.append([1, "Fire"])
    book.save(out := io.BytesIO())
    files["book.xlsx"] = out.getvalue()
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("posts.csv", "text,image\nFire,a.png\n")
        archive.writestr("a.png", picture())
    return files | {"both.zip": out.getvalue()}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return sample_files(tmp_path_factory.mktemp("exported"))


@pytest.mark.parametrize(
    "name", ["own.jsonl", "own.csv", "tasks.json", "plain.csv", "x.json", "book.xlsx", "both.zip"]
)
@quick
@given(changes=edits)
def test_every_row_that_a_damaged_file_yields_is_stored_and_can_be_read_back(
    files, tmp_path_factory, name, changes
):
    folder = tmp_path_factory.mktemp("damaged")
    path, desk = write(folder, name, mutated(files[name], changes)), Workspace(folder / "desk")
    try:
        rows = read(path)
    except FactloupeError as error:
        assert str(error)
        return
    imported, _ = take_in(desk, path)
    assert all(isinstance(row, Row | Rejected) for row in rows)
    assert imported.new + imported.present + imported.rejected == len(rows)
    assert len(list(every_item(desk))) == imported.new
    store.close_all()


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "GIF", "AVIF", "BMP", "TIFF"])
@quick
@given(changes=edits)
def test_a_damaged_picture_opens_in_colour_or_is_refused(format, changes):
    with suppress(PictureError):
        assert open_picture(mutated(picture(format=format), changes)).mode == "RGB"


def test_a_date_that_cannot_be_stored_rejects_its_row_alone(files, workspace, tmp_path):
    rows = [json.loads(line) for line in files["own.jsonl"].splitlines()]
    rows[0]["verdicts"][0]["at"] = "0001-01-01T00:00:00+14:00"
    imported, _ = take_in(workspace, write(tmp_path, "old.jsonl", rows))
    assert (imported.rejected, imported.new) == (1, len(rows) - 1)
