"""score, train and evaluate, with a tiny model."""

import json

import pytest
from typer.testing import CliRunner

from cli.main import app
from desk.learning.lineage import read_lineage
from desk.scoring.catalogue import SLOTS, in_use
from desk.storage.progress import scoring_counts
from engine.errors import FactloupeError
from tests import tiny
from tests.desks import add_posts


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def labelled(path, count, **columns):
    rows = [
        {"id": each.group, "text": each.case.text, "label": each.label, "group": each.group}
        | {name: values[at // 2 % len(values)] for name, values in columns.items()}
        for at, each in enumerate(tiny.examples(count, start=5000, pictures=0))
    ]
    return write(path, rows)


def test_score_gives_a_line_per_good_row_in_order_and_stores_nothing(tiny_desk, tmp_path):
    file = write(
        tmp_path / "posts.jsonl", [{"id": "007", "text": "A shark reportedly"}, {"id": "b", "text": "thanks"}]
    )
    file.write_text(file.read_text().replace("\n", "\n{broken\n", 1))
    result = run("score", file, "--explain")
    first, second = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, first["id"], second["id"]) == (1, "007", "b")
    assert "row 2: rejected" in result.stderr
    assert {"label": "shark", "source": "text", "start": 2, "end": 7}.items() <= first["entities"][0].items()
    assert sum(term["value"] for term in first["contributions"]) == pytest.approx(first["logit"])
    assert [(word["start"], word["end"]) for word in second["words"]] == [(0, 6)]
    assert not (tiny_desk.root / "factloupe.db").exists()


def test_an_unknown_model_is_named_with_those_that_exist(tiny_desk, tmp_path):
    with pytest.raises(FactloupeError, match=r"no model named nope.*tiny"):
        run("score", labelled(tmp_path / "posts.jsonl", 2), "--model", "nope")


def test_train_leaves_out_test_rows_and_the_model_in_use_stays(tiny_desk, tmp_path):
    file = labelled(tmp_path / "posts.jsonl", 40, split=["train", "test"])
    assert run("train", file, "--name", "mine").exit_code == 0
    assert read_lineage(tiny_desk.models / "mine").examples == 20
    assert in_use(tiny_desk, SLOTS["en"]).name == "tiny"
    assert json.loads(run("score", file, "--model", "mine").stdout.splitlines()[0])["model"].startswith(
        "mine@"
    )
    assert json.loads(run("evaluate", file, "--model", "mine").stdout)["posts"]["rows"] == 20


@pytest.mark.parametrize("name", ["../outside", "khicl", "tiny"])
def test_a_name_that_would_overwrite_or_escape_is_refused(tiny_desk, tmp_path, name):
    with pytest.raises(FactloupeError, match="name"):
        run("train", labelled(tmp_path / "posts.jsonl", 4), "--name", name)


def test_evaluate_by_a_column_scores_every_row_with_a_model_that_never_saw_it(tiny_desk, tmp_path):
    file = labelled(tmp_path / "posts.jsonl", 80, event=["a", "b"])
    rows = [json.loads(line) for line in file.read_text().splitlines()]
    opposite = {"rumor": "non-rumor", "non-rumor": "rumor"}
    write(file, [row | {"label": opposite[row["label"]]} if row["event"] == "b" else row for row in rows])
    scores = json.loads(run("evaluate", file, "--by", "event").stdout)["posts"]
    assert scores["rows"] == 80
    assert scores["accuracy"]["value"] < 0.2  # Each event teaches the opposite of the other.


def test_score_queue_stores_what_it_can_and_fails_while_a_model_is_missing(tiny_desk):
    add_posts(tiny_desk, 20)
    assert run("score-queue").exit_code == 0
    assert scoring_counts(tiny_desk) == {"scored": 20}
    add_posts(tiny_desk, 1, prefix="late")
    (tiny_desk.models / "tiny" / "model.json").unlink()
    with pytest.raises(FactloupeError, match="no model named tiny"):
        run("score-queue")
    assert scoring_counts(tiny_desk) == {"scored": 20, "stalled": 1}
