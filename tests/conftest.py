import os

import pytest
from hypothesis import settings

from desk.workspace import Workspace

os.environ["FACTLOUPE_PRECISION"] = "full"  # So that tolerances mean the same on every processor.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("FACTLOUPE_WORKSPACE", str(tmp_path / "workspace"))
    return Workspace.find()


@pytest.fixture(scope="session")
def tiny_recipe(tmp_path_factory):
    from tests import tiny

    return tiny.backbones(tmp_path_factory.mktemp("backbones"))


@pytest.fixture(scope="session")
def tiny_model(tiny_recipe):
    from engine.graph.graph import open_graph
    from engine.khicl.training.fitting import train
    from tests import tiny

    return train(tiny.examples(80), open_graph(), tiny_recipe)


@pytest.fixture
def tiny_desk(workspace, tiny_model):
    """A workspace whose model for English posts is the tiny one."""
    from desk.scoring.catalogue import record_adoption

    tiny_model.save(workspace.models / "tiny", "A tiny model.")
    record_adoption(workspace, "en", "tiny")
    return workspace
