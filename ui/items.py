"""Small ways to show and reach a stored item, shared by the pages."""

from collections.abc import Mapping
from datetime import datetime
from typing import Literal

import streamlit as st

from desk.records import Answer, Item, Verdict
from desk.review import queue
from desk.review.history import Fate, fate_of
from desk.states import Status
from desk.storage.progress import batch_names
from desk.workspace import Workspace
from engine.cases import SIDES
from explain.findings import label_words
from ui.notices import succeeds
from ui.people import local_zone, reviewer
from ui.shell import go_to
from ui.text import marked, plain, shortened

STATUSES: dict[Status, str] = {
    Status.OPEN: "Not judged",
    Status.SECOND: "Wanting an opinion",
    Status.DISPUTED: "Disputed",
    Status.DONE: "Done",
}


def excerpt(item: Item, length: int) -> str:
    return shortened(item.text, length) or f"(no text) {item.id}"


def summary(answer: Answer) -> str:
    return answer.in_words + (f"; rated {answer.rating}" if answer.rating else "")


def suggested_in_words(suggestion: str | None) -> str:
    """That of a pair with no texts is stored with its picture's sub-label, as in "picture entailed"."""
    side, _, label = (suggestion or "").partition(" ")
    return label_words("image_label", label) if side == SIDES["image_label"] else suggestion or ""


def local_time(moment: datetime) -> str:
    return f"{moment.astimezone(local_zone()):%Y-%m-%d %H:%M}"


def circumstances(verdict: Verdict) -> str:
    marks = {
        "adjudicated": verdict.adjudicated,
        "blind": verdict.blind,
        "bulk": verdict.bulk,
        f"copied from {verdict.copied_from}": verdict.copied_from,
    }
    return ", ".join(mark for mark, holds in marks.items() if holds)


def show_verdict(verdict: Verdict, item: Item | None = None) -> None:
    """With its `item`, also what became of it, and its evidence."""
    fate = fate_of(item, verdict) if item else None
    said = f"~~{plain(summary(verdict))}~~" if fate == Fate.UNDONE else plain(summary(verdict))
    how = ", ".join(filter(None, [fate, local_time(verdict.at), circumstances(verdict)]))
    document = item.case.texts.get("document", "") if item else ""
    parts = [
        ("Explanation", verdict.explanation),
        ("Note", verdict.note),
        *(("Evidence", document[span.start : span.end]) for span in verdict.evidence),
    ]
    with st.container(gap=None):
        st.markdown(f"**{plain(verdict.reviewer)}**: {said} :gray[({plain(how)})]")
        if written := "\n".join(f"{name}: {text}" for name, text in parts if text):
            marked(written)
        for link in (*verdict.sources, *filter(None, [verdict.article_url])):
            show_link(link)


def show_link(url: str) -> None:
    st.link_button(plain(shortened(url, 70)), url, type="tertiary", icon=":material/open_in_new:")


def open_button(
    workspace: Workspace,
    item: Item,
    label: str,
    *,
    key: str,
    type: Literal["secondary", "tertiary"] = "secondary",
    filters: Mapping[str, object] | None = None,
) -> None:
    """`label` is Markdown."""
    if st.button(label, key=f"{key}-{item.key}", type=type):
        open_item(workspace, item, filters or {})


def open_item(workspace: Workspace, item: Item, filters: Mapping[str, object]) -> None:
    """Puts the item in the reviewer's hand and goes to Review with these filters, or says why not."""
    if not (name := reviewer()):
        st.toast("Give your name first, under Your name.")
    elif succeeds(queue.take_item, workspace, name, item.id):
        go_to("review", filters)


def start_reviewing(workspace: Workspace, filters: Mapping[str, object]) -> None:
    """Goes to Review. With filters, to the first item that passes them, and not the one that was in hand."""
    if filters and (name := reviewer()):
        queue.put_back(workspace, name)
    go_to("review", filters)


def review_batch(workspace: Workspace, batch: str | None) -> None:
    start_reviewing(workspace, {"batch": batch} if batch in batch_names(workspace) else {})
