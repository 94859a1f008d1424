"""Fits the direct terms. Each fit is convex and takes seconds."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

from engine.khicl.features import Features
from engine.khicl.model import KhiclModel
from engine.khicl.training.labelled import Labelled
from engine.logistic import fit_logistic

GATE_TEXT_C, GATE_PICTURE_C = 2.0, 3.0
FAKED_C = 1.0
FAKED_PRIOR = -0.75
"""On a new event real photos look more like fakes than those of the training events do."""


@torch.no_grad()
def standardise(model: KhiclModel, posts: Sequence[Features]) -> None:
    """Notes the mean and spread of the training texts and pictures."""
    network = model.network
    texts = [post.vectors.float().mean(0) for post in posts if len(post.vectors)]
    pictures = [post.picture.float() for post in posts if post.picture is not None]
    for vectors, term, spread in [
        (texts, network.text, network.text_spread),
        (pictures, network.picture, network.picture_spread),
    ]:
        if len(vectors) > 1:
            term.centre.copy_(torch.stack(vectors).mean(0))
            spread.copy_(torch.stack(vectors).std(0).clamp(min=1e-3))
    model.strangest.copy_(model.strangeness(model.direct_tensors(posts)[0]).quantile(0.99))


def penalties(model: KhiclModel, text: float, picture: float, bias: float) -> NDArray[np.float64]:
    """A `c` for each column of `direct_inputs`."""
    settings = model.settings
    values = [text * ("text" not in settings.off), picture * ("picture" not in settings.off), bias]
    return np.repeat(values, [settings.text_width, settings.image_width, 1])


@torch.no_grad()
def add_direct(model: KhiclModel, coefficients: NDArray[np.float64]) -> None:
    network = model.network
    widths = [model.settings.text_width, model.settings.image_width, 1]
    text, picture, bias = network.bias.new_tensor(coefficients).split(widths)
    network.text.weight.add_(text / network.text_spread)
    network.picture.weight.add_(picture / network.picture_spread)
    network.bias.add_(bias[0])


def fit_wording(model: KhiclModel, train: Labelled, logits: ArrayLike, c: float) -> None:
    """Fits the wording to what `logits` leave unexplained."""
    wording = model.wording
    wording.learn_vocabulary(train.texts, [example.event for example in train.examples])
    seen: Tensor = wording.idf.nonzero()[:, 0]
    inputs = wording.vectors(train.texts)[:, seen.cpu().numpy()]
    weights = fit_logistic(inputs, train.truth, np.ones(len(train)), c, logits)
    wording.weights.zero_()[seen] = wording.weights.new_tensor(weights)
    wording.offset.zero_()


def calibrate_wording(model: KhiclModel, dev: Labelled, logits: NDArray[np.float64]) -> tuple[float, float]:
    """The factor and offset of the wording term under which held-out probabilities come true."""
    terms = np.array([model.wording.by_character(text).sum() for text in dev.texts])
    familiarity = np.array([model.wording.familiarity(text) for text in dev.texts])
    inputs = np.stack([terms, familiarity], 1)
    more, offset = fit_logistic(inputs, dev.truth, dev.weights(), 0.25, logits + terms)
    return 1 + more, offset


def fit_viral(model: KhiclModel, train: Labelled, direct: NDArray[np.float64]) -> None:
    """Learns to tell viral posts from the rest, and the shift from the `direct` weights to theirs."""
    pictured = train.where(train.pictured)
    viral, own = pictured.viral, pictured.where(pictured.viral)
    if viral.all() or len(set(own.truth)) < 2:
        return
    inputs, weights = model.direct_inputs(pictured.features), pictured.weights()
    weights /= 2 * np.bincount(viral, weights)[viral.astype(int)]
    c = penalties(model, GATE_TEXT_C / len(viral), GATE_PICTURE_C / len(viral), bias=10)
    gate = fit_logistic(inputs, viral, weights * len(viral), c)
    c = penalties(model, 0, FAKED_C / len(own), bias=10)
    faked = fit_logistic(inputs[viral], own.truth, own.weights(balanced=True), c)
    faked[-1] += FAKED_PRIOR
    model.network.viral.gate.copy_(torch.from_numpy(gate))
    model.network.viral.shift.copy_(torch.from_numpy(faked - direct))
