"""History: every verdict, newest first, and the exports."""

import streamlit as st

from desk.records import Item, Verdict
from desk.review.rules import Permission
from desk.review.verdicts import recent_verdicts, visible_verdicts
from desk.storage.progress import batches, verdict_counts
from desk.workspace import Workspace
from ui.downloads import export_panel
from ui.items import circumstances, excerpt, local_time
from ui.people import allowed, reviewer
from ui.timeline import show_timeline
from ui.verdict import in_words

PAGE = 100


def page() -> None:
    workspace = Workspace.find()
    if not batches(workspace):
        st.info(
            "No verdict has been logged yet. Give one on the Check page, or import items and review them."
        )
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        who = st.selectbox("Reviewer", verdict_counts(workspace), None, placeholder="Everybody", width=240)
        number = st.number_input("Page", 1, 10**6, width=140)
        if allowed(Permission.EXPORT):
            with st.popover("Export", width=140, icon=":material/download:"):
                export_panel(workspace)
    found = recent_verdicts(workspace, PAGE, (number - 1) * PAGE, who)
    shown = visible_verdicts(found, reviewer())
    if len(shown) < len(found):
        st.caption(f"{len(found) - len(shown)} more are hidden from you by blind review.")
    if not shown:
        st.info("There are no verdicts here. They appear as items are judged on the Check and Review pages.")
        return
    # Keyed by its rows, so that a selection never slides onto another item when verdicts come or go.
    table = st.dataframe(
        [_line(*each) for each in shown],
        height=min(38 + 33 * len(shown), 420),
        column_config={"Note": st.column_config.TextColumn(width="medium")},
        on_select="rerun",
        selection_mode="single-row",
        key=f"history-{hash(tuple(verdict.token for _, verdict in shown))}",
    )
    if rows := table.selection.rows:
        show_timeline(workspace, shown[rows[0]][0])
    else:
        st.caption("Tick a row to see the item's whole history.")


def _line(item: Item, verdict: Verdict) -> dict[str, str]:
    return {
        "When": local_time(verdict.at),
        "Reviewer": verdict.reviewer,
        "Text": excerpt(item, 60),
        "Verdict": in_words(verdict),
        "Rating": verdict.rating or "",
        "Note": verdict.note[:200],
        "How": circumstances(verdict),
        "Suggested": verdict.suggestion or "",
        "Model": verdict.model or "",
        "Id": item.id,
    }
