"""Counts how often a process has died with an item in hand, so that one item cannot stop a job for good."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from db import settings
from desk.storage import store
from desk.workspace import Workspace

MOST_ATTEMPTS = 3
"""The first is in a batch, and the others alone."""


def read_attempts(connection: Connection, work: str) -> Counter[int]:
    """By the items' keys."""
    return Counter(dict(settings.read(connection, f"{work} attempts", [])))


@contextmanager
def attempting(workspace: Workspace, work: str, keys: Collection[int]) -> Iterator[None]:
    """Counts an attempt at each item, and forgets its attempts unless the process dies meanwhile."""
    with store.writing(workspace) as connection:
        counted = read_attempts(connection, work) + Counter(keys)
        settings.write(connection, f"{work} attempts", list(counted.items()))
    try:
        yield
    finally:
        with store.writing(workspace) as connection:
            others = [each for each in read_attempts(connection, work).items() if each[0] not in keys]
            settings.write(connection, f"{work} attempts", others)
