"""A Label Studio and a Factloupe of this run's own, on loopback."""

import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

FACTLOUPE = Path(sys.executable).with_name("factloupe")

_SILENT = {
    "LABEL_STUDIO_COLLECT_ANALYTICS": "false",
    "LABEL_STUDIO_LATEST_VERSION_CHECK": "false",
    "LABEL_STUDIO_SENTRY_DSN": "",
    "LABEL_STUDIO_FRONTEND_SENTRY_DSN": "",
    "LABEL_STUDIO_FEATURE_FLAGS_OFFLINE": "true",
}


def factloupe(workspace: Path, *arguments: object) -> None:
    subprocess.run([FACTLOUPE, *map(str, arguments), "--workspace", workspace], check=True)


@contextmanager
def label_studio(program: Path, folder: Path) -> Iterator[httpx.Client]:
    token = secrets.token_hex(20)
    command = [program, "start", "--no-browser", "--internal-host", "127.0.0.1", "--enable-legacy-api-token"]
    command += ["--username", "reviewer@example.com", "--password", token, "--user-token", token]
    data = str(folder / "label-studio")
    places = {"LABEL_STUDIO_BASE_DATA_DIR": data, "XDG_CONFIG_HOME": data, "XDG_DATA_HOME": data}
    with _served(command, _SILENT | places, folder / "label-studio.log", "/health") as client:
        client.headers["Authorization"] = f"Token {token}"
        yield client


@contextmanager
def factloupe_server(workspace: Path) -> Iterator[httpx.Client]:
    command = [FACTLOUPE, "serve", "--no-scoring", "--workspace", workspace]
    headless = {"STREAMLIT_SERVER_HEADLESS": "true"}
    with _served(command, headless, workspace.with_suffix(".log"), "/_stcore/health") as client:
        yield client


@contextmanager
def _served(command: list, environment: dict[str, str], log: Path, health: str) -> Iterator[httpx.Client]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with (
        log.open("w") as output,
        subprocess.Popen(
            [*command, "--port", str(port)], env=os.environ | environment, stdout=output, stderr=output
        ) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=900, trust_env=False) as client,
    ):
        try:
            while not _answers(client, health):
                if process.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.5)
            client.event_hooks["response"] = [_insist]
            yield client
        finally:
            process.kill()


def _answers(client: httpx.Client, path: str) -> bool:
    with suppress(httpx.TransportError):
        return client.get(path).status_code < 400
    return False


def _insist(response: httpx.Response) -> None:
    if response.is_error:
        sys.exit(f"{response.url}: {response.status_code} {response.read()[:1000]!r}")
