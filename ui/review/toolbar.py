"""The queue's search, filters and order. They live in the page's address, so a refresh keeps them."""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from desk.review import inbox, queue
from desk.review.people import colleagues
from desk.review.queue import Filters
from desk.states import WANTING_OPINIONS, Status
from desk.storage.progress import Batch, verdict_counts
from desk.workspace import Workspace
from engine.cases import Task
from ui.items import STATUSES
from ui.people import reviewer

TO_REVIEW, ANY_STATUS = "To review", "Any status"
VIEWS: dict[str, tuple[Status, ...]] = {
    TO_REVIEW: WANTING_OPINIONS,
    **{name: (status,) for status, name in STATUSES.items()},
    ANY_STATUS: tuple(Status),
}
ORDERS: dict[str, queue.Order] = {
    "Riskiest first": "risk",
    "Most doubtful first": "doubt",
    "Oldest first": "age",
    "Newest first": "newest",
}
KINDS: dict[str, Task | None] = {"Posts and pairs": None, "Posts": "post", "Pairs": "pair"}
CHECKS = {"Found": True, "None found": False}

_FURTHER = ("kind", "risk", "language", "checked", "copied", "holder", "by")


class Chosen(NamedTuple):
    queue: Filters
    """For handing out items."""
    listed: Filters
    """For listing them. A search looks in every status, unless one is chosen."""
    blind: bool


def toolbar(workspace: Workspace, batches: list[Batch], on_change: Callable[[], object]) -> Chosen:
    """Draws into the row that it is called in."""
    kept: dict[str, Any] = {"bind": "query-params", "on_change": on_change}
    bare: dict[str, Any] = kept | {"label_visibility": "collapsed"}
    search = st.text_input(
        "Search", max_chars=600, key="search", placeholder="Search words, or an id", width=230, **bare
    ).strip()
    names = [batch.name for batch in batches]
    batch = st.selectbox("Batch", names, None, key="batch", placeholder="All batches", width=190, **bare)
    unchosen = ANY_STATUS if search else TO_REVIEW
    view = st.selectbox("Status", VIEWS, None, key="status", placeholder=unchosen, width=170, **bare)
    blind = queue.is_blind(batches, Filters(statuses=VIEWS[view or unchosen], batch=batch))
    if blind:
        order = st.selectbox("Order", list(ORDERS)[2:], key="arrival", width=180, **bare)
    else:
        order = st.selectbox("Order", ORDERS, key="order", width=180, **bare)
    used = sum(name in st.query_params for name in _FURTHER)
    with st.popover("Filters" + f" ({used})" * bool(used), icon=":material/filter_list:", key="filters"):
        further = _further_filters(workspace, blind, kept)
    filters = Filters(
        statuses=VIEWS[view or TO_REVIEW], batch=batch, search=search, order=ORDERS[order], **further
    )
    return Chosen(filters, filters.model_copy(update={"statuses": VIEWS[view or unchosen]}), blind)


def toolbar_state() -> dict[str, object]:
    """What is chosen, for the toolbar of the page that is gone to next."""
    names = "search", "batch", "status", "order", "arrival", *_FURTHER
    return {
        name: st.session_state[name] for name in names if name in st.query_params and name in st.session_state
    }


def _further_filters(workspace: Workspace, blind: bool, kept: dict[str, Any]) -> dict[str, Any]:
    kind = st.radio("Kind", KINDS, key="kind", horizontal=True, **kept)
    risk = st.slider(
        "Priority",
        0.0,
        1.0,
        (0.0, 1.0),
        0.05,
        key="risk",
        disabled=blind,
        help="For a pair, the chance that it is refuted. Narrowing this hides unscored items.",
        **kept,
    )
    checked = st.selectbox(
        "Earlier check", CHECKS, None, key="checked", placeholder="Either", disabled=blind, **kept
    )
    people = sorted({*colleagues(workspace), *filter(None, [reviewer()])})
    return {
        "kind": KINDS[kind],
        "risk": None if blind or risk == (0, 1) else risk,
        "checked": None if blind or checked is None else CHECKS[checked],
        "language": st.selectbox(
            "Language", inbox.languages(workspace), None, key="language", placeholder="Any", **kept
        ),
        "holder": st.selectbox(
            "Held by or assigned to", people, None, key="holder", placeholder="Anybody", **kept
        ),
        "judged_by": st.selectbox(
            "Judged by", verdict_counts(workspace), None, key="by", placeholder="Anybody", **kept
        ),
        "copied": st.checkbox("Only posts with near-copies", key="copied", **kept),
    }
