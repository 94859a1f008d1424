import pytest
from hypothesis import settings

from desk.workspace import Workspace

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("FACTLOUPE_WORKSPACE", str(tmp_path / "workspace"))
    return Workspace.find()
