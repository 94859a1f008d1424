"""Seen before: a case's near-copies and paraphrases with their verdicts, and its photo's captions."""

from collections.abc import Sequence

import streamlit as st

from desk.duplicates.captions import captions_of
from desk.duplicates.index import Copy, is_behind, near_copies
from desk.records import Item
from desk.review.rules import may_copy, visible_copy
from desk.storage import store
from desk.storage.loading import find_items
from desk.workspace import Workspace
from engine.cases import Case
from engine.records import Picture
from ui.items import STATUSES, excerpt
from ui.pictures import show_picture
from ui.text import marked, plain
from ui.verdict import summary

LISTED = 15


def show_copies(
    workspace: Workspace,
    case: Case,
    item: Item | None,
    reviewer: str | None,
    *,
    key: str,
    blur: bool,
    offer: bool = True,
) -> dict[str, str]:
    """`item` is the case's own, if it is stored.

    Returns the id of each copy that is offered the item's verdict, by the key of its checkbox.
    """
    copies = near_copies(workspace, case, item.key if item else 0)
    if not (copies := [copy for copy in copies if not (item and copy.item.parent == item.id)]):
        behind = store.exists(workspace) and is_behind(workspace)
        st.caption(
            "Seen before: no near-copy so far, but items are still being compared."
            if behind
            else "Seen before: no near-copy was found."
        )
        return {}
    count = f"{LISTED} or more" if len(copies) >= LISTED else len(copies)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Seen before**: {count} near-cop{'y' if count == 1 else 'ies'}", width="stretch")
        if case.picture and any("picture" in copy.parts for copy in copies):
            _captions(workspace, case.picture, item, reviewer, key=f"{key}-captions")
    return _list(copies, item, reviewer, key=key, blur=blur, offer=offer)


def show_paraphrases(
    workspace: Workspace,
    keys: Sequence[int],
    item: Item | None,
    reviewer: str | None,
    *,
    key: str,
    blur: bool,
) -> None:
    """They are found a moment later, so they stand below the buttons, which must not move."""
    if keys and (found := find_items(workspace, keys)):
        st.markdown(f"**Seen before, in other words**: {len(found)}")
        _list(
            [Copy(each, ("subject",)) for each in found],
            item,
            reviewer,
            key=f"{key}-meaning",
            blur=blur,
            offer=False,
        )


def _list(
    copies: Sequence[Copy], item: Item | None, reviewer: str | None, *, key: str, blur: bool, offer: bool
) -> dict[str, str]:
    boxes = {}
    with st.container(height=190 if len(copies) > 1 else "content", border=True, gap=None):
        for copy in copies[:LISTED]:
            other = copy.item
            with st.container(horizontal=True, vertical_alignment="center"):
                said = plain(_said(other, item, reviewer))
                st.markdown(f"Same {' and '.join(copy.parts)}: **{said}**", width="stretch")
                _look(other, key=f"{key}-look-{other.key}", blur=blur)
            if offer and item and may_copy(item, other):
                boxes[box := f"{key}-copy-{other.key}"] = other.id
                st.checkbox(f"Same verdict for: {plain(excerpt(other, 36))}", key=box)
            else:
                st.caption(plain(excerpt(other, 60)))
    return boxes


def _said(other: Item, item: Item | None, reviewer: str | None) -> str:
    if not visible_copy(other, item, reviewer):
        return "verdicts hidden"
    return summary(other.settled) if other.settled else STATUSES[other.status].lower()


def _captions(
    workspace: Workspace, picture: Picture, item: Item | None, reviewer: str | None, *, key: str
) -> None:
    view = st.popover("This photo's captions", type="tertiary", key=key, on_change="rerun")
    if view.open:
        found = captions_of(workspace, picture)
        with view:
            st.caption(f"Different texts seen with this photo, oldest first: {len(found):,}")
            lines = [
                f"{each.added_at:%Y-%m-%d}, {_said(each, item, reviewer)}: {excerpt(each, 280)}"
                for each in found
            ]
            marked("\n\n".join(lines))


def _look(other: Item, *, key: str, blur: bool) -> None:
    view = st.popover("View", type="tertiary", key=key, on_change="rerun")
    if view.open:
        with view:
            st.caption(plain(f"{other.id} · {other.batch}"))
            marked(other.text)
            if other.picture:
                show_picture(other.picture, key=key, blur=blur)
