"""A transformer's attention in all its layers and heads at once, after BertViz's model view."""

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from explain.palette import FOCUS, NEUTRAL, translucent

WIDTH, HEIGHT, GAP, EDGE = 44, 38, 4, 24
MOST_LINES = 60
"""In one head. The weaker ones would not be seen."""
SHADES = 4
_TILE = Markup(
    '<g data-pick="{layer} {head}" role="button" tabindex="0" aria-label="Layer {layer}, head {head}" '
    'transform="translate({x} {y})"><title>Layer {layer}, head {head}</title><rect width="{width}" '
    'height="{height}" fill="{fill}" stroke="{stroke}" stroke-width="{weight}"/>{lines}</g>'
)
_LINES = Markup('<path d="{0}" stroke="{1}" opacity="{2:.2f}" pointer-events="none"/>')
_NUMBER = Markup('<text x="{0}" y="{1}">{2}</text>')
_FRAME = Markup(
    '<svg viewBox="0 0 {width} {height}" fill="currentColor" font-size="11" text-anchor="middle" '
    'style="max-width: {width}px; display: block">{parts}</svg>'
)


def overview_svg(attention: NDArray[np.float32], layer: int, head: int) -> Markup:
    """`attention` is (layers, heads, from, to). `layer` and `head` count from 1, and head 0 is all."""
    layers, heads = attention.shape[:2]
    across, down = WIDTH + GAP, HEIGHT + GAP
    parts = [_NUMBER.format(EDGE + at * across + WIDTH / 2, EDGE - 8, at + 1) for at in range(heads)]
    parts += [_NUMBER.format(EDGE / 2, EDGE + at * down + HEIGHT / 2 + 4, at + 1) for at in range(layers)]
    for row, column in np.ndindex(layers, heads):
        chosen = row + 1 == layer and head in (0, column + 1)
        parts.append(
            _TILE.format(
                layer=row + 1,
                head=column + 1,
                x=EDGE + column * across,
                y=EDGE + row * down,
                width=WIDTH,
                height=HEIGHT,
                fill=translucent(NEUTRAL, 0.08),
                stroke="currentColor" if chosen else "none",
                weight=2,
                lines=_lines(attention[row, column]),
            )
        )
    return _FRAME.format(width=EDGE + heads * across, height=EDGE + layers * down, parts=Markup().join(parts))


def _lines(weights: NDArray[np.float32]) -> Markup:
    """From each token on the left to those that it attends to on the right, darker for more."""
    heights = np.linspace(2, HEIGHT - 2, len(weights)).round(1)
    sources, targets = np.unravel_index(np.argsort(-weights, axis=None)[:MOST_LINES], weights.shape)
    shades = np.ceil(weights[sources, targets] * SHADES)
    paths = {
        shade: "".join(
            f"M2 {heights[source]}L{WIDTH - 2} {heights[target]}"
            for source, target in zip(sources[shades == shade], targets[shades == shade], strict=True)
        )
        for shade in np.unique(shades)
    }
    return Markup().join(_LINES.format(path, FOCUS, (shade / SHADES) ** 1.5) for shade, path in paths.items())
