"""Learn: the models laid open for a class. It stores nothing, and its address holds the view."""

from dataclasses import asdict

import streamlit as st

from desk.intake.samples import samples
from desk.workspace import Workspace
from engine.cases import Case, Pair, Post
from engine.factify.records import PairAnalysis
from engine.khicl.records import PostAnalysis
from explain.post.lessons import LESSONS
from ui.choose import enter_case, pick_example
from ui.scoring import analysis_when_ready
from ui.text import plain

LONGEST_IN_A_LINK = 1500


def page() -> None:
    if (case := _case_in_view()) is None:
        return _offer()
    workspace = Workspace.find()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Choose another", icon=":material/arrow_back:", on_click=_view)
        st.caption(plain(_about(case)))
    if lesson := LESSONS.get(st.query_params.get("lesson", "")):
        st.info(f"**{lesson.title}.** {lesson.text}")
    analysis = analysis_when_ready(workspace, case)
    if isinstance(case, Post) and isinstance(analysis, PostAnalysis):
        from ui.learn.post import teach_post

        teach_post(workspace, case, analysis, lesson.step if lesson else None)
    elif isinstance(case, Pair) and isinstance(analysis, PairAnalysis):
        from ui.pair.learn import teach_pair

        teach_pair(workspace, case, analysis)
    elif analysis:
        st.info(f"Learn opens up KhiCL and FACTIFY, and the model in use is {plain(analysis.model)}.")


def _offer() -> None:
    st.subheader("Three short lessons", anchor=False)
    with st.container(horizontal=True):
        for name, lesson in LESSONS.items():
            st.button(lesson.title, icon=":material/school:", on_click=_begin, args=(name,))
    st.subheader("Or open up an example", anchor=False)
    if example := pick_example():
        _view(example=example)
        st.rerun()
    st.subheader("Or one of your own", anchor=False)
    if case := enter_case("Open up"):
        texts = {side: text for side, text in asdict(case).items() if isinstance(text, str)}
        _view(**texts if sum(map(len, texts.values())) <= LONGEST_IN_A_LINK else {})
        st.session_state["taught"] = case
        st.query_params["own"] = "1"
        st.rerun()


def _begin(name: str) -> None:
    _view(lesson=name, example=LESSONS[name].example)


def _view(**address: str) -> None:
    st.session_state.pop("taught", None)
    for name in ("lesson", "example", "own", "text", "claim", "document"):
        st.query_params.pop(name, None)
    st.query_params.update(address)


def _case_in_view() -> Case | None:
    address = st.query_params
    if sample := samples().get(address.get("example", "")):
        return sample.case
    if "own" in address and "taught" in st.session_state:
        return st.session_state["taught"]
    if address.get("claim") or address.get("document"):
        return Pair(address.get("claim", ""), address.get("document", ""))
    return Post(address["text"]) if address.get("text") else None


def _about(case: Case) -> str:
    if sample := samples().get(st.query_params.get("example", "")):
        return f"An invented text. {sample.credit} This page's address reopens this view."
    return (
        "Nothing is stored. This page's address reopens this view with a short text, but not with a picture."
    )
