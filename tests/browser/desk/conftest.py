"""These tests need no model, and share one server, whose desk is emptied before each."""

import pytest

from db import search
from db.tables import items, metadata
from desk.storage import store
from desk.workspace import Workspace
from tests.servers import Server


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    server = Server(folder := tmp_path_factory.mktemp("shared"))
    yield server.start(env={"FACTLOUPE_WORKSPACE": str(folder / "workspace")})
    server.kill()


@pytest.fixture
def server(shared_server, workspace):
    return shared_server


@pytest.fixture
def workspace(shared_server, monkeypatch):
    monkeypatch.setenv("FACTLOUPE_WORKSPACE", str(shared_server.folder / "workspace"))
    with store.writing(workspace := Workspace.find()) as connection:
        for table in (items, *reversed(metadata.sorted_tables)):
            connection.execute(table.delete())
        search.reload(connection)
    return workspace
