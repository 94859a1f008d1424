"""Runs slow work beside the page, so that no button has to wait for it."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

import streamlit as st
from cachetools import LRUCache

from engine.backbones.downloads import DOWNLOADS
from ui.status import show_downloads

Result = TypeVar("Result")

_workers = ThreadPoolExecutor(4)


def when_ready(key: Hashable, work: Callable[[], Result], doing: str = "Working") -> Result | None:
    """The result once there is one. Until then it says so, and redraws the page when it is done.

    `key` must change whenever the result would. A failure is raised once, and tried again after that.
    """
    started: LRUCache[Hashable, Future[Any]] = st.session_state.setdefault("background", LRUCache(16))
    if key not in started:
        started[key] = _workers.submit(work)
    future = started[key]
    if not wait([future], timeout=0.05).done:
        _waiting(future, doing)
        return None
    if future.exception():
        del started[key]
    return future.result()


@st.fragment(run_every=0.25)
def _waiting(future: Future[Any], doing: str) -> None:
    if future.done():
        st.rerun()
    st.caption(f":material/hourglass_top: {doing}…")
    show_downloads(st.container(), dict(DOWNLOADS))
