"""Which device the models run on, and why a GPU is passed over."""

import hashlib
import platform
import re
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import torch
from filelock import FileLock
from platformdirs import user_cache_path
from pydantic import TypeAdapter

from engine.backbones.device_trial import Fault, first_line, try_device
from engine.environment import environment
from engine.errors import ModelError

_RECORD: TypeAdapter[Fault | None] = TypeAdapter(Fault | None)


class Choice(NamedTuple):
    device: str
    name: str
    why_no_gpu: str = ""

    def __str__(self) -> str:
        return f"{self.name}. {self.why_no_gpu}" if self.why_no_gpu else self.name


CPU = Choice("cpu", "CPU")


def choose(tell: Callable[[str], None], *, again: bool = False) -> Choice:
    """`tell` hears a device's name before its trial. With `again`, an earlier trial does not count."""
    if (wanted := _wanted()) == "cpu":
        return CPU
    name = "Apple MPS" if wanted == "mps" else wanted.upper()
    try:
        if not (cause := _why_absent(wanted)):
            if wanted != "mps":
                name = f"CUDA ({torch.cuda.get_device_name(wanted)})"
            cause = _why_too_old(wanted) or _why_unsound(wanted, name, tell, again=again)
    except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
        cause = f"its driver does not start: {first_line(error)}"
    return CPU._replace(why_no_gpu=f"{name} is not used, because {cause}.") if cause else Choice(wanted, name)


def _wanted() -> str:
    given = (environment().device or "auto").strip().lower()
    if given == "auto":
        return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    if not re.fullmatch(r"cpu|mps|cuda(:(0|[1-9][0-9]?))?", given):
        raise ModelError(f"FACTLOUPE_DEVICE is {given!r}. Set it to auto, cpu, mps, cuda or cuda:N.")
    return given


def _why_absent(device: str) -> str:
    if device == "mps":
        return "" if torch.backends.mps.is_available() else "this machine or this PyTorch has none"
    if not torch.backends.cuda.is_built():
        return f"PyTorch {torch.__version__} is built without CUDA"
    if not torch.cuda.is_available():
        return "PyTorch finds no card. Its driver may be missing or too old, or CUDA_VISIBLE_DEVICES hides it"
    count = torch.cuda.device_count()
    return "" if (torch.device(device).index or 0) < count else f"the last card is cuda:{count - 1}"


def _why_too_old(device: str) -> str:
    """Code for a later card never runs on an earlier one. AMD's cards have other names, and pass."""
    if device == "mps":
        return ""
    built = (re.match(r"(?:sm|compute)_(\d+)", each) for each in torch.cuda.get_arch_list())
    oldest = divmod(min((int(found[1]) for found in built if found), default=0), 10)
    if (card := torch.cuda.get_device_capability(device)) >= oldest:
        return ""
    return (
        f"the card is too old for PyTorch {torch.__version__}: it has compute capability "
        f"{card[0]}.{card[1]}, and this build needs {oldest[0]}.{oldest[1]}. A build for an earlier CUDA may "
        "support it: see pytorch.org/get-started/locally"
    )


def _why_unsound(device: str, name: str, tell: Callable[[str], None], *, again: bool) -> str:
    """By the trial that is on record, or else by a new one."""
    setup = (device, name, _driver(device), torch.__version__, environment().precision == "full")
    record = _records() / hashlib.sha256(repr(setup).encode()).hexdigest()[:16]
    lock = FileLock(record.with_suffix(".lock"))
    with suppress(OSError):  # Where nothing can be written, each start makes its own trial.
        lock.acquire()
    try:
        if not again:
            with suppress(OSError, ValueError):
                return _worded(_RECORD.validate_json(record.read_bytes()))
        tell(name)
        fault = try_device(device)
        with suppress(OSError):
            record.unlink(missing_ok=True)
            if not fault or fault.lasting:
                record.write_bytes(_RECORD.dump_json(fault))
        return _worded(fault)
    finally:
        lock.release()


def _worded(fault: Fault | None) -> str:
    if not fault:
        return ""
    retry = "`factloupe doctor --again`" if fault.lasting else "The next start"
    return f"{fault.cause}. {retry} tries it again"


def _records() -> Path:
    return user_cache_path("factloupe") / "devices"


def _driver(device: str) -> str:
    """PyTorch does not tell NVIDIA's version. Apple's and AMD's drivers come with the system."""
    if device != "mps":
        with suppress(OSError, subprocess.SubprocessError):
            query = ["nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader"]
            return subprocess.run(query, capture_output=True, text=True, timeout=20, check=True).stdout
    return platform.platform()
