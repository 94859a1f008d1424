"""What is erased is gone, what is interrupted leaves nothing, and what is stored is private and whole."""

import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

from db import connection
from desk.learning.examples import from_verdicts, readable
from desk.rows import Row
from desk.scoring.backlog import score_some
from desk.scoring.catalogue import SLOTS
from desk.scoring.predicting import Unscored
from desk.storage.adding import add_rows
from desk.storage.backup import back_up
from desk.storage.erasure import erase_item
from desk.storage.loading import every_item, find_item
from desk.workspace import Workspace
from engine.cases import Post
from engine.scratch import Scratch
from tests.desks import add_cases, judge, picture, score
from tests.intake.files import command, write, zipped
from tests.servers import ROOT

# Runs a command that is stopped just after a function first returns.
STOPPED = """
import errno, os, pkgutil, signal, sys
from cli.main import main
how, name = sys.argv.pop(), sys.argv.pop()
owner, _, name = name.rpartition(".")
function = getattr(owner := pkgutil.resolve_name(owner), name)
for number in (signal.SIGHUP, signal.SIGTERM):
    signal.signal(number, signal.SIG_DFL)
signal.signal(signal.SIGINT, signal.default_int_handler)
def stopping(*arguments, **named):
    function(*arguments, **named)
    setattr(owner, name, function)
    if how == "full":
        raise OSError(errno.ENOSPC, "No space left on device")
    os.kill(os.getpid(), signal.Signals[how])
setattr(owner, name, stopping)
main()
"""


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """The system's folder for temporary files."""
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    return folder


def stop(how, after, *words):
    done = subprocess.run(
        [sys.executable, "-c", STOPPED, *words, after, how], capture_output=True, text=True, cwd=ROOT
    )
    assert done.returncode and "Traceback" not in done.stderr
    assert ("disk is full" in done.stderr) == (how == "full")


def files(*folders):
    return [
        path.name
        for folder in folders
        for path in folder.rglob("*")
        if (path.is_file() and "factloupe.db" not in path.name) or "scratch-" in path.name
    ]


@pytest.mark.parametrize("how", ["SIGINT", "SIGHUP", "SIGKILL", "full"])
def test_a_stopped_import_leaves_no_picture_and_no_upload(sqlite, temporary, tmp_path, how):
    path = write(tmp_path, "a.zip", zipped({"a.csv": "text,image\nA,a.png\n", "a.png": picture(1)}))
    stop(how, "db.items.add", "import", path)
    assert bool(files(sqlite.root, temporary)) == (how == "SIGKILL")
    command("export")
    assert files(sqlite.root, temporary) == []


@pytest.mark.parametrize("how", ["SIGTERM", "SIGKILL", "full"])
def test_a_stopped_backup_leaves_no_copy(sqlite, tmp_path, how):
    add_cases(sqlite, a=Post("A"))
    (folder := tmp_path / "backups").mkdir()
    stop(how, "zipfile.ZipFile.write", "backup", folder / "a.zip")
    command("export")
    assert (list(folder.iterdir()), files(sqlite.root)) == ([], [])


@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
@pytest.mark.parametrize("after", ["zipfile.ZipFile.extractall", "pathlib.Path.rename"])
def test_a_stopped_restore_is_undone_or_finished(sqlite, tmp_path, how, after):
    add_cases(sqlite, a=Post("A", picture(1)))
    back_up(sqlite, tmp_path / "a.zip")
    other = Workspace(tmp_path / "other")
    stop(how, after, "restore", tmp_path / "a.zip", "--workspace", other.root)
    command("export", "--workspace", other.root)
    finished = after.endswith("rename")
    assert [item.picture.read_bytes() for item in every_item(other)] == [picture(1)] * finished
    assert len(files(other.root)) == finished


def test_a_killed_erasure_is_finished_by_the_next(sqlite):
    add_cases(sqlite, a=Post("zebracrossing", picture(1)))
    stop("SIGKILL", "db.items.unused_pictures", "erase", "a", "--yes")
    assert (command("erase", "a", "--yes").exit_code, files(sqlite.root)) == (0, [])


