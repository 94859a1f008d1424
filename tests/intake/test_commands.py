import json
import subprocess
import sys

import pytest

from desk.storage.adding import CHUNK_ROWS
from desk.storage.loading import every_item
from tests.intake.files import command, picture, write

# Sends itself a signal when it reads the row in the middle of the second chunk.
INTERRUPTED = f"""
import os, signal, sys
from cli.main import main
from desk.intake import readers
signal.signal(signal.SIGINT, signal.default_int_handler)
understand, name = readers.understand, sys.argv.pop()
def interrupting(cells, *rest):
    if cells.number == {CHUNK_ROWS * 3 // 2}:
        os.kill(os.getpid(), signal.Signals[name])
    return understand(cells, *rest)
readers.understand = interrupting
main()
"""


def test_warnings_and_repeats_end_in_status_0_and_rejections_in_1(workspace, tmp_path):
    path = write(tmp_path, "a.csv", "id,text,image\n1,One,gone.png\n")
    first, second = command("import", path), command("import", path)
    assert (first.exit_code, second.exit_code, first.stdout) == (0, 0, "")
    assert "row 2: warning" in first.stderr
    assert "0 imported, 1 already present" in second.stderr

    clash = command("import", write(tmp_path, "b.csv", "id,text\n1,Changed\n2,Two\n"))
    assert clash.exit_code == 1
    assert "row 2: rejected" in clash.stderr
    assert [json.loads(line)["text"] for line in command("export").stdout.splitlines()] == ["One", "Two"]


def test_a_column_is_chosen_with_a_flag_and_a_wrong_flag_is_wrong_usage(workspace, tmp_path):
    path = write(tmp_path, "a.csv", "message,body\nOne,Two\n")
    assert command("import", path, "--column", "body").exit_code == 2
    assert command("import", path, "--column", "text=body", "--batch", "May").exit_code == 0
    assert [(item.text, item.batch) for item in every_item(workspace)] == [("Two", "May")]


@pytest.mark.parametrize("signal", ["SIGINT", "SIGKILL"])
def test_an_import_that_is_stopped_and_run_again_has_every_row_once(workspace, tmp_path, signal):
    texts = [f"Post {number}" for number in range(2 * CHUNK_ROWS)]
    path = write(tmp_path, "a.jsonl", [{"text": text} for text in texts])
    stopped = subprocess.run([sys.executable, "-c", INTERRUPTED, "import", path, signal], capture_output=True)
    assert stopped.stderr.startswith(b"Stopped.") == (signal == "SIGINT")
    assert f"{CHUNK_ROWS:,} imported, {CHUNK_ROWS:,} already present" in command("import", path).stderr
    assert [item.text for item in every_item(workspace)] == texts


def test_import_and_export_load_no_model(workspace, tmp_path):
    path = write(tmp_path, "a.png", picture())
    script = (
        "import sys; from cli.main import app\n"
        "app(['import', sys.argv[1]], standalone_mode=False); app(['export'], standalone_mode=False)\n"
        "sys.exit('torch' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, path], capture_output=True, check=True)
    assert json.loads(done.stdout)["file"] == "a.png"
