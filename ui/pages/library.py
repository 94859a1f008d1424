"""Library: search the earlier checks and documents, and add, refresh or remove their sources."""

import re
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from desk.jobs.library import AddSource, IndexLibrary
from desk.jobs.queues import recent, submit
from desk.library.adding import FEED, drop_source, is_link, name_for, safe_name
from desk.library.entries import LibrarySource, sources
from desk.library.indexing import pending
from desk.review.rules import Permission, require
from desk.scoring.consulting import Enquiry, consult, has_nothing_to_search
from desk.states import JobState
from desk.workspace import Workspace
from engine.cases import Post
from engine.environment import environment
from engine.errors import FactloupeError
from ui.background import when_ready
from ui.documents import choose_encoding, without_flags
from ui.items import local_time
from ui.jobs import watch_job
from ui.library.feed import add_once, feed_button
from ui.library.findings import show_found
from ui.notices import attempt
from ui.people import allowed, person
from ui.text import marked, plain


def page() -> None:
    workspace = Workspace.find()
    held = sources(workspace)
    left, right = st.columns([3, 2], gap="large")
    with right:
        st.subheader("Sources", anchor=False)
        _show_jobs(workspace)
        for source in held:
            _show_source(workspace, source)
        st.caption("The desk's own rated items are searched too, with no need to add them.")
        if allowed(Permission.EDIT_LIBRARY):
            _adding(workspace, held)
        else:
            st.caption("An admin can add and remove sources.")
    with left:
        st.subheader("Has this been checked?", anchor=False)
        _search(workspace, held)


def _search(workspace: Workspace, held: list[LibrarySource]) -> None:
    text = st.text_input("A claim or a post, in any language", max_chars=2000).strip()
    if not held:
        st.info("The library is empty. Add the public feed of fact-checks, or files of your own.")
    if not text or has_nothing_to_search(workspace):
        return
    try:
        work = partial(consult, workspace, [Enquiry(Post(text))])
        if found := when_ready(
            ("search", text, tuple(held), st.session_state.get("searched")), work, "Searching"
        ):
            show_found(workspace, found[0], key="search", nearest=True)
    except FactloupeError as error:
        st.warning(plain(str(error)))


def _show_source(workspace: Workspace, source: LibrarySource) -> None:
    counts = {"fact-check": source.checks, "document": source.documents}
    holds = [f"{count:,} {what}{'s' * (count != 1)}" for what, count in counts.items() if count]
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        about = plain(" · ".join([*holds, local_time(source.added_at)]))
        st.markdown(f"**{plain(source.name)}**  \n{about}", width="stretch")
        if not allowed(Permission.EDIT_LIBRARY):
            return
        if source.origin:
            again = AddSource(name=source.name, origin=source.origin)
            st.button(
                "Refresh",
                f"refresh-{source.name}",
                plain(source.origin),
                attempt,
                (add_once, workspace, again),
                type="tertiary",
            )
        with st.popover("Remove", type="tertiary", key=f"ask-{source.name}"):
            st.markdown("What only this source brought leaves the library. Verdicts stay as they are.")
            st.button(
                "Remove it",
                f"remove-{source.name}",
                on_click=attempt,
                args=(_remove, workspace, source.name),
                type="primary",
            )


def _remove(workspace: Workspace, name: str) -> None:
    require(person(), Permission.EDIT_LIBRARY)
    if any(source.name == name for source in sources(workspace)):  # Not for a second click.
        drop_source(workspace, name)


def _adding(workspace: Workspace, held: list[LibrarySource]) -> None:
    if all(source.name != FEED for source in held):
        feed_button(workspace, "Add Data Commons' public feed of fact-checks", key="feed")
    with st.form("add", clear_on_submit=True):
        files = st.file_uploader(
            "Fact-checks or documents",
            accept_multiple_files=True,
            help="ClaimReview JSON-LD, saved fact-check pages, or a table with a `claim` column. Documents: "
            "PDF, Word, saved pages, text, or a table with a `text` column. Or a ZIP of any of these.",
        )
        link = st.text_input("Or a link to one, which is fetched now", max_chars=2000).strip()
        encoding = choose_encoding("library-encoding")
        if not st.form_submit_button("Add to the library", type="primary"):
            return
    if link and not is_link(link):
        st.error("A link starts with http:// or https://.")
        return
    if link:
        add_once(workspace, AddSource(name=name_for(workspace, link), origin=link, encoding=encoding))
    for file in files:
        submit(
            workspace,
            AddSource(name=file.name, encoding=encoding),
            re.sub(r"\W", "", file.file_id),
            partial(_stage, file),
        )
    st.rerun()


def _stage(file: UploadedFile, folder: Path) -> None:
    (folder / safe_name(file.name)).write_bytes(file.getbuffer())


def _show_jobs(workspace: Workspace) -> None:
    jobs = recent(workspace, AddSource)
    since = st.session_state.setdefault(
        "library jobs before", {job.token for job in jobs[:-1] if not job.under_way}
    )
    for job in (job for job in jobs if job.token not in since):
        name, outcome = plain(job.work.name), job.work.outcome
        if job.under_way:
            st.markdown(f"Adding **{name}**")
            watch_job(workspace, job, "Cancelling. What was added so far stays.")
        elif job.state != JobState.DONE:
            st.warning(f"{name} was not added whole. {plain(job.step or 'It was cancelled.')}")
        else:
            (st.success if outcome.taken and not outcome.skipped else st.warning)(f"{name}: {outcome}")
            for warning in outcome.warnings:
                st.caption(plain(without_flags(warning)))
            if outcome.causes:
                with st.expander("What was skipped", expanded=len(outcome.causes) < 4):
                    marked(without_flags("\n".join(outcome.causes)))
    if sources(workspace) and pending(workspace):
        _show_indexing(workspace)


@st.fragment(run_every=2)
def _show_indexing(workspace: Workspace) -> None:
    if not (left := pending(workspace)):
        st.session_state["searched"] = st.session_state.get("searched", 0) + 1
        st.rerun()
    st.caption(f"Words are searchable now. Entries still to be indexed by their meaning: {left:,}.")
    if not environment().scoring:
        st.caption("Background work is off. `factloupe score-queue` indexes them.")
    elif (last := recent(workspace, IndexLibrary)[-1:]) and last[0].state == JobState.FAILED:
        st.warning(plain(last[0].step))
