"""Whether the device and the models are ready to score."""

from collections.abc import Iterator

import torch

from assets import ASSETS
from desk.scoring.catalogue import SLOTS, in_use
from desk.storage.health import Finding
from desk.workspace import Workspace
from engine.backbones import hub
from engine.backbones.device import choice, half_precision
from engine.environment import environment
from engine.errors import FactloupeError
from engine.folders import MANIFEST, read_manifest, read_weights, version_of
from engine.graph.graph import open_graph
from engine.registry import architecture_of


def device_health(*, again: bool) -> Iterator[Finding]:
    chosen = choice(again=again)
    bits = 16 if half_precision() else 32
    yield Finding(f"{chosen.name}, with PyTorch {torch.__version__}. The backbones compute in {bits} bits.")
    if chosen.why_no_gpu:
        yield Finding(chosen.why_no_gpu, sound=False)
    elif chosen.device != "cpu":
        yield Finding("It agreed with the CPU on the examples.")
    if environment().ray_address:
        yield Finding("Bulk scoring goes to a Ray cluster, whose machines are not checked here.")


def models_health(workspace: Workspace) -> Iterator[Finding]:
    """Downloads nothing, and runs no model."""
    folders = [manifest.parent for manifest in sorted((ASSETS / "models").glob(f"*/{MANIFEST}"))]
    for slot in SLOTS.values():
        try:
            architecture_of(folder := in_use(workspace, slot))
            read_weights(folder)
            yield Finding(f"For {slot.title}: {version_of(folder)}.")
            folders.append(folder)
        except FactloupeError as error:
            yield Finding(f"For {slot.title}: {error}", sound=False)
    backbones = {each.name: each for folder in folders for each in read_manifest(folder).backbones.values()}
    for name, backbone in sorted(backbones.items()):
        yield Finding(f"{name} {'is here' if hub.is_here(backbone) else 'is downloaded at its first use'}.")
    yield Finding(f"Graph: {open_graph(workspace.graphs).version}.")
