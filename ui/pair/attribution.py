"""The words and regions that moved a pair's two scores."""

import io
from functools import partial

import streamlit as st

from desk.explaining import attribute
from desk.workspace import Workspace
from engine.cases import Pair
from engine.errors import FactloupeError
from engine.factify.records import PairAnalysis
from engine.pictures import open_picture
from engine.records import Picture
from explain.figures import bars
from explain.overlay import overlaid
from explain.pair.quotes import quoted
from explain.pair.records import PairWords
from explain.pair.wording import PICTURE_NAMES, TEXT_NAMES
from explain.post.wording import inexact
from ui.background import when_ready
from ui.figures import data_download, show_figure
from ui.pictures import show_picture
from ui.text import marked, plain

BARS = 6


def show_attribution(
    workspace: Workspace, pair: Pair, analysis: PairAnalysis, *, key: str, blur: bool = False
) -> None:
    try:
        work = partial(attribute, workspace, pair, analysis)
        task = ("attribution", pair, analysis.model_dump_json())
        attribution = when_ready(task, work, "Working out the words and regions")
    except FactloupeError as error:
        st.warning(plain(str(error)))
        return
    if attribution is None:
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
            _show_regions(pair.claim_image, attribution.regions, key, blur)
    elif analysis.pictures and analysis.pictures.finding == "repost":
        figures.caption("No region is weighed: the pictures match because none differs enough.")


def _show_words(pair: Pair, analysis: PairAnalysis, words: PairWords) -> None:
    st.markdown(plain(words.sentence(pair)))
    in_claim, in_document = words.marks()
    with st.container(height=240, border=True):
        marked(pair.claim, in_claim)
        st.caption("Document")
        marked(*quoted(pair.document, analysis.evidence, in_document))
    st.caption(
        f"Orange, solid line: toward “{TEXT_NAMES[words.toward]}”. Blue, dashed line: away from it. "
        "These weights are a rough guide: test a word by deleting it under What if."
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


def _show_regions(picture: Picture, regions: list[list[float]], key: str, blur: bool) -> None:
    def as_png() -> bytes:
        overlaid(open_picture(picture), weights=regions).save(content := io.BytesIO(), "PNG")
        return content.getvalue()

    show_picture(picture, weights=regions, key=f"{key}-regions", blur=blur, size=(320, 170))
    with st.container(horizontal=True):
        st.download_button(
            "Image",
            as_png,
            "regions.png",
            "image/png",
            key=f"{key}-png",
            type="tertiary",
            icon=":material/download:",
            on_click="ignore",
        )
        data_download(regions, key=f"{key}-regions", name="regions")
