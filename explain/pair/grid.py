"""FACTIFY's three-by-three grid of sub-labels, with the three rules compared."""

from itertools import product
from typing import get_args

import plotly.graph_objects as go

from engine.cases import SubLabel
from engine.factify.records import LABELS, PairAnalysis
from engine.factify.rules import SUB_LABELS, FactifyLabel, Rule, consolidate
from explain.figures import MARGIN, Chart, label_axis
from explain.pair.wording import PICTURE_NAMES, TEXT_NAMES
from explain.palette import FOCUS, translucent


def labels_by_rule(text: SubLabel, image: SubLabel | None) -> dict[Rule, FactifyLabel]:
    return {rule: consolidate(text, image, rule) for rule in get_args(Rule)}


def grid_chart(analysis: PairAnalysis) -> Chart:
    """Each cell is shaded by the product of its two probabilities. The pair's own cell is outlined."""
    texts = analysis.text.probabilities if analysis.text else {}
    images = analysis.image.probabilities if analysis.image else {"not_entailed": 1.0}
    chances = [[texts.get(text, 0.0) * images.get(image, 0.0) for image in LABELS] for text in LABELS]
    trace = go.Heatmap(
        z=chances,
        zmin=0,
        zmax=1,
        xgap=4,
        ygap=4,
        colorscale=[translucent(FOCUS, 0.06), translucent(FOCUS, 0.6)],
        showscale=False,
        hoverinfo="none",
    )
    plain_axis = {"showgrid": False, "zeroline": False, "tickfont": {"size": 16}}
    columns = [f"I{place}: picture {PICTURE_NAMES[label]}" for place, label in enumerate(LABELS)]
    rows = [f"T{place}: text {TEXT_NAMES[label]}" for place, label in enumerate(LABELS)]
    layout = go.Layout(
        height=420,
        margin=MARGIN,
        xaxis={**label_axis(columns), **plain_axis, "side": "top"},
        yaxis={**label_axis(rows), **plain_axis, "autorange": "reversed"},
    )
    figure = go.Figure(trace, layout)
    # A heat map's own labels take no account of a dark page under translucent cells.
    for (row, text), (column, image) in product(enumerate(LABELS), repeat=2):
        words = _cell(text, image) + (f"<br><i>{chances[row][column]:.0%}</i>" if texts else "")
        figure.add_annotation(x=column, y=row, text=words, showarrow=False, font_size=15)
    if analysis.text:
        y, x = (
            LABELS.index(analysis.text.label),
            LABELS.index(analysis.image.label if analysis.image else "not_entailed"),
        )
        figure.add_shape(
            type="rect", x0=x - 0.49, x1=x + 0.49, y0=y - 0.48, y1=y + 0.48, line={"color": FOCUS, "width": 4}
        )
    return Chart(
        figure,
        [
            {"text": text, "image": image, "probability": chances[row][column]}
            | {str(rule): label for rule, label in labels_by_rule(text, image).items()}
            for row, text in enumerate(LABELS)
            for column, image in enumerate(LABELS)
        ],
    )


def _cell(text: SubLabel, image: SubLabel) -> str:
    if (text, image) in SUB_LABELS.values():
        return f"<b>{consolidate(text, image)}</b>"
    return "<br>".join(f"{rule}: {label}" for rule, label in labels_by_rule(text, image).items())
