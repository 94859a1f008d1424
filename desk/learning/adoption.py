"""Puts a model in use, or goes back to the one before. Doing either twice does it once."""

from collections.abc import Callable

from desk.scoring.backlog import rescore_open
from desk.scoring.catalogue import Slot, change_adopted, folder_named, slot_of
from desk.storage.progress import unfinished_count
from desk.workspace import Workspace
from engine.registry import load_model


def adopt(workspace: Workspace, name: str) -> int:
    """Returns how many unfinished items are scored again. A model that cannot be loaded is refused."""
    folder = folder_named(workspace, name)
    load_model(folder)
    return _change(workspace, slot_of(folder), lambda names: [*names, folder.name])


def roll_back(workspace: Workspace, slot: Slot, leaving: str) -> int:
    """Goes back to the model before `leaving`, if that is still in use. Returns what `adopt` does."""
    return _change(workspace, slot, lambda names: names[:-1] if names[1:][-1:] == [leaving] else names)


def _change(workspace: Workspace, slot: Slot, change: Callable[[list[str]], list[str]]) -> int:
    if change_adopted(workspace, slot, change):
        rescore_open(workspace, slot.task)
    return unfinished_count(workspace, slot.task)
