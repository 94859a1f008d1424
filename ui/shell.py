"""What surrounds every page."""

import base64
import importlib
import logging
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

import streamlit as st

from desk.review.rules import Permission
from desk.web.access import learn_only
from engine.errors import FactloupeError
from ui.people import allowed, remember_name, reviewer
from ui.status import downloads_shown, show_device
from ui.text import plain

# The title, the module in `ui.pages`, the icon, and the permission that it needs. The first is the default.
PAGES = [
    ("Inbox", "inbox", "inbox", None),
    ("Check", "check", "search", None),
    ("Import", "intake", "upload", None),
    ("Review", "review", "rule", None),
    ("History", "history", "history", None),
    ("Library", "library", "local_library", None),
    ("Desk", "desk", "groups", Permission.MANAGE_DESK),
    ("Graph", "graph", "hub", None),
    ("Models", "models", "model_training", Permission.MANAGE_MODELS),
    ("Learn", "learn", "school", None),
]
SCRIPTS = ("keys.js", "typing.js", "signed_in.js")


def main() -> None:
    st.set_page_config(page_title="Factloupe", page_icon="🔎", layout="wide")
    with downloads_shown():
        chosen = st.navigation(list(_pages().values()), position="top")
        st.session_state["arrived"] = st.session_state.get("last page") != chosen.url_path
        st.session_state["last page"] = chosen.url_path
        st.session_state.update(st.session_state.pop("carried", {}))
        chosen.run()
    show_device()
    remember_name()
    st.html(f"<script>{_scripts()}</script>", unsafe_allow_javascript=True)


def go_to(module: str, widgets: Mapping[str, object] | None = None, **parameters: str) -> None:
    """Opens a page afresh, even from itself, with these values in its `widgets` and its address.

    Streamlit drops from the address whatever a widget of the page before was bound to.
    """
    st.session_state.update({"last page": None, "carried": widgets or {}})
    st.switch_page(_pages()[module], query_params=parameters)


def just_arrived() -> bool:
    """Whether the page is being drawn for the first time since it was opened."""
    return st.session_state.get("arrived", True)


def show_error(error: Exception) -> bool:
    """In place of a traceback, which goes to the log."""
    if isinstance(error, FactloupeError):
        st.error(plain(str(error)))
    else:
        logging.getLogger(__name__).error("A page failed", exc_info=error)
        st.error(
            "Something went wrong on this page. Saved verdicts are safe. The server's log has the details."
        )
    return True


@cache
def _scripts() -> str:
    """They run once in a window. Sent as base64, since Streamlit drops a script that seems to hold markup."""
    parts = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in SCRIPTS)
    module = base64.b64encode("".join(f"{{{part}}}" for part in parts).encode()).decode()
    return f'import("data:text/javascript;base64,{module}").then(() => {{ window.factloupeKeys = true; }})'


def _pages() -> dict[str, st.Page]:
    """Those that this person may open. No address leads to any other."""
    if learn_only():
        shown = [entry for entry in PAGES if entry[1] == "learn"]
    else:
        shown = [entry for entry in PAGES if entry[3] is None or allowed(entry[3])]
        shown.append((plain(reviewer() or "Your name"), "you", "person", None))
    return {
        module: st.Page(
            _drawer(module),
            title=title,
            icon=f":material/{icon}:",
            url_path=module if module == "you" else title.lower(),
            default=not place,
        )
        for place, (title, module, icon, _) in enumerate(shown)
    }


def _drawer(module: str) -> Callable[[], None]:
    """The page is imported when first opened, so that none waits for another's libraries."""
    return lambda: importlib.import_module(f"ui.pages.{module}").page()
