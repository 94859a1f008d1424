"""Eq. 14 and 15 worked out, a row for each entity pair."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from engine.khicl.records import PairSet
from explain.palette import FOCUS, signed, translucent

_TABLE = Markup(
    '<table style="width: 100%; border-collapse: collapse; font-size: 0.85rem; text-align: right"><caption '
    'style="caption-side: top; text-align: left; color: inherit; font-weight: 600">{caption}</caption><tr '
    'style="opacity: 0.7"><th style="text-align: left; width: 30%">Pair</th><th>Distance</th><th>Raw '
    'score</th><th style="width: '
    '24%">Softmax</th><th>Share</th><th>Value</th><th>Term</th></tr>{rows}</table>'
)
_ROW = Markup(
    '<tr style="border-top: 1px solid {line}"><td style="text-align: left; overflow-wrap: '
    'anywhere">{row.name}</td>'
    "<td>{row.distance:.2f}</td><td>{row.score:+.2f}</td>"
    '<td style="padding: 3px 0 3px 14px"><div style="position: relative; padding-right: 3px; background: '
    'linear-gradient(to right, {fill} {row.weight:.1%}, {track} 0)"><span style="position: absolute; left: '
    '{uniform:.1%}; top: -3px; bottom: -3px; border-left: 2px dashed"></span>'
    "{row.weight:.2f}</div></td><td>{row.share:.2f}</td><td>{row.value:+.2f}</td>"
    '<td style="color: {colour}; font-weight: 600">{row.term:+.3f}</td></tr>'
)


@dataclass(frozen=True)
class WorkedPair:
    name: str
    distance: float
    score: float
    weight: float
    """The size of lambda. A group's sum to 1."""
    leverage: float
    """What the weight is multiplied by: one over the distance in Eq. 14, and the distance in Eq. 15."""
    share: float
    value: float

    @property
    def term(self) -> float:
        return self.share * self.value


@dataclass(frozen=True)
class Group:
    """The pairs that share one softmax."""

    pair_set: PairSet
    nearest: bool
    pairs: tuple[WorkedPair, ...]

    @property
    def title(self) -> str:
        return "Nearest pairs" if self.nearest else "Farthest pairs"

    @property
    def total(self) -> float:
        return sum(pair.term for pair in self.pairs)

    def with_weight(self, at: int, weight: float) -> "Group":
        """The others share the rest as they did. A pair that is alone keeps all."""
        rest = [0.0 if place == at else pair.weight + 1e-9 for place, pair in enumerate(self.pairs)]
        if not any(rest):
            return self
        weights = [
            weight if place == at else (1 - weight) * each / sum(rest) for place, each in enumerate(rest)
        ]
        whole = sum(each * pair.leverage for each, pair in zip(weights, self.pairs, strict=True))
        pairs = (
            replace(pair, weight=each, share=each * pair.leverage / whole)
            for each, pair in zip(weights, self.pairs, strict=True)
        )
        return replace(self, pairs=tuple(pairs))


def table_html(group: Group) -> Markup:
    """The dashed line in each bar is the uniform level."""
    looks = {
        "line": translucent(FOCUS, 0.2),
        "fill": translucent(FOCUS, 0.6),
        "track": translucent(FOCUS, 0.08),
    }
    rows = (
        _ROW.format(row=pair, uniform=1 / len(group.pairs), colour=signed(pair.term), **looks)
        for pair in group.pairs
    )
    sign = "λ is the softmax (Eq. 14)" if group.nearest else "λ is minus the softmax (Eq. 15)"
    return _TABLE.format(caption=f"{group.title}: {sign}", rows=Markup().join(rows))


def table_rows(groups: Sequence[Group]) -> list[dict[str, object]]:
    """The same, to download."""
    return [
        {"set": group.pair_set, "nearest": group.nearest, **vars(pair), "term": pair.term}
        for group in groups
        for pair in group.pairs
    ]
