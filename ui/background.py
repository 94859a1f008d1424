"""Runs the models' work beside the page, so that no button has to wait for it."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

import streamlit as st
from cachetools import LRUCache

from desk.jobs.processes import in_model_process
from ui.status import show_downloads

Result = TypeVar("Result")

_callers = ThreadPoolExecutor(4)


def when_ready(key: Hashable, work: Callable[[], Result], doing: str = "Working") -> Result | None:
    """The result once there is one. Until then it says so, and redraws the page when it is done.

    `work` is sent to the model process, so it is a `partial` of a function outside `ui`.
    `key` must change whenever the result would. A failure is raised once, and tried again after that.
    """
    future = _started(key, work)
    if not wait([future], timeout=0.05).done:
        _waiting(future, doing)
        return None
    return waited_for(key, work)


def waited_for(key: Hashable, work: Callable[[], Result]) -> Result:
    """As `when_ready`, for short work without which the rest of the page cannot be drawn."""
    if (future := _started(key, work)).exception():
        del st.session_state["background"][key]
    return future.result()


def _started(key: Hashable, work: Callable[[], Result]) -> Future[Result]:
    started: LRUCache[Hashable, Future[Result]] = st.session_state.setdefault("background", LRUCache(16))
    if key not in started:
        started[key] = _callers.submit(in_model_process, work)
    return started[key]


@st.fragment(run_every=0.25)
def _waiting(future: Future[Result], doing: str) -> None:
    if future.done():
        st.rerun()
    st.caption(f":material/hourglass_top: {doing}…")
    show_downloads(st.container())
