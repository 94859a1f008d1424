import pytest

from assets import ASSETS
from engine.factify.model import FactifyModel


@pytest.fixture(scope="session")
def model():
    return FactifyModel.load(ASSETS / "models" / "factify")
