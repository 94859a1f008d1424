"""What the machine is doing: downloads, and the device that the models run on."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import add_script_run_ctx

from desk.jobs.processes import model_status
from ui.text import plain


def show_downloads(place: DeltaGenerator) -> None:
    for name, share in model_status().downloads.items():
        place.progress(share, f"Downloading {plain(name)}: {share:.0%}. This happens once.")


@contextmanager
def downloads_shown() -> Iterator[None]:
    """A page that waits for a model cannot draw, so another thread draws the progress for it."""
    place, finished = st.empty(), threading.Event()

    def watch() -> None:
        shown: dict[str, float] = {}
        while not finished.wait(0.5):
            if (current := model_status().downloads) != shown:
                place.empty()
                show_downloads(place)
                shown = current
        if shown:
            place.empty()

    watcher = add_script_run_ctx(threading.Thread(target=watch, daemon=True))
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()


def show_device() -> None:
    """Only once a model has been used, since asking earlier would load torch."""
    if name := model_status().device:
        st.caption(f"Models run on: {plain(name)}")
