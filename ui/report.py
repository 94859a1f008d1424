"""The download of an item's report."""

from collections.abc import Sequence

import streamlit as st

from desk.jobs.processes import in_model_process
from desk.records import Verdict
from desk.workspace import Workspace
from engine.cases import Case
from engine.predictions import Prediction


def report_button(
    workspace: Workspace, case: Case, analysis: Prediction, verdicts: Sequence[Verdict], *, key: str
) -> None:
    def written() -> str:
        from desk.exports.report import report

        return in_model_process(report, workspace, case, analysis, verdicts)

    st.download_button(
        "Report",
        written,
        "factloupe-report.html",
        "text/html",
        key=f"{key}-report",
        help="One file that opens offline, for an editor or a reader.",
        type="tertiary",
        icon=":material/description:",
        on_click="ignore",
    )
