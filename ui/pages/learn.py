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
CONTROLS = (
    *("model", "step", "alpha", "k", "blocks", "fit_blocks", "paper_blocks", "pair", "swap"),
    *("transformer", "layer", "head", "pair_step", "pair_layer", "pair_head"),
)
"""The keys of those that are kept in the address. Streamlit remembers them after they have left the page."""


def page() -> None:
    if st.session_state.pop("learn-clearing", False):
        return _after_this_run([])
    if (address := st.session_state.pop("learn-address", None)) is not None:
        for control in CONTROLS:
            st.session_state.pop(control, None)
        st.query_params.from_dict(address)
    if (case := _case_in_view()) is None:
        return _offer()
    workspace = Workspace.find()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Choose another", icon=":material/arrow_back:", on_click=_view)
        if isinstance(case, Post):
            with st.popover(
                "A lesson on this post",
                icon=":material/school:",
                key=f"lessons-{st.query_params.get('lesson')}",
            ):
                for name, each in LESSONS.items():
                    st.button(
                        each.title, key=f"here-{name}", type="tertiary", on_click=_begin_here, args=(name,)
                    )
        st.caption(plain(_about(case)))
    if lesson := LESSONS.get(st.query_params.get("lesson", "")):
        st.info(f"**{lesson.title}.** {lesson.told(st.query_params.get('example'))}")
    analysis = analysis_when_ready(workspace, case)
    if isinstance(case, Post) and isinstance(analysis, PostAnalysis):
        from ui.learn.post import teach_post

        teach_post(workspace, case, analysis, lesson)
    elif isinstance(case, Pair) and isinstance(analysis, PairAnalysis):
        from ui.pair.learn import teach_pair

        teach_pair(workspace, case, analysis)
    elif analysis:
        st.info(f"Learn opens up KhiCL and FACTIFY, and the model in use is {plain(analysis.model)}.")


def _offer() -> None:
    st.subheader("Short lessons", anchor=False)
    with st.container(horizontal=True):
        for name, lesson in LESSONS.items():
            st.button(lesson.title, icon=":material/school:", on_click=_begin, args=(name,))
    st.caption("Each also runs on any other post: open one, and choose A lesson on this post.")
    st.subheader("Or open up an example", anchor=False)
    if example := pick_example():
        _view(example=example)
        st.rerun()
    st.subheader("Or one of your own", anchor=False)
    if case := enter_case("Open up"):
        texts = {side: text for side, text in asdict(case).items() if isinstance(text, str)}
        _view(own="1", **texts if sum(map(len, texts.values())) <= LONGEST_IN_A_LINK else {})
        st.session_state["taught"] = case
        st.rerun()


def _begin(name: str) -> None:
    _view(lesson=name, example=LESSONS[name].example)


def _begin_here(name: str) -> None:
    _view(
        lesson=name,
        **{key: st.query_params[key] for key in ("example", "own", "text") if key in st.query_params},
    )


def _view(**address: str) -> None:
    """Asks for the view at this address, with every control at its default."""
    if "own" not in address:
        st.session_state.pop("taught", None)
    # A control holds on to its part of the address until a run has gone without it, so that comes first.
    st.session_state.update({"learn-clearing": True, "learn-address": address})


@st.fragment(run_every=0.1)
def _after_this_run(calls: list[None]) -> None:
    """Draws nothing, and has the page drawn again once the browser has seen that."""
    if calls:
        st.rerun()
    calls.append(None)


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
