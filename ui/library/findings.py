"""What the library knows of the post on the screen."""

from functools import partial
from typing import Any

import streamlit as st

from desk.library.entries import is_empty, sources
from desk.library.indexing import pending
from desk.records import Source
from desk.review.sources import attach_source
from desk.scoring.consulting import Enquiry, Findings, has_nothing_to_search
from desk.scoring.screen import Known, what_is_known
from desk.workspace import Workspace
from engine.environment import environment
from engine.errors import FactloupeError
from engine.khicl.records import PostAnalysis, main_claim
from explain import findings
from ui.background import when_ready
from ui.library.entries import Attach, show_check, show_passage
from ui.library.feed import offer_feed
from ui.library.online import show_look_ups
from ui.notices import succeeds
from ui.review.subject import Subject
from ui.text import plain

STILL_INDEXING = 100


def known_when_ready(workspace: Workspace, enquiry: Enquiry, *, key: str) -> Known | None:
    """None while it is searched for, and if it cannot be. Either way the page says so."""
    if has_nothing_to_search(workspace) and not (environment().scoring and enquiry.prediction):
        return Known(Findings(), ())
    # Asked again when the item is next opened or the library changes, not for each colleague's verdict.
    asked = "known", key, enquiry.query, enquiry.id, tuple(sources(workspace))
    try:
        return when_ready(asked, partial(what_is_known, workspace, enquiry), "Looking for earlier checks")
    except FactloupeError as error:
        st.warning(f"The library was not searched. {plain(str(error))}")
        return None


def show_findings(subject: Subject, enquiry: Enquiry, known: Known | None, *, key: str) -> None:
    workspace, wording = subject.workspace, subject.seen.wording
    claim = (wording and wording.claim) or main_claim(enquiry.post.text, enquiry.prediction)
    attach = partial(_attach, subject) if subject.reviewer else None
    if is_empty(workspace):
        offer_feed(workspace, key=key)
    if known:
        show_found(workspace, known.findings, key=key, attach=attach)
    language = enquiry.prediction.language if isinstance(enquiry.prediction, PostAnalysis) else None
    show_look_ups(
        workspace, claim, language if language and language != "und" else "en", key=key, attach=attach
    )


def show_found(
    workspace: Workspace, found: Findings, *, key: str, attach: Attach | None = None, nearest: bool = False
) -> None:
    """With `nearest`, also the checks that are probably of another claim."""
    shown, held = found.matches if nearest else findings.worth_showing(found.matches), sources(workspace)
    for place, match in enumerate(shown):
        colour = "orange" if match.same_claim and not match.differences else "gray"
        heading = f":{colour}[**{findings.nearness(match)}**]"
        show_check(match, heading, key=f"{key}-check-{place}", attach=attach)
    for place, passage in enumerate(found.passages):
        show_passage(passage, key=f"{key}-passage-{place}", attach=attach)
    remarks = {
        "No earlier check of this was found.": not shown and any(source.checks for source in held),
        "No document speaks of it.": not found.passages and any(source.documents for source in held),
        "A rating is its publisher's, of the claim shown with it.": shown,
        "Part of the library is still being indexed, and is searched by its words alone.": (
            held and pending(workspace) > STILL_INDEXING
        ),
    }
    if said := " ".join(remark for remark, holds in remarks.items() if holds):
        st.caption(said)


def _attach(subject: Subject, fields: dict[str, Any]) -> None:
    """A post on Check is stored first."""
    source = Source(reviewer=subject.reviewer, **fields)
    if succeeds(lambda: attach_source(subject.workspace, subject.stored(), source)):
        st.toast("It is now a source of this item.")
