"""A real `factloupe serve` on a free loopback port."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import psutil

ROOT = Path(__file__).parent.parent


def wait_until(reached, seconds=120):
    """Returns what `reached` does, once that is true."""
    deadline = time.monotonic() + seconds
    while not (found := reached()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class Server:
    """Unless `models` is set, no backbone can load and nothing is scored in the background."""

    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.folder, self.log, self.process = folder, folder / "server.log", None

    def start(self, *options, models=False, env=None):
        command = [
            sys.executable,
            "-c",
            "from cli.main import main; main()",
            "serve",
            "--port",
            str(self.port),
        ]
        no_models = {
            "HF_HUB_OFFLINE": "1",
            "HF_HUB_CACHE": str(self.folder / "hub"),
            "FACTLOUPE_SCORING": "0",
        }
        environment = {"STREAMLIT_SERVER_HEADLESS": "true"} | ({} if models else no_models) | (env or {})
        self.started_with = options, {"models": models, "env": env}
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*command, *options], env=os.environ | environment, cwd=ROOT, stdout=log, stderr=log
            )
        with httpx.Client(trust_env=False) as client:
            for _ in range(1200):
                assert self.process.poll() is None, self.log.read_text()
                try:
                    client.get(f"{self.url}/_stcore/health").raise_for_status()
                    return self
                except httpx.HTTPError:
                    time.sleep(0.1)
        raise TimeoutError(self.log.read_text())

    def has_torch(self):
        """In the server's own process. macOS does not say."""
        maps = getattr(psutil.Process(self.process.pid), "memory_maps", list)()
        return any("torch_cpu" in each.path for each in maps)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def restart(self):
        """Kills it without warning, and starts it again as it was."""
        self.kill()
        options, named = self.started_with
        return self.start(*options, **named)
