"""What came with an item: its batch, link, author, date, other columns and further pictures."""

import re

import streamlit as st

from desk.records import Item
from ui.items import STATUSES, show_link
from ui.pictures import show_picture
from ui.text import marked, plain
from ui.verdict import in_words

IN_VIEW = 6
_TELLING = re.compile(r"author|user|name|date|time|created|posted", re.IGNORECASE)
_LINK = re.compile(r"https?://\S+", re.IGNORECASE)


def show_details(item: Item, hidden: bool) -> None:
    """Blind review shows only the columns that say who, when and where: the others may hold an answer."""
    links = [value for value in (item.id, *item.columns.values()) if _LINK.fullmatch(value)]
    others = {name: value for name, value in item.columns.items() if value not in links}
    names = [name for name in others if _TELLING.search(name)]
    if not hidden:
        names += [name for name in others if name not in names]
    facts = [f"{name}: {others[name][:60]}" for name in names[:IN_VIEW]]
    if (given := in_words(item.given)) and not hidden:
        facts.append(f"labelled in its file: {given}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(plain(" · ".join([item.id[:60], item.batch, STATUSES[item.status].lower(), *facts])))
        if links:
            show_link(links[0])
        if not hidden and (
            len(links) > 1 or len(names) > IN_VIEW or any(len(value) > 60 for value in others.values())
        ):
            with st.popover("All columns", type="tertiary"):
                marked("\n".join(f"{name}: {value}" for name, value in item.columns.items()))


def show_more_pictures(item: Item, blur: bool) -> None:
    if item.more_images:
        st.caption(f"The post has {len(item.more_images) + 1} pictures. Only the first, above, is scored.")
        with st.container(horizontal=True):
            for place, picture in enumerate(item.more_images):
                with st.container(width=200):
                    show_picture(picture, key=f"more-{item.key}-{place}", blur=blur, size=(200, 130))