def test_a_start_spares_what_is_in_use_and_takes_an_upload_that_has_no_job(sqlite, temporary):
    add_cases(sqlite, a=Post("A"))
    write(sqlite.jobs, "token/a.csv", "text")
    with Scratch() as upload:
        command("export")
        assert upload.exists()
    assert files(sqlite.root, temporary) == []


def test_erase_fails_while_a_reader_keeps_the_text_and_succeeds_after(sqlite, monkeypatch):
    monkeypatch.setattr(connection, "READER_SECONDS", 0.05)
    add_cases(sqlite, a=Post("zebracrossing"))
    with closing(sqlite3.connect(sqlite.database_file)) as other:
        other.execute("BEGIN")
        other.execute("SELECT * FROM items").fetchall()
        failed = command("erase", "a", "--yes")
        assert ("not yet overwritten" in str(failed.exception), "rased" in failed.stderr) == (True, False)
        other.rollback()
        assert command("erase", "a", "--yes").exit_code == 0
        assert not any(b"zebracrossing" in file.read_bytes() for file in sqlite.root.glob("factloupe.db*"))
    assert "no item" in str(command("erase", "a", "--yes").exception)


def test_erasing_spares_the_picture_of_an_item_that_is_being_imported(workspace):
    add_cases(workspace, old=Post("Old", picture(1)))

    def rows():
        yield Row(1, "new", Post("New", find_item(workspace, "old").picture))
        erase_item(workspace, "old")

    add_rows(workspace, rows(), "batch")
    assert [item.picture.read_bytes() for item in every_item(workspace)] == [picture(1)]


@pytest.mark.parametrize("others", [[], ["notes.txt"]])
def test_a_workspace_in_a_folder_that_all_can_read_is_private(sqlite, others):
    sqlite.root.mkdir()
    sqlite.root.chmod(0o755)
    theirs = [write(sqlite.root, name, "") for name in others]
    add_cases(sqlite, a=Post("A", picture(1)))
    assert [path for path in (sqlite.root, *sqlite.root.rglob("*")) if path.stat().st_mode & 0o077] == [
        *[sqlite.root] * len(theirs),
        *(path for path in theirs if path.stat().st_mode & 0o077),
    ]


@pytest.mark.parametrize(
    "harm", [lambda path: path.unlink(), lambda path: path.write_bytes(path.read_bytes()[:99])]
)
def test_a_lost_picture_is_named_by_backup_and_training_and_mended_by_an_import(workspace, tmp_path, harm):
    cases = {"a": Post("A", picture(1)), "b": Post("B", picture(1)), "c": Post("C", picture(2))}
    add_cases(workspace, **cases)
    harm(find_item(workspace, "a").picture)
    score_some(workspace, "post", 3, lambda _, cases: [Unscored("It is damaged.", lasting=True)] * 3)
    said = command("backup", tmp_path / "a.zip").stderr
    assert [f"item {id} " in said for id in cases] == [True, True, False]
    assert zipfile.ZipFile(tmp_path / "a.zip").testzip() is None
    judge(workspace, "b"), judge(workspace, "c")
    warnings = []
    assert [each.id for each in readable(from_verdicts(workspace, SLOTS["en"]), warnings.append)] == ["c"]
    assert "item b " in warnings[0]

    assert "mended" in add_cases(workspace, a=cases["a"]).warnings[0][1]
    assert (find_item(workspace, "b").picture.read_bytes(), score(workspace, 0.7, 0.7, 0.7)) == (
        picture(1),
        2,
    )


@pytest.mark.parametrize(
    "words", ["erase a", "tokens revoke Ada", "tokens list", "library remove a", "backup a.zip"]
)
def test_a_mistyped_workspace_is_named_and_not_created(sqlite, words):
    assert f"no workspace at {sqlite.root}" in str(command(*words.split()).exception)
    assert not sqlite.root.exists()


def test_a_backup_into_a_missing_folder_names_that(sqlite, tmp_path):
    add_cases(sqlite, a=Post("A"))
    assert f"no folder {tmp_path / 'gone'}" in str(command("backup", tmp_path / "gone/a.zip").exception)
