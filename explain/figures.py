"""Plotly figures that both engines use, each with the table that it draws."""

import html
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from explain.palette import FOCUS, signed, translucent

MARGIN = {"l": 0, "r": 10, "t": 10, "b": 0}
PLOTLY_CONFIG = {"displaylogo": False, "modeBarButtons": [["toImage"]]}


@dataclass(frozen=True)
class Chart:
    figure: go.Figure
    rows: Sequence[dict[str, str | float | None]]


def label_axis(labels: Sequence[str]) -> dict[str, object]:
    """Numbered ticks, as labels may repeat; escaped, as Plotly reads markup in them."""
    ticks = [html.escape(label, quote=False) for label in labels]
    return {"tickvals": list(range(len(ticks))), "ticktext": ticks, "automargin": True, "fixedrange": True}


def bars(
    names: Sequence[str], values: Sequence[float], axis: str, chosen: int | None = None, *, signs: bool = True
) -> Chart:
    """The first bar is on top, and choosing one fades the others. Without `signs` they are plain sizes."""
    trace = go.Bar(
        x=list(values),
        y=list(range(len(names))),
        orientation="h",
        marker_color=[
            translucent(signed(value) if signs else FOCUS, 1 if chosen in (None, row) else 0.3)
            for row, value in enumerate(values)
        ],
        texttemplate="%{x:+.2f}" if signs else "%{x:.2f}",
        textposition="outside",
        cliponaxis=False,
        hoverinfo="none",
    )
    reach = 1.35 * max((abs(value) for value in values), default=1.0)
    layout = go.Layout(
        height=65 + 22 * len(names),
        hovermode="y",  # A click anywhere in its row chooses a bar, however short.
        # Each of these would otherwise be worked out in the browser, at the cost of one more drawing.
        clickmode="event+select",
        dragmode="pan",
        margin=MARGIN | {"l": min(6 * max(map(len, names), default=0), 110), "r": 24, "b": 48},
        xaxis={"title": axis, "range": [-reach * signs, reach], "zeroline": True, "fixedrange": True},
        yaxis={**label_axis(names), "autorange": "reversed"},
    )
    rows = zip(names, values, strict=True)
    return Chart(go.Figure(trace, layout), [{"name": name, "value": value} for name, value in rows])


def heat_map(weights: ArrayLike, rows: Sequence[str], columns: Sequence[str], unit: str = "weight") -> Chart:
    """Sizes, such as the attention from each of `rows` to each of `columns`."""
    grid = np.asarray(weights, float).round(4)
    trace = go.Heatmap(
        z=grid.tolist(),
        zmin=0,
        zmax=grid.max(initial=1e-4),  # Plotly ignores one bound without the other.
        colorscale=[translucent(FOCUS, 0.03), FOCUS],
        colorbar={"title": unit},
        hovertemplate="%{y} → %{x}: %{z:.3f}<extra></extra>",
    )
    layout = go.Layout(
        height=min(160 + 20 * len(rows), 760),
        margin=MARGIN | {"l": 60},  # Room for the first label, which slants.
        xaxis={**label_axis(columns), "side": "top", "showgrid": False, "zeroline": False},
        yaxis={**label_axis(rows), "showgrid": False, "zeroline": False, "autorange": "reversed"},
    )
    cells = np.ndenumerate(grid)
    return Chart(
        go.Figure(trace, layout),
        [{"from": rows[row], "to": columns[column], unit: float(value)} for (row, column), value in cells],
    )
