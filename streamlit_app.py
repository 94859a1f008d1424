"""The entry point, for `factloupe serve` and for `streamlit run streamlit_app.py`."""

import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Mount

from desk.jobs.processes import running
from desk.log import start_log
from desk.web.access import learn_only
from desk.web.gate import Gate
from desk.web.routes import api
from desk.web.scripts import NETWORK
from desk.workspace import Workspace
from ui import shell


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    url = f"http://{st.get_option('browser.serverAddress')}:{st.get_option('server.port')}"
    print(f"Factloupe is at {url}. Press Ctrl-C to stop it.", file=sys.stderr)
    if not st.get_option("server.headless"):  # Streamlit opens a window for a script, but not for an App.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    workspace = None if learn_only() else Workspace.find()
    start_log(workspace)
    with running(workspace):
        yield


app = st.App(
    shell.main,
    routes=[NETWORK] if learn_only() else [NETWORK, Mount("/api", api)],
    middleware=[Middleware(Gate)],
    lifespan=lifespan,
    on_script_error=shell.show_error,
)
