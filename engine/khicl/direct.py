"""Fits the direct terms. Each fit is convex and takes seconds."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

from engine.khicl.features import Features
from engine.khicl.labelled import Labelled
from engine.khicl.model import RumorModel
from engine.logistic import fit_logistic


@torch.no_grad()
def standardise(model: RumorModel, posts: Sequence[Features]) -> None:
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
    if texts:
        model.strangest.copy_(model.strangeness(torch.stack(texts).to(network.bias.device)).quantile(0.99))


def direct_inputs(model: RumorModel, posts: Sequence[Features]) -> NDArray[np.float32]:
    """The standardised text and picture of each post, zero where missing, and a one for the bias."""
    network = model.network
    text_centre, picture_centre = network.text.centre.cpu(), network.picture.centre.cpu()
    texts = [post.vectors.float().mean(0) if len(post.vectors) else text_centre for post in posts]
    pictures = [picture_centre if post.picture is None else post.picture.float() for post in posts]
    columns = [
        (torch.stack(texts) - text_centre) / network.text_spread.cpu(),
        (torch.stack(pictures) - picture_centre) / network.picture_spread.cpu(),
        torch.ones(len(posts), 1),
    ]
    return torch.cat(columns, 1).numpy()


def penalties(model: RumorModel, text: float, picture: float, bias: float) -> NDArray[np.float64]:
    """A `c` for each column of `direct_inputs`."""
    settings = model.settings
    values = [text * ("text" not in settings.off), picture * ("picture" not in settings.off), bias]
    return np.repeat(values, [settings.text_width, settings.image_width, 1])


@torch.no_grad()
def add_direct(model: RumorModel, coefficients: NDArray[np.float64]) -> None:
    network = model.network
    widths = [model.settings.text_width, model.settings.image_width, 1]
    text, picture, bias = network.bias.new_tensor(coefficients).split(widths)
    network.text.weight += text / network.text_spread
    network.picture.weight += picture / network.picture_spread
    network.bias += bias[0]


def fit_wording(model: RumorModel, train: Labelled, logits: ArrayLike, c: float) -> None:
    """Fits the wording to what `logits` leave unexplained."""
    wording = model.wording
    wording.learn_vocabulary(train.texts, [example.event for example in train.examples])
    seen: Tensor = wording.rarity.nonzero()[:, 0]
    inputs = wording.vectors(train.texts)[:, seen.cpu().numpy()]
    weights = fit_logistic(inputs, train.truth, train.weights(balanced=False), c, logits)
    wording.weights.zero_()[seen] = wording.weights.new_tensor(weights)
    wording.offset.zero_()


def calibrate_wording(model: RumorModel, dev: Labelled, logits: NDArray[np.float32]) -> tuple[float, float]:
    """The factor and offset of the wording term under which held-out probabilities come true."""
    terms = np.array([model.wording.by_character(text).sum() for text in dev.texts])
    familiarity = np.array([model.wording.familiarity(text) for text in dev.texts])
    inputs = np.stack([terms, familiarity], 1)
    more, offset = fit_logistic(inputs, dev.truth, dev.weights(balanced=False), 0.25, logits + terms)
    return 1 + more, offset
