"""Puts users' text on the page as text."""

import re
from collections.abc import Iterable

import streamlit as st

from explain.marking import Mark, marked_html


def plain(text: str) -> str:
    """For labels, captions and messages, all of which Streamlit reads as Markdown.

    Backslashes stop Markdown itself. Emoji codes, icons, arrows and bare links are found after the
    backslashes are gone, so an invisible word joiner breaks those up.
    """
    broken = re.sub(r"(?<=[:@])(?=\S)|(?<=[<>~-])(?=[-=>])|(?<=www)(?=\.)", "\u2060", " ".join(text.split()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", broken)


def shortened(text: str, length: int) -> str:
    """On one line, with an ellipsis where it is cut."""
    line = " ".join(text[: length * 4].split())
    return line[:length] + "…" * (len(line) > length)


def marked(text: str, marks: Iterable[Mark] = ()) -> None:
    st.html(marked_html(text, marks))
