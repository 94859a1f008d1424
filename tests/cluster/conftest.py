import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from huggingface_hub.constants import HF_HOME
from platformdirs import user_cache_path


@pytest.fixture(scope="module")
def ray_cluster():
    """The environment under which a command uses a throwaway cluster of two workers, on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="ray") as home:  # Short, as it holds sockets.
        # Without this file a new cluster asks the cloud providers' metadata services where it is.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        settings = {
            "HOME": home,
            "HF_HOME": HF_HOME,
            "XDG_CACHE_HOME": str(user_cache_path()),
            "RAY_TMPDIR": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Keeps it to loopback, on Linux too.
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": os.urandom(16).hex(),
            "FACTLOUPE_RAY_ADDRESS": f"127.0.0.1:{port}",
        }
        options = f"--head --block --port={port} --num-cpus=2 --num-gpus=0 --include-dashboard=false"
        sizes = f"--memory={8 * 2**30} --object-store-memory={100 * 2**20}"
        with subprocess.Popen(
            [Path(sys.executable).with_name("ray"), "start", *options.split(), *sizes.split()],
            env=os.environ | settings | {"PYTHONUNBUFFERED": "1"},
            stdout=subprocess.PIPE,
            text=True,
        ) as head:
            try:
                assert any("Ray runtime started" in line for line in head.stdout)
                yield head.pid, settings
            finally:
                head.terminate()
