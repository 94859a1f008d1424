import pytest

from engine.graph.graph import open_graph


@pytest.fixture(scope="session")
def graph():
    return open_graph()
