"""One earlier check or passage."""

import re
from collections.abc import Callable
from typing import Any

import streamlit as st

from desk.scoring.consulting import ReadPassage
from engine.retrieval.records import FactCheck, Match
from explain import findings
from ui.text import marked, plain

Attach = Callable[[dict[str, Any]], None]
"""Makes a source of these fields."""

LONGEST = 400

_WEB_LINK = re.compile(r"https?://[^\s\x00]{1,3990}", re.IGNORECASE)


def show_check(check: FactCheck, heading: str, *, key: str, attach: Attach | None = None) -> None:
    """`heading` is Markdown."""
    with st.container(border=True, gap=None):
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            st.markdown(" · ".join(filter(None, [heading, plain(findings.credit(check))])), width="stretch")
            # Another item's text must not be copied where erasing that item would not reach it.
            own = isinstance(check, Match) and check.own
            fields = (
                {"cites": check.id}
                if own
                else {"title": findings.credit(check), "text": findings.as_document(check)}
            )
            _actions(check.url, fields, key, attach)
        marked(_short(check.claim))


def show_passage(passage: ReadPassage, *, key: str, attach: Attach | None = None) -> None:
    with st.container(border=True, gap=None):
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            stance = findings.stance(passage.label, passage.probability)
            st.markdown(f"**{stance}** · {plain(_short(passage.title or passage.id, 90))}", width="stretch")
            _actions(passage.url, {"title": passage.title or passage.id, "text": passage.text}, key, attach)
        with st.container(height=110 if len(passage.text) > LONGEST else "content", border=False):
            marked(passage.text)


def _actions(url: str, fields: dict[str, Any], key: str, attach: Attach | None) -> None:
    if is_link := _WEB_LINK.fullmatch(url):
        st.link_button(
            "Open", url, type="tertiary", icon=":material/open_in_new:", help=plain(_short(url, 90))
        )
    if attach:
        # Named after its content, so that a late click never attaches what has taken its place.
        name = f"{key}-attach-{hash(tuple(fields.values()))}"
        st.button(
            "Use as a source",
            name,
            type="tertiary",
            icon=":material/attach_file:",
            on_click=attach,
            args=(fields | ({"url": url} if is_link and "cites" not in fields else {}),),
        )


def _short(text: str, length: int = LONGEST) -> str:
    return text[:length] + "…" * (len(text) > length)
