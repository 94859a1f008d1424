"""Bulk scoring on a Ray cluster, by the function that scores on one machine.

Workers only compute, and the process that asked stores. So a task that Ray repeats stores nothing twice.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from more_itertools import divide

from desk.scoring.catalogue import SLOTS, folder_named, in_use
from desk.scoring.predicting import Unscored, predict
from desk.workspace import Workspace
from engine.cases import Case
from engine.environment import environment
from engine.errors import FactloupeError, ModelError, PictureError
from engine.folders import version_of
from engine.pictures import picture_bytes
from engine.predictions import Prediction
from engine.records import Picture

WORKER_MEMORY = 3 * 2**30
"""Ray starts no more workers on a machine than it has room for."""


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            import ray
        except ModuleNotFoundError as error:
            raise ModelError(
                "FACTLOUPE_RAY_ADDRESS is set, and Ray is not installed: pip install ray"
            ) from error
        if address == "local":  # Ray would start a cluster of its own, open to the network.
            raise ModelError("FACTLOUPE_RAY_ADDRESS must name a running cluster. Start one with `ray start`.")
        with _faults_explained():
            ray.init(address, log_to_driver=False, logging_level="error", ignore_reinit_error=True)
            have = ray.cluster_resources()
        self.gpus = bool(have.get("GPU"))
        self.workers = int(min(have.get("GPU") or have.get("CPU", 0), have.get("memory", 0) / WORKER_MEMORY))
        if not self.workers:  # Its tasks would wait for ever.
            raise ModelError(f"The Ray cluster has no core with {WORKER_MEMORY >> 30} GB of memory for it.")
        # With max_calls=0 a process outlives its task, and keeps its models loaded for the next.
        self._task = ray.remote(num_gpus=int(self.gpus), memory=WORKER_MEMORY, max_calls=0)(_predict_there)

    def predict(
        self, workspace: Workspace, cases: Sequence[Case], model: str | None = None
    ) -> list[Prediction | Unscored]:
        import ray

        named = str(folder_named(workspace, model)) if model else None
        versions = _versions(workspace, named)
        shares = filter(None, map(list, divide(self.workers, map(_with_its_pictures, cases))))
        with _faults_explained():
            done = ray.get([self._task.remote(workspace, share, named, versions) for share in shares])
        return [result for share in done for result in share]


def cluster() -> Cluster | None:
    """The one at FACTLOUPE_RAY_ADDRESS, if that is set."""
    address = environment().ray_address
    return _connect(address) if address else None


_connect = cache(Cluster)


@contextmanager
def _faults_explained() -> Iterator[None]:
    from ray.exceptions import RayError

    try:
        yield
    except (RayError, OSError, ValueError) as error:
        raise ModelError(f"The Ray cluster cannot score: {error}") from error


def _with_its_pictures(case: Case) -> Case:
    """With contents in place of files, which a worker may not see."""
    contents: dict[str, Any] = {field: each and _content(each) for field, each in case.pictures.items()}
    if case.more_images:
        contents["more_images"] = tuple(map(_content, case.more_images))
    return replace(case, **contents)


def _content(picture: Picture) -> Picture:
    """One that cannot be read here is left for the worker to report."""
    with suppress(PictureError):
        return picture_bytes(picture)
    return picture


def _versions(workspace: Workspace, named: str | None) -> list[str]:
    from engine.graph.graph import open_graph

    folders = [*(in_use(workspace, slot) for slot in SLOTS.values()), *([Path(named)] if named else [])]
    return [*map(version_of, folders), open_graph(workspace.graphs).version]


def _predict_there(
    workspace: Workspace, cases: list[Case], named: str | None, versions: list[str]
) -> list[Prediction | Unscored]:
    """A worker that cannot see the workspace must not answer with the shipped models instead."""
    with suppress(FactloupeError):
        if _versions(workspace, named) == versions:
            return predict(workspace, cases, named)
    cause = (
        "A Ray worker has other models or another graph than this desk. Install the same Factloupe "
        f"on every machine, and share {workspace.root} with them at that path."
    )
    return [Unscored(cause, lasting=False)] * len(cases)
