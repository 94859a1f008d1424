"""Logistic regression that starts from other weights, and is held near them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

import torch
from torch import Tensor
from torch.nn.functional import one_hot, pad

from engine.cases import SubLabel
from engine.factify.records import LABELS
from engine.logistic import fit_logistic
from engine.predictions import Judgement


@dataclass(frozen=True)
class Head:
    centre: Tensor  # (features,)
    scale: Tensor  # (features,): the smaller, the freer that feature's weight is to move
    weight: Tensor  # (classes, features)
    bias: Tensor  # (classes,)

    @classmethod
    def blank(cls, features: Tensor, freedom: Tensor | float = 1.0, classes: int = len(LABELS)) -> "Head":
        """A head with zero weights, standardised on these rows."""
        scale = features.std(0, correction=0).clamp(min=0.05) / freedom
        return cls(features.mean(0), scale, torch.zeros(classes, len(scale)), torch.zeros(classes))

    def __call__(self, features: Tensor) -> Tensor:
        centre, scale, weight, bias = (part.to(features.device) for part in self.tensors().values())
        return (features - centre) / scale @ weight.T + bias

    def fit(
        self,
        features: Tensor,
        targets: Tensor,
        l2_penalty: float,
        shares: Tensor | None = None,
        offset: Tensor | float = 0.0,
    ) -> "Head":
        """Minimises the summed loss plus `l2_penalty` times the squared distance from the present weights.

        `shares` weighs the rows, and `offset` holds logits that the head's own are added to.
        """
        shares = torch.ones(len(targets)) if shares is None else shares / shares.mean()
        inputs = pad((features - self.centre) / self.scale, (0, 1), value=1.0)  # The last is the bias's.
        steps = fit_logistic(
            inputs.double().numpy(),
            one_hot(targets, len(self.bias)).bool().numpy(),
            shares.double().numpy(),
            c=1 / (2 * l2_penalty),
            offset=(self(features) + offset).numpy(),
            tolerance=1e-9,
        )
        step = torch.from_numpy(steps).float()
        return Head(self.centre, self.scale, self.weight + step[:-1].T, self.bias + step[-1])

    def tensors(self) -> dict[str, Tensor]:
        return {field.name: getattr(self, field.name) for field in fields(self)}


def pack_heads(heads: Mapping[str, Head]) -> dict[str, Tensor]:
    return {
        f"{name}.{part}": tensor for name, head in heads.items() for part, tensor in head.tensors().items()
    }


def unpack_heads(weights: Mapping[str, Tensor], shapes: Mapping[str, tuple[int, int]]) -> dict[str, Head]:
    """Those of the named heads that are present. Each shape is (classes, features).

    Raises KeyError or ValueError if one is malformed.
    """
    heads = {}
    for name, (classes, width) in shapes.items():
        if f"{name}.weight" in weights:
            parts = [weights[f"{name}.{field.name}"].float() for field in fields(Head)]
            if [part.shape for part in parts] != [(width,), (width,), (classes, width), (classes,)]:
                raise ValueError(f"the head {name} does not take {width} features")
            heads[name] = Head(*parts)
    return heads


def targets_of(labels: Sequence[SubLabel]) -> Tensor:
    return torch.tensor([LABELS.index(label) for label in labels])


def balanced(targets: Tensor, balance: float = 1.0) -> Tensor:
    """Shares for rows. With `balance` 1 each class weighs the same, and with 0 each row does."""
    return torch.bincount(targets)[targets].float() ** -balance


def judgement_of(logits: Tensor) -> Judgement:
    probabilities = dict(zip(LABELS, logits.softmax(0).tolist(), strict=True))
    return Judgement(label=LABELS[int(logits.argmax())], probabilities=probabilities)


def log_odds(logits: Tensor, label: SubLabel) -> Tensor:
    """The log-odds of one label against the other two together: the score that explanations divide up."""
    others = [place for place, other in enumerate(LABELS) if other != label]
    return logits[..., LABELS.index(label)] - logits[..., others].logsumexp(-1)
