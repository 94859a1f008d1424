"""The queue's search, filters and order. They live in the page's address, so a refresh keeps them."""

from typing import Any

import streamlit as st

from desk.review import queue
from desk.review.queue import Filters
from desk.states import WANTING_OPINIONS, Status
from desk.storage.progress import Batch, verdict_counts
from desk.workspace import Workspace
from engine.cases import Task
from ui.items import STATUSES, excerpt, open_button
from ui.text import plain

VIEWS: dict[str, tuple[Status, ...]] = {
    "To review": WANTING_OPINIONS,
    **{name: (status,) for status, name in STATUSES.items()},
}
ORDERS: dict[str, queue.Order] = {
    "Riskiest first": "risk",
    "Most doubtful first": "doubt",
    "Oldest first": "age",
}
KINDS: dict[str, Task | None] = {"Posts and pairs": None, "Posts": "post", "Pairs": "pair"}


def toolbar(workspace: Workspace, reviewer: str, batches: list[Batch]) -> Filters:
    kept: dict[str, Any] = {
        "bind": "query-params",
        "on_change": queue.put_back,
        "args": (workspace, reviewer),
    }
    bare: dict[str, Any] = kept | {"label_visibility": "collapsed"}
    with st.container(horizontal=True, vertical_alignment="center"):
        search = st.text_input(
            "Search", max_chars=600, key="search", placeholder="Search words, or an id", width=250, **bare
        )
        names = [batch.name for batch in batches]
        batch = st.selectbox("Batch", names, None, key="batch", placeholder="All batches", width=190, **bare)
        view = st.selectbox("Status", VIEWS, key="status", width=170, **bare)
        blind = queue.is_blind(batches, Filters(statuses=VIEWS[view], batch=batch))
        if blind:
            order = st.selectbox(
                "Order", ["Oldest first"], disabled=True, width=190, label_visibility="collapsed"
            )
        else:
            order = st.selectbox("Order", ORDERS, key="order", width=190, **bare)
        with st.popover("Filters", icon=":material/filter_list:"):
            kind = st.radio("Kind", KINDS, key="kind", horizontal=True, **kept)
            risk = st.slider(
                "Risk",
                0.0,
                1.0,
                (0.0, 1.0),
                0.05,
                key="risk",
                disabled=blind,
                **kept,
                help="A post's priority, or the chance of a refuted pair. Narrowing it hides unscored items.",
            )
            judged_by = st.selectbox(
                "Judged by", verdict_counts(workspace), None, key="by", placeholder="Anybody", **kept
            )
        filters = Filters(
            statuses=VIEWS[view],
            batch=batch,
            kind=KINDS[kind],
            risk=None if risk == (0, 1) else risk,
            judged_by=judged_by,
            search=search,
            order=ORDERS[order],
        )
        listing = st.popover("Queue", icon=":material/list:", key="listing", on_change="rerun")
        if listing.open:
            with listing:
                _list_queue(workspace, filters)
        chosen = [each for each in batches if batch in (None, each.name)]
        left = sum(each.statuses[status] for each in chosen for status in filters.statuses)
        done = sum(each.statuses[Status.DONE] for each in chosen)
        st.caption(
            f"{left:,} {view.lower()}" + ("" if view == STATUSES[Status.DONE] else f" · {done:,} done"),
            width="content",
        )
    return filters


def _list_queue(workspace: Workspace, filters: Filters) -> None:
    found = queue.list_items(workspace, filters, 25)
    st.caption(
        f"The first {len(found)}. Choose one to open it." if found else "No item passes these filters."
    )
    with st.container(gap=None):
        for item in found:
            open_button(workspace, item, plain(excerpt(item, 90)), key="listed", type="tertiary")
