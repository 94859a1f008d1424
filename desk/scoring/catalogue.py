"""The models that a desk has, and which of them are in use."""

import re
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, TypeAlias

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from assets import ASSETS
from desk.workspace import Workspace
from engine.cases import Case, Pair
from engine.errors import FactloupeError, ModelError
from engine.folders import MANIFEST, read_manifest, replace_file
from engine.language import language_of

Role: TypeAlias = Literal["en", "zh", "pair"]
"""What a model judges: posts in one language, or pairs."""

ROLES: dict[Role, str] = {"en": "English posts", "zh": "Chinese posts", "pair": "claim-document pairs"}
SHIPPED: dict[Role, str] = {"en": "khicl", "zh": "khicl-zh", "pair": "factify"}

_ADOPTED = TypeAdapter(dict[Role, list[str]])
_loading = threading.Lock()


def role_for(case: Case) -> Role:
    return "pair" if isinstance(case, Pair) else language_of(case.text)


def role_of(folder: Path) -> Role:
    manifest = read_manifest(folder)
    if manifest.architecture != "khicl":
        return "pair"
    return "zh" if manifest.settings.get("language") == "zh" else "en"


def model_folders(workspace: Workspace) -> list[Path]:
    """The shipped ones, then the desk's own."""
    own = sorted(manifest.parent for manifest in workspace.models.glob(f"*/{MANIFEST}"))
    return [*(ASSETS / "models" / name for name in SHIPPED.values()), *own]


def folder_named(workspace: Workspace, name: str) -> Path:
    """`name` is a model's name, or the path of a model's folder."""
    known = {folder.name: folder for folder in model_folders(workspace)}
    if name in known:
        return known[name]
    if (Path(name) / MANIFEST).is_file():
        return Path(name).resolve()
    if name == "uofa":
        raise ModelError("uofa ships no weights. Train it: factloupe train FILE --model uofa --name uofa")
    raise ModelError(f"There is no model named {name}. The models are: {', '.join(known)}.")


def new_folder(workspace: Workspace, name: str) -> Path:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", name):
        raise FactloupeError("A model's name has up to 64 letters, digits, hyphens and underscores.")
    if name in SHIPPED.values() or (workspace.models / name).exists():
        raise FactloupeError(f"A model named {name} exists already. Choose another name.")
    return workspace.models / name


def adopted(workspace: Workspace, role: Role) -> list[str]:
    """The models that have been in use, from the shipped one to the present one."""
    return [SHIPPED[role], *_read_adopted(workspace).get(role, [])]


def in_use(workspace: Workspace, role: Role) -> Path:
    return folder_named(workspace, adopted(workspace, role)[-1])


def record_adoption(workspace: Workspace, role: Role, name: str | None) -> None:
    """With no name, the latest adoption is taken back."""
    workspace.models.mkdir(parents=True, exist_ok=True)
    with FileLock(workspace.models / ".adopting"):
        choices = _read_adopted(workspace)
        earlier = choices.get(role, [])
        choices[role] = [*earlier, name] if name else earlier[:-1]
        replace_file(workspace.models / "adopted.json", _ADOPTED.dump_json(choices))


def _read_adopted(workspace: Workspace) -> dict[Role, list[str]]:
    file = workspace.models / "adopted.json"
    try:
        return _ADOPTED.validate_json(file.read_bytes()) if file.exists() else {}
    except ValidationError as error:
        raise ModelError(f"{file} is damaged. Delete it to return to the shipped models.") from error


def load(folder: Path) -> Any:
    """A `KhiclModel` or a `FactifyModel`, loaded once and shared."""
    if not (folder / MANIFEST).is_file():
        raise ModelError(f"The model {folder.name} is missing from {folder.parent}.")
    with _loading:
        return _load(folder, (folder / MANIFEST).stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _load(folder: Path, modified: int) -> Any:
    if role_of(folder) == "pair":
        from engine.factify import model

        return model.load(folder)
    from engine.khicl.model import KhiclModel

    return KhiclModel.load(folder)


def model_behind(workspace: Workspace, version: str, named: str | None = None) -> Any:
    """The very model that made an analysis, so that its explanation is not another model's.

    `named` is one more place to look: the folder that the user gave for scoring.
    """
    for folder in [*([folder_named(workspace, named)] if named else []), *model_folders(workspace)]:
        if folder.name == version.rpartition("@")[0] and (model := load(folder)).version == version:
            return model
    raise ModelError(f"This analysis was made by {version}, which is no longer installed.")
