"""Figures of a model's record: whether its probabilities come true, and what it mistakes for what."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from explain.figures import MARGIN, Chart, label_axis
from explain.palette import FOCUS, NEUTRAL, translucent

BINS = 10


def reliability_chart(came_true: Sequence[bool], probabilities: Sequence[float], of: str) -> Chart:
    bin_of = np.minimum((np.array(probabilities) * BINS).astype(int), BINS - 1)
    counts = np.bincount(bin_of)
    said, true = (
        np.bincount(bin_of, values)[counts > 0] / counts[counts > 0] for values in (probabilities, came_true)
    )
    sizes = counts[counts > 0].tolist()
    traces = [
        go.Scatter(x=[0, 1], y=[0, 1], mode="lines", name="perfect", line={"color": NEUTRAL, "dash": "dot"}),
        go.Scatter(
            x=said,
            y=true,
            mode="lines+markers+text",
            name="this model, with counts",
            text=sizes,
            textposition="top center",
            line={"color": FOCUS},
        ),
    ]
    layout = go.Layout(
        height=280,
        margin=MARGIN,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom"},
        xaxis={"title": f"probability of {of}", "range": [0, 1]},
        yaxis={"title": "share that the desk labelled so", "range": [-0.05, 1.12]},
    )
    rows = zip(said.tolist(), true.tolist(), sizes, strict=True)
    return Chart(
        go.Figure(traces, layout),
        [{"probability": p, "share": share, "labels": size} for p, share, size in rows],
    )


def confusion_chart(truth: Sequence[str], said: Sequence[str]) -> Chart:
    counts, labels = Counter(zip(truth, said, strict=True)), sorted({*truth, *said})
    trace = go.Heatmap(
        z=[[counts[row, column] for column in labels] for row in labels],
        zmin=0,
        zmax=max(counts.values()),
        texttemplate="%{z}",
        textfont={"color": NEUTRAL, "size": 22},
        colorscale=[translucent(FOCUS, 0.05), translucent(FOCUS, 0.3)],
        showscale=False,
        hoverinfo="none",
    )
    axis = {**label_axis(labels), "showgrid": False, "zeroline": False}
    layout = go.Layout(
        height=280,
        margin=MARGIN,
        xaxis={**axis, "title": "the model's label"},
        yaxis={**axis, "title": "the desk's label", "autorange": "reversed"},
    )
    return Chart(
        go.Figure(trace, layout),
        [{"desk": a, "model": b, "items": count} for (a, b), count in counts.items()],
    )
