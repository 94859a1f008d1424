"""A claim and its document, what the model suggests of each half, and the evidence."""

import streamlit as st

from desk.workspace import Workspace
from engine.cases import Pair, SubLabel
from engine.factify.records import PairAnalysis
from engine.predictions import Judgement, PairPrediction
from explain.pair import wording
from explain.pair.quotes import evidence_key, evidence_marks, quoted
from ui.pair.attribution import show_attribution
from ui.pair.pictures import show_pictures
from ui.text import marked, plain

SHORT_DOCUMENT = 700
_LOOKS: dict[SubLabel | None, tuple[str, str]] = {
    "entailed": ("blue", "link"),
    "not_entailed": ("gray", "link_off"),
    "refuted": ("orange", "block"),
    None: ("gray", "help"),
}


def show_pair(
    workspace: Workspace, pair: Pair, prediction: PairPrediction | None, *, key: str, blur: bool = False
) -> None:
    analysis = PairAnalysis.of(prediction) if prediction else None
    show_claim(pair, analysis)
    if prediction is None or analysis is None:
        show_sources(pair, None, key=key, blur=blur)
        return
    evidence, moved = st.tabs(["Evidence", "What moved the score"], key=f"{key}-tabs", on_change="rerun")
    if evidence.open:
        with evidence:
            show_sources(pair, analysis, key=key, blur=blur)
    if moved.open:
        with moved:
            show_attribution(workspace, pair, prediction, key=key, blur=blur)
    st.caption(plain(" ".join([wording.label_sentence(analysis), *analysis.notes])))


def show_claim(pair: Pair, analysis: PairAnalysis | None) -> None:
    """The claim, and under it both sub-labels."""
    with st.container(height=110 if len(pair.claim) > 350 else "content", border=False, gap="xxsmall"):
        st.caption("Claim" if pair.claim.strip() else "The claim has no text.")
        if pair.claim.strip():
            marked(pair.claim)
    if analysis is None:
        return
    pictured = pair.claim_image is not None or pair.document_image is not None
    text, *picture = st.columns(2 if pictured else 1, border=True)
    with text, st.container(gap="xxsmall"):
        _show_half(
            wording.text_headline(analysis),
            analysis.text,
            wording.TEXT_NAMES,
            analysis.doubt,
        )
        for sentence in wording.details(pair, analysis):
            st.markdown(plain(sentence))
    if pictured:
        with picture[0]:
            _show_half(wording.picture_headline(analysis), analysis.image, wording.PICTURE_NAMES)
    if warning := wording.picture_warning(analysis):
        st.warning(warning, icon=":material/warning:")


def show_sources(pair: Pair, analysis: PairAnalysis | None, *, key: str, blur: bool = False) -> None:
    _show_document(pair.document, analysis, key)
    if pair.claim_image is not None or pair.document_image is not None:
        show_pictures(pair, analysis.pictures if analysis else None, key=key, blur=blur)


def _show_half(
    headline: str, judgement: Judgement | None, names: dict[SubLabel, str], doubt: str | None = None
) -> None:
    sure = judgement and not doubt and judgement.suggestion != "unsure"
    colour, icon = _LOOKS[judgement.label if judgement and sure else None]
    with st.container(gap="xxsmall"):
        st.markdown(f":{colour}[:material/{icon}:] **{headline}**")
        if detail := doubt or (judgement and wording.chances(judgement, names)):
            st.caption(plain(detail))


def _show_document(document: str, analysis: PairAnalysis | None, key: str) -> None:
    if not document.strip():
        st.caption("The document has no text.")
        return
    evidence = analysis.evidence if analysis else ()
    marks = evidence_marks(evidence)
    with st.container(gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("Document, with the evidence marked" if evidence else "Document")
            if evidence and len(document) > SHORT_DOCUMENT and not st.toggle("All of it", key=f"{key}-whole"):
                document, marks = quoted(document, evidence, marks)
        with st.container(height=270 if len(document) > SHORT_DOCUMENT else "content", border=False):
            marked(document, marks)
        if evidence:
            st.caption(evidence_key(evidence))
