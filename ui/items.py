"""Small ways to show and reach a stored item, shared by Review, History and Desk."""

from datetime import datetime, timedelta, timezone
from typing import Literal

import streamlit as st

from desk.records import Item, Verdict
from desk.review import queue
from desk.states import Status
from desk.workspace import Workspace
from ui.people import reviewer
from ui.text import marked, plain
from ui.verdict import summary

STATUSES: dict[Status, str] = {
    Status.OPEN: "Not judged",
    Status.SECOND: "Wanting an opinion",
    Status.DISPUTED: "Disputed",
    Status.DONE: "Done",
}


def excerpt(item: Item, length: int) -> str:
    text = " ".join(item.text[: length * 4].split())
    return text[:length] + "…" * (len(text) > length) or f"(no text) {item.id}"


def local_time(moment: datetime) -> str:
    zone = timezone(timedelta(minutes=-(st.context.timezone_offset or 0)))
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M}"


def circumstances(verdict: Verdict) -> str:
    marks = {
        "adjudicated": verdict.adjudicated,
        "blind": verdict.blind,
        f"copied from {verdict.copied_from}": verdict.copied_from,
        "undone": verdict.withdrawn_at,
    }
    return ", ".join(mark for mark, holds in marks.items() if holds)


def show_verdict(verdict: Verdict) -> None:
    with st.container(gap=None):
        how = ", ".join(filter(None, [local_time(verdict.at), circumstances(verdict)]))
        st.markdown(f"**{plain(verdict.reviewer)}**: {plain(summary(verdict))} :gray[({plain(how)})]")
        if verdict.note:
            marked(verdict.note)
        for link in (*verdict.sources, *filter(None, [verdict.article_url])):
            show_link(link)


def show_link(url: str) -> None:
    st.link_button(
        plain(url[:70] + "…" * (len(url) > 70)), url, type="tertiary", icon=":material/open_in_new:"
    )


def open_button(
    workspace: Workspace,
    item: Item,
    label: str,
    *,
    key: str,
    type: Literal["secondary", "tertiary"] = "secondary",
) -> bool:
    """Puts the item in the reviewer's hand. `label` is Markdown."""
    name = reviewer()

    def take() -> None:
        queue.take_item(workspace, name or "", item.id)
        st.session_state["listing"] = False

    return st.button(label, key=f"{key}-{item.key}", on_click=take, type=type, disabled=not name)
