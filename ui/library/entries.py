"""One earlier check or passage."""

import re
from collections.abc import Callable

import streamlit as st

from desk.scoring.consulting import ReadPassage
from engine.retrieval.records import FactCheck
from explain import findings
from ui.text import marked, plain

Attach = Callable[[str, str], None]
"""Makes a source of a text and its origin."""

LONGEST = 400

_WEB_LINK = re.compile(r"https?://\S+", re.IGNORECASE)


def show_check(check: FactCheck, heading: str, *, key: str, attach: Attach | None = None) -> None:
    """`heading` is Markdown."""
    with st.container(border=True, gap=None):
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            st.markdown(" · ".join(filter(None, [heading, plain(findings.credit(check))])), width="stretch")
            _actions(check.url, findings.as_document(check), check.url or check.publisher, key, attach)
        marked(_short(check.claim))


def show_passage(passage: ReadPassage, *, key: str, attach: Attach | None = None) -> None:
    with st.container(border=True, gap=None):
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            stance = findings.stance(passage.label, passage.probability)
            st.markdown(f"**{stance}** · {plain(_short(passage.title or passage.id, 90))}", width="stretch")
            _actions(passage.url, passage.text, passage.url or passage.title or passage.id, key, attach)
        with st.container(height=110 if len(passage.text) > LONGEST else "content", border=False):
            marked(passage.text)


def _actions(url: str, text: str, origin: str, key: str, attach: Attach | None) -> None:
    if _WEB_LINK.fullmatch(url):
        st.link_button(
            "Open", url, type="tertiary", icon=":material/open_in_new:", help=plain(_short(url, 90))
        )
    if attach:
        # Named after its content, so that a late click never attaches what has taken its place.
        name = f"{key}-attach-{hash((text, origin))}"
        st.button(
            "Use as a source",
            name,
            type="tertiary",
            icon=":material/attach_file:",
            on_click=attach,
            args=(text, origin),
        )


def _short(text: str, length: int = LONGEST) -> str:
    return text[:length] + "…" * (len(text) > length)
