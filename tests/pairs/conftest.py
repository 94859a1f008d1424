import pytest

from assets import ASSETS
from engine.factify.model import load


@pytest.fixture(scope="session")
def model():
    return load(ASSETS / "models" / "factify")
