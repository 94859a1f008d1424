import json

import pytest

from desk.rows import Rejected
from engine.cases import Pair, Post
from tests.intake.files import read, write

ROWS = [
    {"id": 1, "text": "Fire 🔥", "seen": {"by": [1.5]}},
    {"id": "2", "claim": "A claim", "document": None},
]


@pytest.mark.parametrize(
    "content",
    [
        ROWS,
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2, ensure_ascii=False).encode("utf-16"),
        json.dumps({"count": 2, "items": ROWS}, indent=1).encode("utf-8-sig"),
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
    ],
    ids=["lines", "array", "UTF-16", "wrapped", "objects over several lines"],
)
@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_posts_and_pairs_are_read_from_every_shape(tmp_path, name, content):
    rows = read(write(tmp_path, name, content))
    assert [(row.id, row.case) for row in rows] == [("1", Post("Fire 🔥")), ("2", Pair("A claim"))]
    assert rows[0].columns == {"seen": '{"by": [1.5]}'}


@pytest.mark.parametrize("broken", ['{"text": "cut', "[1, 2]", "7", "{}", '{"text": ["a"]}', "not JSON"])
@pytest.mark.parametrize("place", [0, 1])
def test_a_broken_line_is_rejected_by_its_number(tmp_path, broken, place):
    lines = ['{"text": "One"}', '{"text": "Two"}']
    lines.insert(place, broken)
    rows = read(write(tmp_path, "a.jsonl", "\n".join(lines)))
    assert [row.number for row in rows if isinstance(row, Rejected)] == [place + 1]
    assert len(rows) == 3


def test_an_array_that_breaks_off_keeps_the_rows_before(tmp_path):
    good, bad = read(write(tmp_path, "a.json", '[{"text": "One"}, {"text": "Tw'))
    assert good.case == Post("One")
    assert "rest of the file" in bad.cause


@pytest.mark.parametrize("shape", ["{}", "[{}]"])
def test_half_an_emoji_is_replaced_in_place_with_a_warning(tmp_path, shape):
    (row,) = read(write(tmp_path, "a.json", shape.format(r'{"text": "a\ud83d b\u0000 c"}')))
    assert row.case.text == "a\ufffd b\ufffd c"
    assert row.warnings


def test_an_array_is_read_whole_wherever_its_blocks_end(tmp_path):
    texts = [f'{number} ], "x" ' * (number % 97) + "." for number in range(3000)]
    rows = read(write(tmp_path, "a.json", json.dumps([{"text": text} for text in texts])))
    assert [row.case.text for row in rows] == texts
