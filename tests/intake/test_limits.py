"""Input past a limit, and input that is no file of ours at all, gets a message and never a traceback."""

import gzip
import io
import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desk.intake import archives, json_stream, sources, text_files
from desk.intake.limits import MAX_TEXT
from desk.intake.own import OWN_FIELDS
from desk.rows import Row
from engine.errors import FactloupeError
from tests.intake.files import read, write
from tests.intake.test_tables import workbook


@pytest.mark.parametrize("name", ["a.zip", "a.xlsx", "a.csv.gz"])
def test_an_archive_that_swells_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(archives, "FREE_EXPANSION_BYTES", 2**20)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", bytes(2**23))
    content = gzip.compress(bytes(2**23)) if name.endswith(".gz") else packed.getvalue()
    with pytest.raises(FactloupeError, match="unpacks to more"):
        read(write(tmp_path, name, content))


@pytest.mark.parametrize("shape", ['{{"text": "A", "x": {}}}', '[{{"text": "A", "x": {}}}]'])
@pytest.mark.parametrize("depth", [100, 200_000])
def test_deep_nesting_is_refused(tmp_path, shape, depth):
    (row,) = read(write(tmp_path, "a.json", shape.format("[" * depth + "]" * depth)))
    assert "nested" in row.cause


def test_a_text_past_the_limit_loses_only_its_row(tmp_path):
    long, short = read(write(tmp_path, "a.csv", f"text\n{'x' * (MAX_TEXT + 1)}\nShort\n"))
    assert "longer than" in long.cause
    assert short.case.text == "Short"


@pytest.mark.parametrize(
    ("module", "limit", "name", "content"),
    [
        (sources, "MAX_ROWS", "a.csv", "text\n" + "A\n" * 200),
        (sources, "MAX_FILE_BYTES", "a.csv", "text\n" + "A\n" * 200),
        (text_files, "MAX_RECORD", "a.csv", "text\n" + "A" * 200),
        (json_stream, "MAX_RECORD", "a.json", json.dumps([{"text": "A" * 200_000}])),
    ],
)
def test_a_file_past_a_limit_is_refused(tmp_path, monkeypatch, module, limit, name, content):
    monkeypatch.setattr(module, limit, 100)
    with pytest.raises(FactloupeError, match=r"more than|larger than|longer than"):
        read(write(tmp_path, name, content))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "no rows"),
        ("a.csv", "id,text\n", "no rows"),
        ("a.xlsx", "id,text\n", "not an XLSX"),
        ("a.zip", "PK", "damaged"),
        ("a.pdf", "%PDF", "Use CSV"),
        ("a.csv", "text" + ",x" * 3000, "columns"),
    ],
)
def test_a_useless_file_gets_its_cause(tmp_path, name, content, cause):
    with pytest.raises(FactloupeError, match=cause):
        read(write(tmp_path, name, content))


def survives(folder, name, content):
    with suppress(FactloupeError):
        for row in read(write(folder, name, content)):
            if isinstance(row, Row):
                assert row.id
                assert "\0" not in json.dumps([row.id, row.columns], ensure_ascii=False).encode().decode()
            else:
                assert row.cause


SCRAPS = [*'",;\t\r\n\0{}[]: é', "text", "id", "image", '"text"', "claim", "1e999", "\\ud800", "\ufeff"]
NAMES = "data includes media media_keys attachments annotations result value choices rumor completed_by"
WORDS = st.sampled_from([*sorted(OWN_FIELDS), *NAMES.split()])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=5),
    max_leaves=20,
)


@settings(max_examples=300)
@given(
    name=st.sampled_from(["a.csv", "a.json"]),
    content=st.binary() | st.lists(st.sampled_from(SCRAPS), max_size=40).map("".join),
    start=st.sampled_from(["", "id,text\n", '{"text":', "["]),
)
def test_any_text_is_read_or_refused(tmp_path_factory, name, content, start):
    tail = content if isinstance(content, bytes) else content.encode()
    survives(tmp_path_factory.getbasetemp(), name, start.encode() + tail)


@settings(max_examples=150)
@given(row=st.dictionaries(WORDS, VALUES, max_size=6), in_array=st.booleans())
def test_any_json_is_read_or_refused(tmp_path_factory, row, in_array):
    task = {
        "data": {"text": "A"},
        "annotations": [row | {"result": [{"value": {"choices": ["rumor"]}}, row]}],
    }
    rows = [
        row,
        row | {"text": "A", "factloupe_export": 1},
        task,
        {"data": [row | {"text": "A"}], "includes": row},
    ]
    survives(tmp_path_factory.getbasetemp(), "a.json", json.dumps(rows) if in_array else rows)


@settings(max_examples=100)
@given(
    suffix=st.sampled_from([".xlsx", ".zip", ".csv.gz"]),
    place=st.floats(0, 0.999),
    byte=st.binary(max_size=2),
)
def test_any_damage_to_an_archive_is_survived(tmp_path_factory, suffix, place, byte):
    folder = tmp_path_factory.getbasetemp()
    whole = workbook(folder / "whole.xlsx", Posts=[["text"], ["A"]]).read_bytes()
    whole = gzip.compress(b"text\nA\n", mtime=0) if suffix == ".csv.gz" else whole
    cut = int(place * len(whole))
    survives(folder, f"a{suffix}", whole[:cut] + byte + whole[cut + 1 :])
