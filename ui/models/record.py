"""A model's card, and its record on the desk's labels."""

from collections.abc import Sequence
from operator import eq, itemgetter
from pathlib import Path

import streamlit as st
from more_itertools import map_reduce

from assets import ASSETS
from desk.learning.comparison import Graded
from desk.learning.scorecard import scorecard
from desk.storage.loading import find_item
from desk.workspace import Workspace
from engine.cases import SIDES, Question
from engine.folders import CARD
from explain.findings import label_name, label_words
from explain.reliability import confusion_chart, reliability_chart
from ui.figures import show_figure
from ui.items import excerpt, open_button
from ui.text import marked, plain

ENOUGH = 50
LISTED = 100


def show_record(workspace: Workspace, folder: Path) -> None:
    record, overruled, card = st.tabs(
        ["On the desk's labels", "Where the desk overruled it", "Card"], key="record", on_change="rerun"
    )
    if card.open:
        text = (folder / CARD).read_text(encoding="utf-8") if (folder / CARD).exists() else "It has no card."
        with card:
            if folder.is_relative_to(ASSETS):
                st.markdown(text.partition("\n")[2].replace("\n## ", "\n#### "))
            else:  # It may come from another desk.
                marked(text)
        return
    found = scorecard(workspace, folder)
    with record if record.open else overruled:
        if not found:
            st.info(
                "No item that this model scored, and did not learn from, has a settled label yet. "
                "Give verdicts under Review."
            )
        elif record.open:
            for question, answers in map_reduce(found, lambda each: each[1].question, itemgetter(1)).items():
                _show_figures(question, answers)
        else:
            _show_overruled(workspace, found)


def _show_overruled(workspace: Workspace, found: Sequence[tuple[str, Graded]]) -> None:
    wrong = [(id, each) for id, each in found if each.output.label != each.truth and not each.output.doubted]
    st.caption(f"{len(wrong):,} in all, the model's surest first.")
    entries = [
        (
            id,
            f"model: {label_words(question, said.label)} {said.probability:.0%}; "
            f"desk: {label_name(question, truth)}",
        )
        for id, (question, truth, said) in sorted(wrong, key=lambda each: -each[1].output.probability)
    ]
    list_items(workspace, entries, "overruled")


def _show_figures(question: Question, found: Sequence[Graded]) -> None:
    side, truth, said = SIDES[question], [each.truth for each in found], [each.output.label for each in found]
    few = " That is too few to judge it by." if len(found) < ENOUGH else ""
    right = sum(map(eq, truth, said))
    st.markdown(f"Its likeliest label matches the desk's on {right:,} of {len(found):,} {side}s.{few}")
    meant = ["rumor"] * len(found) if side == "post" else said
    reliability = reliability_chart(
        list(map(eq, truth, meant)),
        [each.output.probabilities[label] for each, label in zip(found, meant, strict=True)],
        "rumor" if side == "post" else "its likeliest label",
    )
    named = ([label_name(question, label) for label in labels] for labels in (truth, said))
    charts = {"reliability": reliability, "confusion": confusion_chart(*named)}
    for (name, chart), column in zip(charts.items(), st.columns(2), strict=True):
        with column:
            show_figure(chart, key=f"{name}-{side}", name=name)


def list_items(workspace: Workspace, entries: Sequence[tuple[str, str]], key: str) -> None:
    """Each is an item's id and a remark. An item that has since been erased is left out."""
    with st.container(height=360 if len(entries) > 8 else "content", gap=None, border=False):
        for place, (id, remark) in enumerate(entries[:LISTED]):
            if item := find_item(workspace, id):
                label = f"{plain(excerpt(item, 90))} :gray[{plain(remark)}]"
                open_button(workspace, item, label, key=f"{key}-{place}", type="tertiary")
