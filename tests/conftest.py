import os

import pytest
from hypothesis import Phase, settings

from desk.workspace import Workspace
from engine.contract import Context
from tests import stand_ins

os.environ["FACTLOUPE_PRECISION"] = "full"  # So that tolerances mean the same on every processor.
# Shrinking a failure that needs a database for each try takes minutes.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    phases=[Phase.explicit, Phase.generate],
)
settings.load_profile("seeded")


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("FACTLOUPE_WORKSPACE", str(tmp_path / "workspace"))
    return Workspace.find()


@pytest.fixture
def services(monkeypatch):
    with stand_ins.services(monkeypatch) as server:
        yield server


@pytest.fixture(scope="session")
def tiny_recipe(tmp_path_factory):
    from tests import tiny

    return tiny.backbones(tmp_path_factory.mktemp("backbones"))


@pytest.fixture(scope="session")
def tiny_model(tiny_recipe):
    from tests import tiny

    return tiny_recipe.fit(tiny.examples(80), Context())


@pytest.fixture
def tiny_desk(workspace, tiny_model):
    """A workspace whose model for English posts is the tiny one."""
    from desk.scoring.catalogue import SLOTS, change_adopted

    tiny_model.save(workspace.models / "tiny", "A tiny model.")
    change_adopted(workspace, SLOTS["en"], lambda names: [*names, "tiny"])
    return workspace
