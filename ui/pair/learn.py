"""FACTIFY step by step, for the Learn page. The step, layer and head are kept in the page's address."""

from functools import partial

import streamlit as st

from desk.scoring.explaining import pair_attention
from desk.workspace import Workspace
from engine.cases import Pair
from engine.errors import FactloupeError
from engine.factify.records import PairAnalysis
from explain.diagrams import ATTRIBUTION, EVIDENCE, FACTIFY_BLOCKS, PAIR_STEPS, READING
from explain.figures import heat_map
from explain.pair import wording
from explain.pair.grid import grid_chart, labels_by_rule
from ui.background import when_ready
from ui.figures import show_figure
from ui.learn.drawings import show_diagram, show_heads
from ui.pair.attribution import show_attribution
from ui.pair.view import show_claim, show_sources
from ui.text import plain

MOST_TOKENS = 60


def teach_pair(workspace: Workspace, pair: Pair, analysis: PairAnalysis) -> None:
    show_claim(pair, analysis)
    show_diagram(FACTIFY_BLOCKS, "pair_step", EVIDENCE)
    step = st.segmented_control(
        "Step", PAIR_STEPS, default=EVIDENCE, required=True, key="pair_step", bind="query-params"
    )
    if step == EVIDENCE:
        st.markdown(
            "**Find the evidence.** Sentences are ranked by meaning and by the rare words that they share "
            "with the claim. The best are read one by one for their stance, and then together. The pictures "
            "are lined up by their keypoints and subtracted; if they do not line up, they are compared as "
            "scenes."
        )
        show_sources(pair, analysis, key="learn-pair")
    elif step == READING:
        st.markdown(
            "**Where the model looked.** Each row is a token, and sums to 1. Attention is not a cause."
        )
        _show_attention(workspace, pair, analysis)
    elif step == ATTRIBUTION:
        st.markdown(
            "**What moved the score.** Each word's share of the change as all the words come into view."
        )
        show_attribution(workspace, pair, analysis, key="learn-pair")
    else:
        _show_grid(analysis)


def _show_grid(analysis: PairAnalysis) -> None:
    st.markdown(
        "**From two sub-labels to one label.** FACTIFY defines the five cells in bold. The other four need a "
        "rule: the paper's 4A or 4B, or Factloupe's default. Percentages take the halves as independent."
    )
    show_figure(grid_chart(analysis), key="learn-grid", name="grid")
    if analysis.text:
        labels = labels_by_rule(analysis.text.label, analysis.image.label if analysis.image else None)
        said = "; ".join(f"{label} by {wording.RULE_NAMES[rule]}" for rule, label in labels.items())
        st.markdown(plain(f"This pair, in the outlined cell, is {said}."))


def _show_attention(workspace: Workspace, pair: Pair, analysis: PairAnalysis) -> None:
    try:
        work = partial(pair_attention, workspace, pair, analysis.model)
        found = when_ready(("pair attention", pair, analysis.model), work, "Reading the pair")
    except FactloupeError as error:
        st.warning(plain(str(error)))
        return
    if found is None:
        return
    tokens, attention = found
    if not tokens:
        st.info("The entailment model did not read this pair, so it has no attention to show.")
        return
    left, right = st.columns([2, 3], gap="large")
    layer = left.slider("Layer", 1, attention.shape[0], 9, key="pair_layer", bind="query-params")
    head = left.slider(
        "Head (0 is their mean)", 0, attention.shape[1], 0, key="pair_head", bind="query-params"
    )
    with left:
        show_heads(
            attention,
            layer,
            head,
            key="pair-heads",
            on_pick=lambda layer, head: st.session_state.update(pair_layer=layer, pair_head=head),
        )
    weights = attention[layer - 1, head - 1] if head else attention[layer - 1].mean(0)
    rows = list(range(len(tokens)))
    if len(tokens) > MOST_TOKENS:
        rows = [0, *rows[tokens.index("[SEP]") + 1 :]]
        right.caption("The text is long, so the rows are only the summary token and the claim's tokens.")
    with right:
        chart = heat_map(weights[rows], [tokens[row] for row in rows], tokens)
        show_figure(chart, key="learn-pair-attention", name="attention")
