"""Runs one of our modules as a process of its own, which reports to its parent through stdout."""

import os
import subprocess
import sys
from pathlib import Path


def start_module(name: str, *arguments: str) -> subprocess.Popen[bytes]:
    """With -P and this path it imports its parent's code, and not a `desk` in the current folder."""
    paths = [str(Path(__file__).parents[1]), *filter(os.path.isabs, sys.path)]
    return subprocess.Popen(
        [sys.executable, "-P", "-m", name, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
    )


def take_stdout() -> int:
    """The pipe to the parent. What libraries print goes to stderr from now on."""
    pipe = os.dup(1)
    os.dup2(2, 1)
    return pipe
