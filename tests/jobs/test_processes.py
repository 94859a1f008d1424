"""A real server, whose workers are killed."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

from desk.scoring.catalogue import SLOTS, change_adopted
from desk.storage.loading import every_item, find_item
from desk.storage.progress import scoring_counts
from engine.cases import Post
from engine.folders import Manifest, write_model
from tests.desks import add_cases, add_posts, assert_counters_are_right
from tests.servers import ROOT, Server, wait_until

SECRET = "the mayor of Oakhaven resigned"


@pytest.fixture
def server(workspace, tmp_path, monkeypatch):
    (info := tmp_path / "site" / "moody-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: moody\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[factloupe.models]\nmoody = moody:MOODY\n")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, (ROOT, info.parent, ROOT / "tests/plugin"))))
    write_model(workspace.models / "moody", Manifest(architecture="moody"), {}, "")
    change_adopted(workspace, SLOTS["en"], lambda names: [*names, "moody"])
    server = Server(tmp_path)
    yield server
    server.kill()


def score(server, text):
    body = {"items": [{"text": text}]}
    return httpx.post(f"{server.url}/api/score", json=body, timeout=120, trust_env=False)


def test_killing_the_model_process_in_mid_batch_loses_nothing(server, workspace, tmp_path):
    add_posts(workspace, 20)
    add_cases(workspace, slow=Post(f"hang {(note := tmp_path / 'pid')}"), bad=Post(f"raise {SECRET}"))
    add_posts(workspace, 18, prefix="q")
    server.start(env={"FACTLOUPE_SCORING": "1"})
    model_process = psutil.Process(int(wait_until(lambda: note.exists() and note.read_text())))
    with ThreadPoolExecutor() as pool:
        threads = model_process.num_threads()
        in_flight = pool.submit(score, server, "Is it so?")
        wait_until(lambda: model_process.num_threads() > threads)
        model_process.kill()
    assert in_flight.result().status_code == 503
    assert "model process stopped" in in_flight.result().json()["detail"]

    wait_until(lambda: scoring_counts(workspace) == {"scored": 39, "failed": 1})
    assert {len(item.analyses) for item in every_item(workspace) if item.id != "bad"} == {1}
    assert_counters_are_right(workspace)
    assert score(server, "Is it so?").json()[0]["rumor_probability"] == 0.9
    assert not server.has_torch()

    log = workspace.log_file.read_text()
    assert "KeyError" in log and "moody.py" in log and "The model process stopped" in log
    assert "Oakhaven" not in log + server.log.read_text()

    workers = psutil.Process(server.process.pid).children()
    server.kill()
    wait_until(lambda: all(map(has_ended, workers)), seconds=10)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_an_item_that_kills_the_process_is_marked_and_the_others_are_scored(server, workspace):
    add_cases(workspace, before=Post("All is well"), poison=Post("crash now"), after=Post("All is calm"))
    server.start(env={"FACTLOUPE_SCORING": "1"})
    wait_until(lambda: scoring_counts(workspace) == {"scored": 2, "failed": 1})
    assert "crashed" in find_item(workspace, "poison").problem


def test_a_command_that_stores_nothing_logs_to_stderr(server, workspace, tmp_path):
    (posts := tmp_path / "posts.csv").write_text(f"text\nraise {SECRET}\n")
    options = "--model", workspace.models / "moody", "--workspace", tmp_path / "none"
    command = [sys.executable, "-c", "from cli.main import main; main()", "score", posts, *options]
    said = subprocess.run(command, capture_output=True, text=True).stderr
    assert "moody.py" in said and "Oakhaven" not in said
    assert not (tmp_path / "none").exists()
