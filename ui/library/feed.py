"""The offer of Data Commons' feed of published fact-checks."""

import streamlit as st

from desk.jobs.library import AddSource
from desk.jobs.queues import recent, submit
from desk.library.adding import FEED
from desk.review.rules import Permission, require
from desk.workspace import Workspace
from engine.environment import environment
from ui.notices import attempt
from ui.people import allowed, person


def feed_button(workspace: Workspace, label: str, *, key: str) -> None:
    st.button(
        label,
        key,
        icon=":material/cloud_download:",
        help="Downloads about 200 MB from storage.googleapis.com, with no key. Each publisher's terms apply.",
        disabled=_is_being_added(workspace, FEED),
        on_click=attempt,
        args=(add_once, workspace, AddSource(name=FEED, origin=environment().feed_url)),
    )


def offer_feed(workspace: Workspace, *, key: str) -> None:
    """For an empty library."""
    if _is_being_added(workspace, FEED):
        st.info("Published fact-checks are being added to the library. The Library page shows how far.")
    elif allowed(Permission.EDIT_LIBRARY):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown("The library is empty, so no published fact-check was searched.")
            feed_button(workspace, "Add the public feed", key=f"{key}-feed")
    else:
        st.markdown(
            "The library is empty, so no published fact-check was searched. An admin can add a public feed."
        )


def add_once(workspace: Workspace, work: AddSource) -> None:
    """Queues a link or a path, unless it is queued already."""
    require(person(), Permission.EDIT_LIBRARY)
    if not _is_being_added(workspace, work.name):
        submit(workspace, work)


def _is_being_added(workspace: Workspace, name: str) -> bool:
    return any(job.under_way and job.work.name == name for job in recent(workspace, AddSource))
