"""History: every verdict, newest first, and the exports."""

from datetime import datetime, time, timedelta
from typing import Any

import streamlit as st

from desk.records import Item, Verdict, storable
from desk.review.history import HistoryQuery, fate_of, find_verdicts, ratings_given
from desk.review.queue import Filters, is_blind
from desk.review.rules import Permission, visible
from desk.storage.progress import Batch, batches, verdict_counts
from desk.storage.settings import read_settings
from desk.workspace import Workspace
from explain.findings import label_words
from ui.downloads import export_panel
from ui.items import circumstances, local_time, suggested_in_words
from ui.people import allowed, local_zone, reviewer
from ui.text import shortened
from ui.timeline import show_timeline
from ui.verdict import CHOICES

PAGE = 100
ROW_HEIGHT = 62
LABELS = {
    label_words(question, label): (question, label)
    for question, (_, labels) in CHOICES.items()
    for label in labels
}
WIDTHS = {
    "State": 100,
    "When": 90,
    "Reviewer": 90,
    "Claim": 300,
    "Label": 100,
    "Rating": 95,
    "Explanation": 190,
    "Note": 190,
    "How": 110,
}


def page() -> None:
    workspace = Workspace.find()
    if not (held := batches(workspace)):
        st.info(
            "No verdict has been logged yet. Give one on the Check page, or import items and review them."
        )
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        query = _query(workspace, held)
        number = st.number_input("Page", 1, 10**6, key=f"page-{hash(query)}", width=70)
        if allowed(Permission.EXPORT):
            with st.popover("Export", icon=":material/download:"):
                export_panel(workspace)
    found = find_verdicts(workspace, query, reviewer(), PAGE + 1, (number - 1) * PAGE)
    if is_blind(held, Filters(batch=query.batch)):
        st.caption("Colleagues' verdicts on items in blind review are hidden from you until yours is in.")
    if not (shown := found[:PAGE]):
        st.info(
            "No verdict matches."
            if query != HistoryQuery()
            else "There are no verdicts here. They appear as items are judged."
        )
        return
    _show_table(workspace, shown, more=len(found) > PAGE)


def _query(workspace: Workspace, held: list[Batch]) -> HistoryQuery:
    kept: dict[str, Any] = {"bind": "query-params", "placeholder": "Any"}
    search = st.text_input(
        "Search", max_chars=600, key="search", placeholder="Claims, notes, or an id", bind="query-params"
    )
    label = st.selectbox("Label", LABELS, None, key="label", width=150, **kept)
    ratings = dict.fromkeys([*read_settings(workspace).ratings, *ratings_given(workspace)])
    rating = st.selectbox("Rating", ratings, None, key="rating", width=150, **kept)
    batch = st.selectbox("Batch", [each.name for each in held], None, key="batch", width=150, **kept)
    who = st.selectbox("Reviewer", verdict_counts(workspace), None, key="reviewer-of", width=130, **kept)
    days = [
        st.date_input(name, None, key=name.lower(), width=125, format="YYYY-MM-DD", bind="query-params")
        for name in ("From", "To")
    ]
    since, until = (datetime.combine(day, time(), local_zone()) if day else None for day in days)
    return HistoryQuery(
        storable(search).strip(),
        who,
        LABELS[label] if label else None,
        rating,
        batch,
        since,
        until and until + timedelta(days=1),
    )


def _show_table(workspace: Workspace, shown: list[tuple[Item, Verdict]], *, more: bool) -> None:
    count = f"{len(shown)} verdict{'s' * (len(shown) > 1)}" + ", and more on the next page" * more
    st.caption(f"{count}. Tick a row to see the item's whole history and its report.")
    # Keyed by its rows, so that a selection never slides onto another item when verdicts come or go.
    table = st.dataframe(
        [_line(*each) for each in shown],
        height=min(38 + ROW_HEIGHT * len(shown), 420),
        row_height=ROW_HEIGHT,
        column_config={name: st.column_config.TextColumn(width=width) for name, width in WIDTHS.items()},
        on_select="rerun",
        selection_mode="single-row",
        key=f"history-{hash(tuple(verdict.token for _, verdict in shown))}",
    )
    if rows := table.selection.rows:
        show_timeline(workspace, shown[rows[0]][0])


def _line(item: Item, verdict: Verdict) -> dict[str, str]:
    return {
        "State": fate_of(item, verdict).capitalize(),
        "When": local_time(verdict.at),
        "Reviewer": verdict.reviewer,
        "Claim": shortened(
            (wording.claim if (wording := visible(item, reviewer()).wording) else "") or item.text, 600
        ),
        "Label": verdict.in_words,
        "Rating": verdict.rating or "",
        "Explanation": shortened(verdict.explanation, 2000),
        "Note": shortened(verdict.note, 2000),
        "How": circumstances(verdict),
        "Suggested": suggested_in_words(verdict.suggestion),
        "Model": verdict.model or "",
        "Batch": item.batch,
        "Id": item.id,
    }
