"""Everything that has happened to one item."""

import streamlit as st

from desk.records import Correction, Item, Scored, Source, Verdict, Wording
from desk.review.rules import Permission, is_hidden, require
from desk.review.verdicts import suggestion_of
from desk.storage.erasure import erase_item
from desk.storage.settings import read_settings
from desk.workspace import Workspace
from ui.items import STATUSES, local_time, open_button, show_verdict, suggested_in_words
from ui.notices import attempt
from ui.people import allowed, person, reviewer
from ui.pictures import show_picture
from ui.report import report_buttons
from ui.text import marked, plain, shortened

Event = Scored | Correction | Wording | Source


def show_timeline(workspace: Workspace, item: Item) -> None:
    left, right = st.container(border=True).columns(2, gap="medium")
    with left:
        st.caption(plain(f"{item.id} · {STATUSES[item.status].lower()}"))
        marked(item.text)
        with st.container(horizontal=True, vertical_alignment="center"):
            open_button(workspace, item, "Open in Review", key="timeline")
            if not is_hidden(item, reviewer()):
                analysis = None if item.analysis_outdated else item.analysis
                report_buttons(workspace, item.case, item, analysis, key=f"timeline-{item.key}")
            if allowed(Permission.ERASE):
                with st.popover("Erase"):
                    st.markdown("This erases the item with its pictures, verdicts, sources and pairs.")
                    st.button(
                        "Erase for good",
                        key=f"erase-{item.key}",
                        type="primary",
                        on_click=attempt,
                        args=(_erase, workspace, item),
                    )
        if item.picture:
            show_picture(item.picture, key=f"timeline-{item.key}", blur=read_settings(workspace).blur)
    with right:
        origin = f", made from the post {item.parent}" if item.parent else ""
        st.caption(plain(f"{local_time(item.added_at)}: added to {item.batch}{origin}"))
        if is_hidden(item, reviewer()):
            st.info("Blind review: the rest is hidden until your own verdict is in.")
            return
        events: list[Event | Verdict] = [
            *item.analyses,
            *item.corrections,
            *item.wordings,
            *item.sources,
            *item.verdicts,
        ]
        for event in sorted(
            events, key=lambda event: event.moment if isinstance(event, Verdict) else event.at
        ):
            if isinstance(event, Verdict):
                show_verdict(event, item)
            else:
                st.caption(plain(f"{local_time(event.at)}: {_told(event)}"))


def _told(event: Event) -> str:
    if isinstance(event, Wording):
        claimant = f", made by {event.claimant}" * bool(event.claimant)
        return f"{event.reviewer} worded the claim: {event.claim or 'as in its text'}{claimant}"
    if isinstance(event, Source):
        name = event.title or event.url or event.cites or shortened(event.text, 60) or "a picture"
        return f"{event.reviewer} attached a source{', since removed' * event.removed}: {name}"
    if isinstance(event, Scored):
        suggestion = suggested_in_words(suggestion_of(event.analysis))
        return f"{event.analysis.model} suggested {suggestion or 'nothing'}"
    names = ", ".join(each.label for each in event.entities)
    return f"{event.reviewer} corrected the entities to: {names or 'none'}"


def _erase(workspace: Workspace, item: Item) -> None:
    require(person(), Permission.ERASE)
    erase_item(workspace, item.id)
    st.toast("Erased. Earlier backups and exports still hold it.")
