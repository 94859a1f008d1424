"""These tests run on SQLite, and again on PostgreSQL when FACTLOUPE_TEST_POSTGRES holds a URL."""

import os
import uuid

import pytest
from sqlalchemy import make_url

from desk.storage import store
from desk.workspace import Workspace

POSTGRES = os.environ.get("FACTLOUPE_TEST_POSTGRES")


@pytest.fixture
def postgres_url():
    """Of a new, empty schema."""
    if not POSTGRES:
        pytest.skip("FACTLOUPE_TEST_POSTGRES is not set")
    import psycopg

    schema = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(POSTGRES, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {schema}")
        yield (
            make_url(POSTGRES)
            .update_query_dict({"options": f"-csearch_path={schema}"})
            .render_as_string(False)
        )
        store.close_all()
        connection.execute(f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture
def sqlite(tmp_path, monkeypatch):
    monkeypatch.setenv("FACTLOUPE_WORKSPACE", str(tmp_path / "workspace"))
    monkeypatch.delenv("FACTLOUPE_DATABASE_URL", raising=False)
    yield Workspace.find()
    store.close_all()


@pytest.fixture(params=["sqlite", "postgres"] if POSTGRES else ["sqlite"])
def workspace(request, sqlite, monkeypatch):
    if request.param == "postgres":
        monkeypatch.setenv("FACTLOUPE_DATABASE_URL", request.getfixturevalue("postgres_url"))
    return sqlite
