"""What came with an item: its batch, link, author, date, other columns and further pictures."""

import re

import streamlit as st

from desk.records import Item
from desk.review.rules import Visible
from ui.items import STATUSES, show_link
from ui.pictures import show_picture
from ui.text import marked, plain

IN_VIEW = 6
_TELLING = re.compile(r"author|user|name|date|time|created|posted", re.IGNORECASE)
_LINK = re.compile(r"https?://\S+", re.IGNORECASE)


def show_details(item: Item, seen: Visible) -> None:
    """The columns that say who, when and where come first."""
    links = [value for value in (item.id, *seen.columns.values()) if _LINK.fullmatch(value)]
    others = {name: value for name, value in seen.columns.items() if value not in links}
    names = sorted(others, key=lambda name: not _TELLING.search(name))
    facts = [f"{name}: {others[name][:60]}" for name in names[:IN_VIEW]]
    if seen.given and (given := seen.given.in_words):
        facts.append(f"labelled in its file: {given}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(plain(" · ".join([item.id[:60], item.batch, STATUSES[item.status].lower(), *facts])))
        if links:
            show_link(links[0])
        if len(links) > 1 or len(names) > IN_VIEW or any(len(value) > 60 for value in others.values()):
            with st.popover("All columns", type="tertiary"):
                marked("\n".join(f"{name}: {value}" for name, value in seen.columns.items()))


def show_more_pictures(item: Item, blur: bool) -> None:
    if item.more_images:
        st.caption(
            f"The post has {len(item.more_images) + 1} pictures. Of the others, only the lettering is read."
        )
        with st.container(horizontal=True):
            for place, picture in enumerate(item.more_images):
                with st.container(width=200):
                    show_picture(picture, key=f"more-{item.key}-{place}", blur=blur, size=(200, 130))
