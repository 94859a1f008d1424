"""Puts a chart on the page, with its downloads."""

import json
from collections.abc import Callable, Sequence

import streamlit as st

from explain.figures import PLOTLY_CONFIG, Chart


def show_figure(chart: Chart, *, key: str, name: str, on_click: Callable[[int], None] | None = None) -> None:
    """The camera in its corner saves it as an image. `on_click` is told the row of a clicked bar."""

    def clicked() -> None:
        if on_click and (points := st.session_state[key].selection.points):
            on_click(int(points[0]["y"]))

    st.plotly_chart(
        chart.figure,
        key=key,
        config={**PLOTLY_CONFIG, "toImageButtonOptions": {"filename": name, "scale": 2}},
        on_select=clicked if on_click else "ignore",
        selection_mode="points",
    )
    data_download(chart.rows, key=key, name=name)


def data_download(rows: Sequence[object], *, key: str, name: str) -> None:
    st.download_button(
        "Data",
        lambda: json.dumps(rows, ensure_ascii=False, indent=1),
        f"{name}.json",
        "application/json",
        key=f"{key}-data",
        type="tertiary",
        icon=":material/download:",
        on_click="ignore",
    )
