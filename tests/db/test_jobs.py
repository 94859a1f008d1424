import io

import pytest

from db import jobs
from desk.duplicates import index
from desk.intake.importing import Imported
from desk.intake.uploads import Upload
from desk.jobs import queues, records
from desk.jobs.importing import ImportFile, remarks_of
from desk.jobs.queues import cancel, recent, submit
from desk.jobs.records import Attempt, Work
from desk.jobs.runner import run_next
from desk.jobs.upkeep import MatchItems
from desk.storage import adding, store
from desk.storage.attempts import attempting
from desk.storage.backup import back_up, restore
from desk.storage.erasure import erase_item
from desk.storage.loading import every_item
from desk.workspace import Workspace
from tests.desks import add_posts


class Killed(BaseException):
    """Leaves a job as the death of its process would."""


class Echo(Work):
    queue = "echo"

    fault: str = ""

    def run(self, attempt):
        if self.fault:
            raise {"kill": Killed, "bug": KeyError}[self.fault]("A post's text")


def submit_table(workspace, rows, token=None):
    table = "id,text\n" + "".join(f"p{n},Post p{n}\n" for n in range(rows)) + "empty,\n"
    work = ImportFile(
        by=None, table=0, moved={}, options={}, batch="batch", fetch_urls=False, with_history=False
    )
    submit(workspace, work, token, Upload(workspace, [("a.csv", io.BytesIO(table.encode()))]).copy_to)
    return recent(workspace, ImportFile)[-1].token


def at_row(monkeypatch, number, act):
    progress = Attempt.progress

    def watched(attempt, step, done):
        if attempt.number == 1 and step.startswith(f"Importing: {number} "):
            act()
        progress(attempt, step, done)

    monkeypatch.setattr(Attempt, "progress", watched)
    monkeypatch.setattr(records, "PROGRESS_SECONDS", 0)
    monkeypatch.setattr(adding, "CHUNK_ROWS", 10)


def test_a_killed_import_resumes_with_true_counts(workspace, monkeypatch):
    def kill():
        raise Killed

    add_posts(workspace, 3)
    token = submit_table(workspace, 40)
    at_row(monkeypatch, 25, kill)
    with pytest.raises(Killed):
        run_next(workspace, [ImportFile])
    assert len(list(every_item(workspace))) == 20
    assert run_next(workspace, [ImportFile]) == "done"
    (job,) = recent(workspace, ImportFile)
    assert (job.work.imported, job.attempts) == (Imported(new=37, present=3, rejected=1), 2)
    assert not list(workspace.jobs.glob("*/"))
    assert [remark.kind for remark in remarks_of(workspace, token)] == ["rejected"]
    erase_item(workspace, "p0")
    assert not list(workspace.reports.glob("*"))


@pytest.mark.parametrize("rows", [0, 25])
def test_a_cancelled_import_counts_what_it_kept_and_leaves_no_upload(workspace, monkeypatch, rows):
    token = submit_table(workspace, 40)
    at_row(monkeypatch, rows, lambda: cancel(workspace, token)) if rows else cancel(workspace, token)
    run_next(workspace, [ImportFile])
    (job,) = recent(workspace, ImportFile)
    assert (job.state, job.work.imported.new, len(list(every_item(workspace)))) == ("cancelled", rows, rows)
    assert not list(workspace.jobs.glob("*/"))


def test_one_token_is_one_job(workspace):
    for _ in range(2):
        submit_table(workspace, 2, "token")
        run_next(workspace, [ImportFile])
    assert [job.work.imported.new for job in recent(workspace, ImportFile)] == [2]


def test_a_job_that_keeps_dying_or_fails_holds_up_no_other_and_quotes_no_post(workspace):
    for fault in ("kill", "bug", ""):
        submit(workspace, Echo(fault=fault))
    for _ in range(Echo.attempts):
        with pytest.raises(Killed):
            run_next(workspace, [Echo])
    assert [run_next(workspace, [Echo]) for _ in range(4)] == ["failed", "failed", "done", None]
    assert recent(workspace, Echo)[1].step == "It failed (KeyError). The log has more."


def test_ended_jobs_are_forgotten(workspace, monkeypatch):
    monkeypatch.setattr(queues, "KEPT", 2)
    for _ in range(4):
        submit_table(workspace, 1)
        run_next(workspace, [ImportFile])
    with store.reading(workspace) as connection:
        assert len(jobs.states(connection)) == len(list(workspace.reports.iterdir())) == 2


def test_jobs_go_on_after_a_restore_and_an_import_says_what_it_lacks(workspace, tmp_path, monkeypatch):
    submit(workspace, Echo())
    submit_table(workspace, 2)
    back_up(workspace, tmp_path / "desk.zip")
    monkeypatch.delenv("FACTLOUPE_DATABASE_URL", raising=False)
    restore(restored := Workspace(tmp_path / "restored"), tmp_path / "desk.zip")
    assert (run_next(restored, [Echo]), run_next(restored, [ImportFile])) == ("done", "failed")
    assert "files are gone" in recent(restored, ImportFile)[0].step


def test_matching_starts_by_itself_and_passes_an_item_that_kept_killing_it(workspace, monkeypatch):
    add_posts(workspace, 3)
    read, fingerprints = [], index._fingerprints
    monkeypatch.setattr(index, "_fingerprints", lambda post: read.append(post.text) or fingerprints(post))
    with (
        attempting(workspace, "matching", [1, 2, 3]),
        attempting(workspace, "matching", [2]),
        attempting(workspace, "matching", [2]),
    ):
        assert [run_next(workspace, [MatchItems]) for _ in range(2)] == ["done", None]
    assert read == ["Post p0", "Post p2"]
