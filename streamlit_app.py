"""The entry point, for `factloupe serve` and for `streamlit run streamlit_app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from desk.web.gate import Gate
from ui import shell

app = st.App(shell.main, middleware=[Middleware(Gate)], on_script_error=shell.show_error)
