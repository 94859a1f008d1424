"""Lets a reviewer mark passages of a text: a source's quotes, or the evidence in a pair's document."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import streamlit as st

from engine.records import Span
from engine.sentences import split_sentences

_HTML = """
<div class="text" dir="auto"></div>
<p>Click a sentence to mark or unmark it.
<span class="model" hidden>The model's passages have a dotted line.
<button class="adopt">Mark those</button></span></p>
"""
_CSS = """
.text { position: relative; max-height: 42vh; overflow-y: auto; padding: 0.5rem 0.75rem; line-height: 1.7;
        white-space: pre-wrap; overflow-wrap: anywhere;
        border: 1px solid var(--st-border-color); border-radius: var(--st-base-radius); }
[role=checkbox] { cursor: pointer; border-radius: 3px; }
[aria-checked=false]:hover { background: var(--st-secondary-background-color); }
.suggested { text-decoration: underline dotted 2px; text-underline-offset: 4px; }
.text [aria-checked=true] { background: color-mix(in srgb, var(--st-primary-color) 25%, transparent); }
[aria-checked=true]::before { content: "✓ " / ""; font-weight: bold; }
p { margin: 0.4rem 0 0; font-size: 0.875rem; }
button { font: inherit; color: var(--st-link-color); background: none; border: 0; padding: 0; cursor: pointer;
         text-decoration: underline; }
"""
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def mark_passages(
    text: str,
    marked: Sequence[Span],
    suggested: Sequence[Span],
    on_change: Callable[[tuple[Span, ...]], None],
    *,
    key: str,
) -> None:
    """`suggested` are the model's. They are shown, and become nobody's marks unless they are chosen."""

    def changed() -> None:
        on_change(tuple(Span(start=start, end=end) for start, end in st.session_state[key]["marked"]))

    passages = passages_of(text, marked)
    data = {
        "passages": [
            {
                "before": text[before.end : span.start],
                "text": text[span.start : span.end],
                "span": [span.start, span.end],
                "marked": any(each.start <= span.start < each.end for each in marked),
            }
            for before, span in pairwise([Span(start=0, end=0), *passages])
        ],
        "suggested": [[span.start, span.end] for span in suggested],
    }
    mount = st.components.v2.component("passages", html=_HTML, css=_CSS, js=_SCRIPT)
    mount(key=key, data=data, on_marked_change=changed)


def passages_of(text: str, marked: Sequence[Span]) -> list[Span]:
    """The sentences, cut further where a mark that was made elsewhere begins or ends."""
    cuts = sorted({end for span in marked for end in (span.start, span.end)})
    return [
        Span(start=start, end=end)
        for sentence in _sentences(text)
        for start, end in pairwise(
            [sentence.start, *(cut for cut in cuts if sentence.start < cut < sentence.end), sentence.end]
        )
    ]


_sentences = lru_cache(maxsize=4)(split_sentences)
