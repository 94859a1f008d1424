"""The downloads of an item's report."""

from functools import partial

import streamlit as st

from desk.jobs.processes import in_model_process
from desk.review.checked import stored_as
from desk.review.rules import NotAllowedError, is_hidden
from desk.storage.loading import find_item
from desk.workspace import Workspace
from engine.cases import Case
from engine.predictions import Prediction
from ui.people import reviewer


def report_buttons(
    workspace: Workspace, case: Case, id: str | None, analysis: Prediction | None, *, key: str
) -> None:
    """`id` is that of the case's item, if it has one."""
    offers: dict[str, tuple[Prediction | None, str]] = {
        "Report": (None, "The finding, as one file that opens offline. It has no private note.")
    }
    if analysis:
        offers["With the model's charts"] = analysis, "The report, with the model's reasons as an appendix."
    for place, (label, (appendix, about)) in enumerate(offers.items()):
        st.download_button(
            label,
            partial(_written, workspace, case, id, appendix, reviewer()),
            "factloupe-report.html",
            "text/html",
            key=f"{key}-report-{place}",
            help=about,
            type="tertiary",
            icon=":material/bar_chart:" if appendix else ":material/description:",
            on_click="ignore",
        )


def _written(
    workspace: Workspace, case: Case, id: str | None, analysis: Prediction | None, name: str | None
) -> str:
    """From what is stored at the click, which may be newer than the page."""
    from desk.exports.report import report

    item = find_item(workspace, id) if id else stored_as(workspace, case)
    if item and is_hidden(item, name):
        raise NotAllowedError("Blind review hides this item's report until your own verdict is in.")
    if analysis:
        return in_model_process(report, workspace, case, analysis, item)
    return report(workspace, case, None, item)
