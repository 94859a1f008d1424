"""The words and regions that moved a pair's two scores."""

import streamlit as st

from desk.workspace import Workspace
from engine.attribution.records import PairAttribution, PairWords
from engine.cases import Pair
from engine.factify.records import PairAnalysis
from engine.predictions import PairPrediction
from engine.records import Span
from explain.figures import bars
from explain.pair.quotes import quoted
from explain.pair.wording import PICTURE_NAMES, TEXT_NAMES
from explain.pair.words import word_marks, word_sentence
from explain.post.wording import inexact
from ui.attribution import attribution_when_ready, region_downloads
from ui.figures import show_figure
from ui.pictures import show_picture
from ui.text import marked, plain

BARS = 6


def show_attribution(
    workspace: Workspace, pair: Pair, prediction: PairPrediction, *, key: str, blur: bool = False
) -> None:
    attribution, analysis = attribution_when_ready(workspace, pair, prediction), PairAnalysis.of(prediction)
    if not isinstance(attribution, PairAttribution):
        return
    words, figures = st.columns([3, 2])
    if attribution.words:
        with words:
            _show_words(pair, analysis, attribution.words)
        with figures:
            _show_bars(pair, attribution.words, key)
    else:
        words.caption("No words are weighed, as the entailment model did not read this pair.")
    if attribution.regions and pair.claim_image and analysis.image:
        with figures:
            st.caption(
                f"The claim's picture: + moved the score toward “{PICTURE_NAMES[analysis.image.label]}”."
            )
            show_picture(
                pair.claim_image,
                weights=attribution.regions,
                key=f"{key}-regions",
                blur=blur,
                size=(320, 170),
            )
            if analysis.pictures and analysis.pictures.finding != "doctored":
                st.caption("For two different photos these regions are only a rough guide.")
            region_downloads(pair.claim_image, attribution.regions, key)
    elif analysis.pictures and analysis.pictures.finding == "repost":
        figures.caption("No region is weighed: the pictures match because none differs enough.")


def _show_words(pair: Pair, analysis: PairAnalysis, words: PairWords) -> None:
    st.markdown(plain(word_sentence(words, pair)))
    in_claim, in_document = word_marks(words)
    with st.container(height=240, border=True):
        marked(pair.claim, in_claim)
        st.caption("Document")
        weighty = [Span(start=mark.start, end=mark.end) for mark in in_document if mark.strength > 0.3]
        marked(*quoted(pair.document, [*analysis.evidence, *weighty], in_document))
    st.caption(
        f"Orange, solid line: toward “{TEXT_NAMES[words.toward]}”. Blue, dashed line: away from it. "
        "To test a word, delete it under What if."
    )
    if warning := inexact(words.completeness):
        st.warning(warning)


def _show_bars(pair: Pair, words: PairWords, key: str) -> None:
    named = [
        (f"{text[word.start : word.end][:24]} ({side})", word.weight)
        for side, text, weights in (
            ("claim", pair.claim, words.claim),
            ("document", pair.document, words.document),
        )
        for word in weights
    ]
    names, values = zip(*sorted(named, key=lambda entry: -abs(entry[1]))[:BARS], strict=True)
    show_figure(
        bars(names, values, f"log-odds of “{TEXT_NAMES[words.toward]}”"), key=f"{key}-words", name="words"
    )
