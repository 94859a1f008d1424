"""The entry point, for `factloupe serve` and for `streamlit run streamlit_app.py`."""

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Mount

from desk import background
from desk.web.access import learn_only
from desk.web.gate import Gate
from desk.web.routes import api
from ui import shell

app = st.App(
    shell.main,
    routes=[] if learn_only() else [Mount("/api", api)],
    middleware=[Middleware(Gate)],
    lifespan=None if learn_only() else background.lifespan,
    on_script_error=shell.show_error,
)
