import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from desk.scoring import cluster
from desk.scoring.predicting import predict
from desk.storage.loading import every_item
from desk.storage.progress import scoring_counts
from desk.workspace import Workspace
from engine.cases import Post
from tests.desks import add_posts, picture


def start(settings, *arguments):
    command = [Path(sys.executable).with_name("factloupe"), *arguments]
    return subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.PIPE, text=True)


def busy_worker(head):
    for process in psutil.Process(head).children(recursive=True):
        if process.status() != psutil.STATUS_ZOMBIE and "_predict_there" in " ".join(process.cmdline()):
            return process
    return None


def test_every_item_is_stored_once_though_a_worker_is_killed(ray_cluster, tiny_desk):
    head, settings = ray_cluster
    add_posts(tiny_desk, 200)
    command = start(settings, "score-queue")
    while not (scoring_counts(tiny_desk)["scored"] and (worker := busy_worker(head))):
        assert command.poll() is None
        time.sleep(0.01)
    worker.kill()
    assert scoring_counts(tiny_desk)["waiting"]
    assert command.wait(300) == 0
    items = list(every_item(tiny_desk))
    assert [len(item.analyses) for item in items] == [1] * 200
    here = predict(tiny_desk, [item.case for item in items])
    assert [item.analysis.logit for item in items] == pytest.approx([each.logit for each in here], abs=5e-3)


def test_a_file_is_scored_in_order_with_its_pictures_by_the_desks_model(ray_cluster, tiny_desk, tmp_path):
    (tmp_path / "a.png").write_bytes(picture(0))
    rows = [{"id": str(n), "text": "thanks " * (n + 1)} for n in range(5)]
    rows[2]["image"] = "a.png"
    (tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    lines = list(map(json.loads, start(ray_cluster[1], "score", tmp_path / "posts.jsonl").stdout))
    assert [(line["id"], "No picture." in line["notes"]) for line in lines] == [
        (str(n), n != 2) for n in range(5)
    ]
    assert {line["model"].partition("@")[0] for line in lines} == {"tiny"}


def test_a_worker_that_cannot_see_the_desks_model_gives_no_score(tiny_desk, tmp_path):
    elsewhere = Workspace(tmp_path / "not shared")
    (result,) = cluster._predict_there(elsewhere, [Post("thanks")], None, cluster._versions(tiny_desk, None))
    assert "other models" in result.cause
    assert not result.lasting
