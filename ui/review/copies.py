"""Seen before: a case's near-copies and paraphrases with their verdicts, and its photo's captions."""

from collections.abc import Collection, Sequence

import streamlit as st

from desk.duplicates.captions import captions_of
from desk.duplicates.index import Copy, is_behind, near_copies
from desk.records import Item
from desk.review.rules import may_copy, visible_copy
from desk.review.verdicts import followers
from desk.storage import store
from desk.storage.loading import find_items
from engine.records import Picture
from ui.items import STATUSES, excerpt, summary
from ui.pictures import show_picture
from ui.review.subject import Subject
from ui.text import marked, plain

LISTED = 15


def show_copies(subject: Subject, *, offer: bool) -> dict[str, str]:
    """Returns the id of each copy that is offered the item's verdict, by the key of its checkbox.

    Those that were given an earlier verdict of the item come first, and are ticked.
    """
    workspace, item = subject.workspace, subject.item
    found = near_copies(workspace, subject.case, item.key if item else 0)
    found = [copy for copy in found if not (item and copy.item.parent == item.id)]
    following = (
        followers(workspace, item, subject.reviewer) if item and offer and not subject.seen.hidden else []
    )
    ticked, parts = {each.key for each in following}, {copy.item.key: copy.parts for copy in found}
    copies = [Copy(each, parts.get(each.key, ("verdict",))) for each in following]
    if not (copies := copies + [copy for copy in found if copy.item.key not in ticked][:LISTED]):
        behind = store.exists(workspace) and is_behind(workspace)
        st.caption(
            "Seen before: no near-copy so far, but items are still being compared."
            if behind
            else "Seen before: no near-copy was found."
        )
        return {}
    count = f"{len(copies)} or more" if len(found) >= LISTED else len(copies)
    with st.container(gap=None):
        with st.container(horizontal=True, vertical_alignment="center"):
            corrected = f", {len(ticked)} to correct too" * bool(ticked)
            st.markdown(
                f"**Seen before**: {count} near-cop{'y' if count == 1 else 'ies'}{corrected}", width="stretch"
            )
            if subject.case.picture and any("picture" in copy.parts for copy in copies):
                _captions(subject, subject.case.picture)
        return _list(subject, copies, subject.key, offer=offer, ticked=ticked)


def show_paraphrases(subject: Subject, keys: Sequence[int]) -> None:
    """They are found a moment later, so they stand below the buttons, which must not move."""
    if keys and (found := find_items(subject.workspace, keys)):
        st.markdown(f"**Seen before, in other words**: {len(found)}")
        _list(subject, [Copy(each, ("subject",)) for each in found], f"{subject.key}-meaning", offer=False)


def _list(
    subject: Subject, copies: Sequence[Copy], key: str, *, offer: bool, ticked: Collection[int] = ()
) -> dict[str, str]:
    boxes = {}
    with st.container(height=104 if len(copies) > 3 else "content", border=False, gap=None):
        for copy in copies:
            other = copy.item
            said = plain(f"same {' and '.join(copy.parts)}; {_said(other, subject)}")
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
                if offer and subject.item and may_copy(subject.item, other, subject.reviewer):
                    boxes[box := f"{key}-{subject.token}-copy-{other.key}"] = other.id
                    label = f"Same verdict for: {plain(excerpt(other, 24))} :gray[({said})]"
                    st.checkbox(label, other.key in ticked, box, width="stretch")
                else:
                    st.markdown(f":small[{plain(excerpt(other, 36))} (**{said}**)]", width="stretch")
                _look(other, key=f"{key}-look-{other.key}", blur=subject.blur)
    return boxes


def _said(other: Item, subject: Subject) -> str:
    if not visible_copy(other, subject.item, subject.reviewer):
        return "verdicts hidden"
    return summary(other.settled) if other.settled else STATUSES[other.status].lower()


def _captions(subject: Subject, picture: Picture) -> None:
    view = st.popover(
        "This photo's captions", type="tertiary", key=f"{subject.key}-captions", on_change="rerun"
    )
    if view.open:
        found = captions_of(subject.workspace, picture)
        with view:
            st.caption(f"Different texts seen with this photo, oldest first: {len(found):,}")
            lines = [
                f"{each.added_at:%Y-%m-%d}, {_said(each, subject)}: {excerpt(each, 280)}" for each in found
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
