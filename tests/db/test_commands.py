import subprocess
import sys

from typer.testing import CliRunner

from cli.main import app
from desk.review.people import person_with
from desk.storage.loading import every_item
from desk.workspace import Workspace
from tests.desks import add_posts
from tests.servers import ROOT


def run(*words, typed=None):
    return CliRunner().invoke(app, [str(word) for word in words], input=typed)


def test_a_token_is_issued_listed_and_revoked_and_never_stored(sqlite):
    token = run("tokens", "add", "Ada", "--admin").stdout.strip()
    assert person_with(sqlite, token).role == "admin"
    assert not any(token.encode() in file.read_bytes() for file in sqlite.root.iterdir())
    assert run("tokens", "revoke", "Ada").exit_code == 0
    assert person_with(sqlite, token) is None
    assert "revoked" in run("tokens", "list").stdout


def test_erase_asks_first_and_a_backup_brings_the_item_back(sqlite, tmp_path):
    add_posts(sqlite, 2)
    run("backup", tmp_path / "desk.zip")
    run("erase", "p0", typed="n\n")
    run("erase", "p1", "--yes")
    run("restore", tmp_path / "desk.zip", "--workspace", tmp_path / "restored")
    left = [[item.id for item in every_item(each)] for each in (sqlite, Workspace(tmp_path / "restored"))]
    assert left == [["p0"], ["p0", "p1"]]


def test_the_server_and_the_desks_pages_do_not_load_torch():
    code = (
        "import sys, streamlit_app; from ui.pages import desk, history, review; print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "False"
