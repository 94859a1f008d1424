"""Look-ups at Google Fact Check Tools and Wikipedia, each on a click."""

from functools import partial
from urllib.parse import urlsplit

import streamlit as st

from desk.jobs.processes import in_model_process
from desk.library.online import google, wikipedia
from desk.library.online.asking import MAX_WORDS
from desk.scoring.consulting import read_passages
from desk.storage.settings import read_settings
from desk.workspace import Workspace
from engine.environment import environment
from engine.errors import FactloupeError
from engine.retrieval.records import Passage
from ui.library.entries import Attach, show_check, show_passage
from ui.text import plain


def show_look_ups(
    workspace: Workspace, claim: str, language: str, *, key: str, attach: Attach | None
) -> None:
    if not read_settings(workspace).look_ups:
        return
    with st.expander("Look it up online", key=f"{key}-online"):
        with st.form(f"{key}-look-up", border=False, enter_to_submit=False):
            words = st.text_input("The words to send", " ".join(claim.split())[:MAX_WORDS], MAX_WORDS).strip()
            hosts = [
                urlsplit(url).hostname
                for url in (environment().google_url, wikipedia.wikipedia_url(language))
            ]
            st.caption(
                plain(
                    f"Only these words are sent, from the desk's server: to {hosts[0]} with the desk's key, "
                    f"or to {hosts[1]}. A few telling words find more than a sentence."
                )
            )
            with st.container(horizontal=True):
                asked = [
                    name for name in (google.NAME, wikipedia.NAME) if st.form_submit_button(f"Send to {name}")
                ]
        if asked and words:
            _ask(workspace, asked[0], words, claim, language, key)
        if (answer := st.session_state.get("looked up")) and answer[0] == key:
            _, service, draws = answer
            st.caption(f"{service} found {len(draws) or 'nothing'}.")
            for place, draw in enumerate(draws):
                draw(key=f"{key}-online-{place}", attach=attach)


def _ask(workspace: Workspace, service: str, words: str, claim: str, language: str, key: str) -> None:
    st.session_state.pop("looked up", None)
    try:
        with st.spinner(f"Asking {service}"):
            if service == google.NAME:
                draws = [partial(show_check, check, "") for check in google.search_google(workspace, words)]
            else:
                articles = wikipedia.search_wikipedia(workspace, words, language)
                openings = [Passage(**dict(each), score=0) for each in articles]
                read = in_model_process(read_passages, workspace, claim, openings) if openings else ()
                draws = [partial(show_passage, passage) for passage in read]
    except FactloupeError as error:
        st.error(plain(str(error)))
    else:
        st.session_state["looked up"] = key, service, draws
