"""Puts a model in use, or goes back to the one before."""

from desk.scoring.backlog import rescore_open
from desk.scoring.catalogue import Role, folder_named, load, record_adoption, role_of
from desk.workspace import Workspace


def adopt(workspace: Workspace, name: str) -> int:
    """Returns how many open items will be scored again. A model that cannot be loaded is refused."""
    folder = folder_named(workspace, name)
    load(folder)
    record_adoption(workspace, role_of(folder), folder.name)
    return rescore_open(workspace)


def roll_back(workspace: Workspace, role: Role) -> int:
    record_adoption(workspace, role, None)
    return rescore_open(workspace)
