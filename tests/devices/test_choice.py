"""With stand-ins for what PyTorch says of a card, and for the examples' run on it."""

import json
import math
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import torch

from engine import example_run
from engine.backbones import device, device_choice, device_trial
from engine.backbones.device_choice import CPU, choose
from engine.backbones.downloads import DOWNLOADS
from engine.errors import ModelError
from tests.intake.files import command


@pytest.fixture
def card(monkeypatch, tmp_path):
    card = SimpleNamespace(name="RTX", capability=(8, 6), driver="580", trials=[])
    card.runs = lambda **by_device: monkeypatch.setenv("STAND_IN_RUNS", json.dumps(by_device))
    card.runs()
    for name, answer in {
        "is_available": lambda: True,
        "device_count": lambda: 2,
        "get_device_name": lambda device: card.name,
        "get_device_capability": lambda device: card.capability,
        "get_arch_list": lambda: ["sm_75", "sm_86", "sm_90a", "sm_120", "compute_120"],
    }.items():
        monkeypatch.setattr(torch.cuda, name, answer)
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: True)
    monkeypatch.setattr(device_choice, "_driver", lambda device: card.driver)
    monkeypatch.setattr(device_choice, "_records", lambda: tmp_path / "cache" / "devices")
    monkeypatch.setattr(device_trial, "RUNNER", "tests.devices.runner")
    monkeypatch.setattr(device, "_chosen", None)
    monkeypatch.setattr(device, "status", "")
    monkeypatch.delenv("FACTLOUPE_DEVICE", raising=False)
    return card


def test_a_card_that_agrees_is_tried_once_for_each_card_driver_and_pytorch(card, monkeypatch):
    card.runs(cuda=0.51)
    changes = [
        (card, "name", "RTX"),
        (card, "name", "A100"),
        (card, "driver", "590"),
        (torch, "__version__", "9"),
    ]
    for trials, change in enumerate(changes, 1):
        monkeypatch.setattr(*change)
        assert choose(card.trials.append) == choose(card.trials.append) == ("cuda", f"CUDA ({card.name})", "")
        assert len(card.trials) == trials
    assert not DOWNLOADS


@pytest.mark.parametrize(
    ("runs", "why", "remembered"),
    [
        ({"cuda": 0.6}, "disagrees with the CPU on the example cat: 0.60 against 0.50", True),
        ({"cuda": math.nan}, "nan against 0.50", True),
        ({"cuda": "crash"}, "status 139", True),
        ({"cuda": ["no kernel image", True]}, "no kernel image", True),
        ({"cuda": ["out of memory", False]}, "out of memory", False),
        ({"cpu": ["no connection", True]}, "do not run on the CPU: no connection", False),
    ],
)
def test_a_card_that_fails_or_disagrees_gives_way_to_the_cpu(card, runs, why, remembered):
    card.runs(**runs)
    assert (first := choose(card.trials.append)).device == "cpu"
    assert why in first.why_no_gpu
    card.runs()
    assert (choose(card.trials.append) == first) == remembered
    assert choose(card.trials.append, again=True).device == choose(card.trials.append).device == "cuda"


def test_a_card_that_hangs_is_given_up(card, monkeypatch):
    card.runs(cuda="hang")
    monkeypatch.setattr(device_trial, "DEVICE_SECONDS", 0.2)
    assert "no result came" in choose(card.trials.append).why_no_gpu


def test_a_cache_that_cannot_be_written_stops_nothing(card, tmp_path):
    (tmp_path / "cache").touch()
    assert choose(card.trials.append).device == "cuda"


@pytest.mark.parametrize("capability", [(6, 1), (7, 0)])
def test_an_old_card_is_named_as_the_cause_without_a_trial(card, capsys, capability):
    card.name, card.capability = "Old card", capability
    assert device.device().type == device.device().type == "cpu"
    said = capsys.readouterr().err
    assert said.count("CUDA (Old card) is not used, because the card is too old") == 1
    assert ("needs 7.5" in device.status, "Trying" in said) == (True, False)


def test_a_driver_that_does_not_start_is_named(card, monkeypatch):
    monkeypatch.setattr(torch.cuda, "get_device_name", Mock(side_effect=RuntimeError("Error 804.\nAdvice")))
    assert choose(card.trials.append).why_no_gpu.endswith("its driver does not start: Error 804.")


@pytest.mark.parametrize(
    ("wanted", "chosen", "why"),
    [
        ("CPU", "cpu", ""),
        ("cuda:1", "cuda:1", ""),
        ("cuda:2", "cpu", "last card is cuda:1"),
        ("mps", "mps", ""),
    ],
)
def test_the_variable_chooses_the_device(card, monkeypatch, wanted, chosen, why):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setenv("FACTLOUPE_DEVICE", wanted)
    found = choose(card.trials.append)
    assert (found.device, why in found.why_no_gpu, len(card.trials)) == (chosen, True, chosen != "cpu")


def test_an_unknown_device_is_refused(monkeypatch):
    monkeypatch.setenv("FACTLOUPE_DEVICE", "gpu")
    with pytest.raises(ModelError, match="auto, cpu, mps, cuda"):
        choose(pytest.fail)


def test_a_machine_without_a_gpu_tries_nothing_and_writes_nothing(card, monkeypatch, tmp_path):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    assert (choose(pytest.fail), list(tmp_path.iterdir())) == (CPU, [])


def test_the_doctor_says_why_a_card_is_not_used(card, workspace):
    card.runs(cuda="crash")
    result = command("doctor")
    assert (result.exit_code, "problem: CUDA (RTX) is not used" in result.stdout) == (1, True)


def test_the_examples_give_a_score_for_every_question():
    some = {id: case for id, case in example_run.examples().items() if id in ("cat", "doctored")}
    scores = example_run.scores(some, explain=False)
    assert {"cat (rumor_probability)", "cat (label rumor)", "doctored (image_label refuted)"} <= scores.keys()
    assert all(0 <= score <= 1 for score in scores.values())


def test_the_real_run_reports_a_device_that_pytorch_refuses():
    fault = device_trial.run_on("nonesuch").fault
    assert (fault.lasting, "nonesuch" in fault.cause) == (True, True)
