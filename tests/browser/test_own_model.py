"""A model that another package registers is scored, queued, drawn and exported like the shipped ones."""

import json
import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from engine.cases import Post
from engine.folders import Manifest, write_model
from tests.desks import add_cases
from tests.servers import ROOT


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """As pip leaves a package with an entry point."""
    (info := tmp_path / "site" / "lengths-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: lengths\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[factloupe.models]\nlengths = lengths:LENGTHS\n")
    monkeypatch.setenv(
        "PYTHONPATH", os.pathsep.join(map(str, (ROOT, info.parent, ROOT / "tests" / "plugin")))
    )


def factloupe(*arguments):
    command = [sys.executable, "-c", "from cli.main import main; main()", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_a_registered_model_scores_orders_draws_and_exports(installed, workspace, server, page, tmp_path):
    manifest = Manifest(architecture="lengths", settings={"longest": 10})
    write_model(workspace.models / "by-length", manifest, {}, "Counts words.")
    add_cases(workspace, short=Post("All is well"), long=Post("They say that the old bridge fell last night"))
    server.start(env={"FACTLOUPE_SCORING": "1"})

    page.context.add_cookies([{"name": "factloupe_reviewer", "value": "Ada", "url": server.url}])
    page.goto("/models")
    page.get_by_role("button", name="Adopt this model").click()
    expect(page.get_by_text("Open items to be scored again: 2")).to_be_visible()
    factloupe("score-queue")

    page.goto("/review")
    expect(page.get_by_text("the old bridge fell").first).to_be_visible()
    expect(page.get_by_text("90%").first).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="With the model's charts").click()
    assert "by-length@" in download.value.path().read_text("utf-8")

    short, _ = map(json.loads, factloupe("export").splitlines())
    assert (short["suggestion"], short["history"]["analyses"][0]["analysis"]["words"]) == ("non-rumor", 3)
    (posts := tmp_path / "posts.jsonl").write_text('{"text": "One two"}')
    assert json.loads(factloupe("score", posts, "--explain"))["rumor_probability"] == 0.2
