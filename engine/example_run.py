"""Scores the examples with the shipped models: `python -m engine.example_run DEVICE`.

It reports to `engine.backbones.device_trial` twice a second, and ends when that has gone.
"""

import json
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

from assets import ASSETS
from engine.backbones.device import is_out_of_memory, use_untried
from engine.backbones.device_trial import Fault, Run, first_line
from engine.backbones.downloads import DOWNLOADS
from engine.cases import Case, Pair, Post
from engine.contract import Context, Explainable
from engine.environment import set_environment
from engine.predictions import PostPrediction
from engine.registry import load_model
from engine.subprocesses import take_stdout

MODELS = ("khicl", "factify")
"""Not the Chinese one, whose backbone most desks never download."""


def examples() -> dict[str, Case]:
    folder = ASSETS / "examples"
    cases: dict[str, Case] = {}
    for row in map(json.loads, (folder / "examples.jsonl").read_bytes().splitlines()):
        pictures = [folder / row[side] for side in ("image", "claim_image", "document_image") if side in row]
        if "claim" in row:
            cases[row["id"]] = Pair(row["claim"], row["document"], *pictures)
        else:
            cases[row["id"]] = Post(row.get("text", ""), next(iter(pictures), None))
    return cases


def scores(cases: dict[str, Case], *, explain: bool) -> dict[str, float]:
    """Every probability. To `explain` a case takes gradients, for which a device may lack an operation."""
    found, context = dict[str, float](), Context()
    for model in (load_model(ASSETS / "models" / name) for name in MODELS):
        own = {id: case for id, case in cases.items() if case.task == model.task}
        predictions = dict(zip(own, model.predict(list(own.values()), context), strict=True))
        for id, prediction in predictions.items():
            for question, output in prediction.outputs.items():
                found |= {f"{id} ({question} {label})": p for label, p in output.probabilities.items()}
            if isinstance(prediction, PostPrediction):
                found[f"{id} (rumor_probability)"] = prediction.rumor_probability
        if explain and isinstance(model, Explainable):
            model.attribute(own[first := next(iter(own))], predictions[first], context)
    return found


def _run(device: str) -> Run:
    try:
        use_untried(device)
        return Run(scores=scores(examples(), explain=device != "cpu"))
    except Exception as error:
        return Run(fault=Fault(cause=first_line(error), lasting=not is_out_of_memory(error)))


def main(device: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for its parent.
    set_environment(feature_cache="")  # Or one device would be judged by what the other computed.
    if device == "cpu":
        set_environment(precision="full")
    with suppress(OSError), os.fdopen(take_stdout(), "w", encoding="utf-8") as pipe:
        work = ThreadPoolExecutor().submit(_run, device)
        while not wait([work], timeout=0.5).done:
            print(Run(downloads=dict(DOWNLOADS)).model_dump_json(), file=pipe, flush=True)
        print(work.result().model_dump_json(), file=pipe, flush=True)
    os._exit(0)  # Without waiting for work that nobody wants any more.


if __name__ == "__main__":
    main(*sys.argv[1:])
