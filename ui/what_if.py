"""Change the input, and see both scores side by side."""

from dataclasses import replace
from functools import partial

import streamlit as st

from desk.scoring.what_if import predict_what_if
from desk.workspace import Workspace
from engine.cases import Case, Pair
from engine.errors import FactloupeError
from engine.factify.records import PairAnalysis
from engine.khicl.records import PostAnalysis, entities_of
from engine.pictures import picture_bytes
from engine.predictions import Prediction
from engine.records import Box, Picture
from explain.pair import wording
from explain.post.priority import headline
from explain.what_if import covered
from ui.background import when_ready
from ui.inputs import lettering_button, picture_input
from ui.pictures import show_picture
from ui.text import plain


def what_if(workspace: Workspace, case: Case, analysis: Prediction, *, key: str, blur: bool = False) -> None:
    try:
        changed, dropped = _changes(case, analysis, key, blur)
        work = partial(predict_what_if, workspace, case, analysis, changed, dropped)
        after = when_ready(("what if", case, analysis, changed, dropped), work, "Scoring the change")
    except FactloupeError as error:
        st.warning(plain(str(error)))
        return
    for title, result, column in zip(
        ["As it is", "With the change"], [analysis, after], st.columns(2), strict=True
    ):
        if result:
            column.markdown(f"**{title}**  \n{_in_short(result)}")
    left_out = " Both leave out near-copies and earlier checks." if analysis.kind == "post" else ""
    st.caption(f"The item itself does not change.{left_out}")


def _changes(case: Case, analysis: Prediction, key: str, blur: bool) -> tuple[Case, tuple[str, ...]]:
    left, right = st.columns(2)
    with right:
        image = _changed_picture(case.picture, key, blur)
    with left:
        if isinstance(case, Pair):
            claim = st.text_area("Claim", case.claim, key=f"{key}-claim")
            document = st.text_area("Document", case.document, height=160, key=f"{key}-document")
            return Pair(claim, document, image, case.document_image), ()
        st.session_state.setdefault(f"{key}-text", case.text)
        text = st.text_area("Text", key=f"{key}-text")
        if isinstance(analysis, PostAnalysis) and analysis.lettering and case.image:
            lettering_button(picture_bytes(case.image), f"{key}-text")
        linked = dict.fromkeys(entity.label for entity in entities_of(analysis) if entity.node)
        dropped = st.multiselect("Drop entities", linked, key=f"{key}-dropped", select_all=False)
        return replace(case, text=text, image=image), tuple(dropped)


def _changed_picture(original: Picture | None, key: str, blur: bool) -> Picture | None:
    picture = picture_input("Swap the picture", f"{key}-swap") or original
    if picture and st.checkbox("Cover a region", key=f"{key}-cover"):
        left, right = st.slider("Left to right", 0, 100, (25, 75), format="%d%%", key=f"{key}-across")
        top, bottom = st.slider("Top to bottom", 0, 100, (25, 75), format="%d%%", key=f"{key}-down")
        picture = covered(
            picture, [Box(left=left / 100, top=top / 100, right=right / 100, bottom=bottom / 100)]
        )
    if picture and picture is not original:
        show_picture(picture, key=key, blur=blur, size=(300, 160))
    return picture


def _in_short(analysis: Prediction) -> str:
    if analysis.kind == "post":
        alone = analysis.with_copies(0).with_earlier_check(0)
        names = {"priority": "Priority", "rumor_probability": "Rumor score", "mismatch": "Picture mismatch"}
        numbers = [f"{names[name]} {value:.1%}" for name, value in alone.scores.items() if value is not None]
        return f"{headline(alone)}  \n{' · '.join(numbers)}"
    said = PairAnalysis.of(analysis)
    lines = [
        wording.text_headline(said),
        said.doubt or (said.text and wording.chances(said.text, wording.TEXT_NAMES)),
        said.image and wording.picture_headline(said),
        said.image and wording.chances(said.image, wording.PICTURE_NAMES),
    ]
    return "  \n".join(plain(line) for line in lines if line)
