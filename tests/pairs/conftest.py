import pytest

from assets import ASSETS
from engine.factify.models import load


@pytest.fixture(scope="session")
def model():
    return load(ASSETS / "models" / "factify")
