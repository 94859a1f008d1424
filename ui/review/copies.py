"""Seen before: the item's near-copies, and what the desk said of them."""

import streamlit as st

from desk.duplicates.index import Copy, is_behind, near_copies
from desk.records import Item
from desk.review.rules import may_copy, visible_copy
from desk.workspace import Workspace
from ui.items import STATUSES, excerpt
from ui.pictures import show_picture
from ui.text import marked, plain
from ui.verdict import summary

LISTED = 15


def show_copies(workspace: Workspace, item: Item, reviewer: str, *, key: str, blur: bool) -> dict[str, str]:
    """Returns the id of each copy that can take this item's verdict, by the key of its checkbox."""
    copies = near_copies(workspace, item.case, item.key)
    if not copies:
        st.caption(
            "Seen before: no near-copy so far, but items are still being compared."
            if is_behind(workspace)
            else "Seen before: no near-copy was found."
        )
        return {}
    boxes = {}
    count = f"{LISTED} or more" if len(copies) >= LISTED else len(copies)
    st.markdown(f"**Seen before**: {count} near-cop{'y' if count == 1 else 'ies'}")
    with st.container(height=190 if len(copies) > 1 else "content", border=True, gap=None):
        for copy in copies[:LISTED]:
            other = copy.item
            hidden = not visible_copy(other, item, reviewer)
            verdict = None if hidden else other.settled
            said = (
                "verdicts hidden"
                if hidden
                else summary(verdict)
                if verdict
                else STATUSES[other.status].lower()
            )
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"Same {' and '.join(copy.parts)}: **{plain(said)}**", width="stretch")
                _look(copy, key=f"{key}-look-{other.key}", blur=blur)
            if may_copy(item, other):
                boxes[box := f"{key}-copy-{other.key}"] = other.id
                st.checkbox(f"Same verdict for: {plain(excerpt(other, 36))}", key=box)
            else:
                st.caption(plain(excerpt(other, 60)))
    return boxes


def _look(copy: Copy, *, key: str, blur: bool) -> None:
    view = st.popover("View", type="tertiary", key=key, on_change="rerun")
    if view.open:
        with view:
            st.caption(plain(f"{copy.item.id} · {copy.item.batch}"))
            marked(copy.item.text)
            if copy.item.picture:
                show_picture(copy.item.picture, key=key, blur=blur)
