"""The models that a desk has, and which of them are in use."""

import re
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from assets import ASSETS
from desk.workspace import Workspace
from engine.cases import Case, Task
from engine.errors import FactloupeError, ModelError
from engine.folders import MANIFEST, read_manifest, replace_file
from engine.language import language_of
from engine.registry import architecture_of, architectures, load_model


class Slot(NamedTuple):
    """A place that one model holds at a time: a task, or a task in a language with a model of its own."""

    key: str
    task: Task
    language: str | None
    title: str
    shipped: str


SLOTS = {
    slot.key: slot
    for slot in (
        Slot("en", "post", "en", "non-Chinese posts", "khicl"),
        Slot("zh", "post", "zh", "Chinese posts", "khicl-zh"),
        Slot("pair", "pair", None, "claim-document pairs", "factify"),
    )
}
"""A task's first slot takes the languages that have none."""

PAPER = "khicl-paper"
"""KhiCL as its paper has it, trained. It is there to be compared with, and is in use nowhere."""

_ADOPTED = TypeAdapter(dict[str, list[str]])


def slot_for(case: Case) -> Slot:
    return _slot(case.task, language_of(case.text))


def slot_of(folder: Path) -> Slot:
    return _slot(architecture_of(folder).task, read_manifest(folder).settings.get("language"))


def _slot(task: Task, language: object) -> Slot:
    slots = [slot for slot in SLOTS.values() if slot.task == task]
    return next((slot for slot in slots if slot.language == language), slots[0])


def shipped_folder(slot: Slot) -> Path:
    return ASSETS / "models" / slot.shipped


def model_folders(workspace: Workspace) -> list[Path]:
    """The shipped ones, then the desk's own."""
    own = sorted(manifest.parent for manifest in workspace.models.glob(f"[!.]*/{MANIFEST}"))
    return [*_shipped_folders(), *own]


def _shipped_folders() -> list[Path]:
    return [*map(shipped_folder, SLOTS.values()), ASSETS / "models" / PAPER]


def folder_named(workspace: Workspace, name: str) -> Path:
    """`name` is a model's name, or the path of a model's folder."""
    known = {folder.name: folder for folder in model_folders(workspace)}
    if name in known:
        return known[name]
    if (Path(name) / MANIFEST).is_file():
        return Path(name).resolve()
    if any(name in architecture.published for architecture in architectures().values()):
        instead = f"Use {PAPER}, or train it" if name == "paper" else "Train it"
        raise ModelError(
            f"{name} ships no weights. {instead}: factloupe train FILE --model {name} --name {name}"
        )
    raise ModelError(f"There is no model named {name}. The models are: {', '.join(known)}.")


def folder_behind(workspace: Workspace, version: str, named: str | None = None) -> Path:
    """Of the very model that made a prediction, so that its explanation is not another model's.

    `named` is one more place to look: the folder that the user gave for scoring.
    """
    for folder in [*([folder_named(workspace, named)] if named else []), *model_folders(workspace)]:
        if folder.name == version.rpartition("@")[0] and load_model(folder).version == version:
            return folder
    raise ModelError(f"This analysis was made by {version}, which is no longer installed.")


def new_folder(workspace: Workspace, name: str) -> Path:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", name):
        raise FactloupeError("A model's name has up to 64 letters, digits, hyphens and underscores.")
    if any(name == folder.name for folder in _shipped_folders()) or (workspace.models / name).exists():
        raise FactloupeError(f"A model named {name} exists already. Choose another name.")
    return workspace.models / name


def adopted(workspace: Workspace, slot: Slot) -> list[str]:
    """The models that have been in use, from the shipped one to the present one, none twice in a row."""
    return [name for name, _ in groupby([slot.shipped, *_read_adopted(workspace).get(slot.key, [])])]


def in_use(workspace: Workspace, slot: Slot) -> Path:
    return folder_named(workspace, adopted(workspace, slot)[-1])


def change_adopted(workspace: Workspace, slot: Slot, change: Callable[[list[str]], list[str]]) -> bool:
    """Replaces the list that `adopted` gives. Returns whether another model is now in use."""
    workspace.make(workspace.models)
    with FileLock(workspace.models / ".adopting"):
        before = adopted(workspace, slot)
        if (after := change(before))[-1] == before[-1]:
            return False
        choices = _read_adopted(workspace) | {slot.key: after[1:]}
        replace_file(workspace.models / "adopted.json", _ADOPTED.dump_json(choices))
        return True


def _read_adopted(workspace: Workspace) -> dict[str, list[str]]:
    file = workspace.models / "adopted.json"
    try:
        return _ADOPTED.validate_json(file.read_bytes()) if file.exists() else {}
    except ValidationError as error:
        raise ModelError(f"{file} is damaged. Delete it to return to the shipped models.") from error
