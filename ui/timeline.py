"""Everything that has happened to one item."""

import streamlit as st

from desk.records import Correction, Item, Scored, Verdict
from desk.review.rules import Permission, is_hidden, require
from desk.review.verdicts import suggestion_of
from desk.storage.erasure import erase_item
from desk.storage.settings import read_settings
from desk.workspace import Workspace
from ui.items import STATUSES, local_time, open_button, show_verdict
from ui.people import allowed, person, reviewer
from ui.pictures import show_picture
from ui.report import report_button
from ui.shell import go_to
from ui.text import marked, plain


def show_timeline(workspace: Workspace, item: Item) -> None:
    left, right = st.container(border=True).columns(2, gap="medium")
    with left:
        st.caption(plain(f"{item.id} · {STATUSES[item.status].lower()}"))
        marked(item.text)
        with st.container(horizontal=True, vertical_alignment="center"):
            if open_button(workspace, item, "Open in Review", key="timeline"):
                go_to("review")
            if item.analysis and not (item.analysis_outdated or is_hidden(item, reviewer())):
                report_button(workspace, item.case, item.analysis, item.standing, key=f"timeline-{item.key}")
            if allowed(Permission.ERASE):
                with st.popover("Erase"):
                    st.markdown(
                        "This erases the item, its pictures, its verdicts and the pairs made from it."
                    )
                    st.button(
                        "Erase for good",
                        key=f"erase-{item.key}",
                        type="primary",
                        on_click=_erase,
                        args=(workspace, item),
                    )
        if item.picture:
            show_picture(item.picture, key=f"timeline-{item.key}", blur=read_settings(workspace).blur)
    with right:
        origin = f", made from the post {item.parent}" if item.parent else ""
        st.caption(plain(f"{local_time(item.added_at)}: added to {item.batch}{origin}"))
        if is_hidden(item, reviewer()):
            st.info("Blind review: the rest is hidden until your own verdict is in.")
            return
        events: list[Scored | Correction | Verdict] = [*item.analyses, *item.corrections, *item.verdicts]
        for event in sorted(events, key=lambda event: event.at):
            if isinstance(event, Verdict):
                show_verdict(event)
            else:
                st.caption(plain(f"{local_time(event.at)}: {_told(event)}"))


def _told(event: Scored | Correction) -> str:
    if isinstance(event, Scored):
        return f"{event.analysis.model} suggested {suggestion_of(event.analysis) or 'nothing'}"
    names = ", ".join(each.label for each in event.entities)
    return f"{event.reviewer} corrected the entities to: {names or 'none'}"


def _erase(workspace: Workspace, item: Item) -> None:
    require(person(), Permission.ERASE)
    erase_item(workspace, item.id)
    st.toast("Erased. Earlier backups and exports still hold it.")
