import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import event

from db import connection, tables
from desk.records import History
from desk.review.queue import Filters, list_items
from desk.rows import Row
from desk.storage import store
from desk.storage.adding import add_rows
from desk.storage.backup import back_up, copy_database, restore
from desk.storage.erasure import erase_item
from desk.storage.loading import every_item, find_item
from desk.storage.store import StorageError
from desk.workspace import Workspace
from engine.cases import Pair, Post
from engine.errors import FactloupeError
from tests.desks import add_cases, add_posts, assert_counters_are_right, judge, picture, score
from tests.servers import ROOT


@pytest.mark.filterwarnings("ignore:.*(expression-based|approximate signature)")
def test_the_migrations_build_the_tables_as_declared(workspace):
    assert ScriptDirectory(ROOT / "db/migrations").get_current_head() == connection.REVISION
    with store.reading(workspace) as opened:
        differences = compare_metadata(MigrationContext.configure(opened), tables.metadata)
    assert [
        each
        for each in differences
        if not each[1].name.endswith(("_risk", "_doubt")) and "_words" not in each[1].name
    ] == []


def test_a_backup_restores_everything(workspace, tmp_path, monkeypatch):
    add_cases(workspace, a=Post("A shark", picture(1)))
    score(workspace, 0.7)
    item = judge(workspace, "a")
    (workspace.models / "ours").mkdir(parents=True)
    (workspace.models / "ours/model.json").write_text("{}")
    with store.writing(workspace) as busy:  # A write under way neither blocks it nor gets into it.
        busy.execute(tables.items.update().values(text="half done"))
        back_up(workspace, tmp_path / "backup.zip")

    monkeypatch.delenv("FACTLOUPE_DATABASE_URL", raising=False)
    other = Workspace(tmp_path / "other")
    restore(other, tmp_path / "backup.zip")
    (restored,) = list_items(other, Filters(statuses=["done"], search="shark"))
    assert replace(restored, case=item.case) == item
    assert restored.case.image.read_bytes() == picture(1)
    assert (other.models / "ours/model.json").exists()


def test_backup_and_restore_overwrite_nothing(sqlite, tmp_path):
    add_posts(sqlite, 1)
    back_up(sqlite, archive := tmp_path / "backup.zip")
    for step in (back_up, restore):
        with pytest.raises(FactloupeError, match=r"exists already|not empty"):
            step(sqlite, archive)
    archive.write_bytes(archive.read_bytes()[:-50])
    with pytest.raises(FactloupeError, match="damaged"):
        restore(Workspace(tmp_path / "other"), archive)
    assert not list((tmp_path / "other").iterdir())


def test_a_desk_goes_on_in_postgresql_after_a_copy(sqlite, postgres_url, monkeypatch):
    add_posts(sqlite, 3)
    score(sqlite, 0.7)
    judge(sqlite, "p0")
    before = list(every_item(sqlite))
    copy_database(sqlite, postgres_url)
    with pytest.raises(FactloupeError, match="already"):
        copy_database(sqlite, postgres_url)
    monkeypatch.setenv("FACTLOUPE_DATABASE_URL", postgres_url)
    assert list(every_item(sqlite)) == before
    add_posts(sqlite, 4)
    judge(sqlite, "p3")
    assert_counters_are_right(sqlite)


def test_erasing_leaves_no_trace_but_spares_a_shared_picture(workspace):
    rows = [
        Row(1, "a", Post("zebracrossing", picture(1), more_images=(picture(2),))),
        Row(2, "b", Post("kept", picture(2))),
        Row(3, "a-source", Pair("zebracrossing", "doc"), history=History(parent="a")),
    ]
    add_rows(workspace, rows, "batch")
    judge(workspace, "a", note="zebracrossing")
    assert erase_item(workspace, "a") == 2
    assert [item.id for item in every_item(workspace)] == ["b"]
    assert [file.read_bytes() for file in workspace.images.iterdir()] == [picture(2)]
    assert not any(b"zebracrossing" in file.read_bytes() for file in workspace.root.glob("factloupe.db*"))
    assert_counters_are_right(workspace)


@pytest.mark.parametrize(
    ("pragma", "advice"), [("max_page_count=1", "disk is full"), ("query_only=ON", "read-only")]
)
def test_a_full_or_read_only_database_is_explained_and_loses_nothing(sqlite, pragma, advice):
    add_posts(sqlite, 2)
    judge(sqlite, "p0")
    event.listen(
        store.database(sqlite.database_file).engine,
        "checkout",
        lambda raw, *_: raw.execute(f"PRAGMA {pragma}"),
    )
    with pytest.raises(StorageError, match=advice):
        judge(sqlite, "p1", note="long " * 10_000)
    assert [item.status for item in every_item(sqlite)] == ["done", "open"]
    assert_counters_are_right(sqlite)


def test_a_disk_that_refuses_a_write_gives_a_message_and_no_traceback(sqlite, tmp_path):
    add_posts(sqlite, 1)
    (tmp_path / "rows.csv").write_text("id,text\n" + "".join(f"{n},{'word ' * 400}\n" for n in range(2000)))
    limited = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))"
    limited += "; from cli.main import main; main()"
    run = subprocess.run(
        [sys.executable, "-c", limited, "import", tmp_path / "rows.csv"],
        capture_output=True,
        text=True,
        cwd=ROOT,
    )
    assert run.returncode == 1
    assert "may be full" in run.stderr and "Traceback" not in run.stderr
    assert_counters_are_right(sqlite)


def test_a_locked_database_is_explained_and_can_still_be_read(sqlite, monkeypatch):
    monkeypatch.setattr(connection, "LOCK_SECONDS", 0.05)
    add_posts(sqlite, 1)
    with closing(sqlite3.connect(sqlite.database_file)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StorageError, match="locked"):
            judge(sqlite, "p0")
        assert find_item(sqlite, "p0").status == "open"
    assert judge(sqlite, "p0").status == "done"


def test_a_damaged_or_newer_database_is_explained_and_left_alone(sqlite):
    with store.writing(sqlite) as opened:
        opened.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    store.close_all()
    with pytest.raises(StorageError, match="later version"):
        add_posts(sqlite, 1)
    other = Workspace(sqlite.root / "other")
    other.root.mkdir()
    other.database_file.write_bytes(b"something else" * 100)
    with pytest.raises(StorageError, match="not a database"):
        add_posts(other, 1)
    assert other.database_file.read_bytes() == b"something else" * 100
