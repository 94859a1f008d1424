import subprocess
import sys

from tests.servers import ROOT

WRITER = """
import logging, desk.log, desk.workspace
desk.log.MAX_BYTES, desk.log.OLDER_FILES = 5000, 20
desk.log.start_log(desk.workspace.Workspace.find())
for number in range(200):
    logging.getLogger("desk.test").info("line %d", number)
"""


def test_several_processes_rotate_one_private_log_and_lose_no_line(workspace):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER], cwd=ROOT) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    files = list(workspace.log_file.parent.glob("factloupe.log*"))
    assert len(files) > 1
    assert sum(len(file.read_text().splitlines()) for file in files) == 600
    assert sys.platform == "win32" or {file.stat().st_mode & 0o077 for file in files} == {0}
