"""What a CPU never shows. With a GPU, the other tests run on it too."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from engine.backbones.cache import clear_cache
from engine.contract import Context
from engine.khicl.blocks.encoders import TextEncoder
from tests import tiny

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")


def test_the_lstm_backpropagates_in_eval_mode_while_others_score():
    encoder = TextEncoder(8, 4).cuda().eval()
    mask = torch.ones(2, 5, dtype=torch.bool, device="cuda")

    def work(turn):
        tokens = torch.ones(2, 5, 8, device="cuda", requires_grad=turn % 2 == 0)
        output = encoder(tokens, mask).sum()
        return torch.autograd.grad(output, tokens)[0].abs().sum() if tokens.requires_grad else output.abs()

    with ThreadPoolExecutor(8) as pool:
        assert all(size > 0 for size in pool.map(work, range(200)))
    assert not encoder.training
    assert torch.backends.cudnn.enabled


def test_half_precision_keeps_the_scores(tiny_model, monkeypatch):
    posts = [tiny.post(seed) for seed in range(20)]
    monkeypatch.delenv("FACTLOUPE_PRECISION")  # The other tests run in fp32.
    clear_cache()
    half = [each.rumor_probability for each in tiny_model.predict(posts, Context())]
    monkeypatch.setenv("FACTLOUPE_PRECISION", "full")
    clear_cache()
    full = [each.rumor_probability for each in tiny_model.predict(posts, Context())]
    assert tiny_model.network.bias.is_cuda
    assert half == pytest.approx(full, abs=0.01)
