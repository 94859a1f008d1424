"""A model's card, and its record on the desk's labels."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st
from more_itertools import map_reduce

from assets import ASSETS
from desk.learning.scorecard import Scorecard, scorecards
from desk.storage.loading import find_item
from desk.workspace import Workspace
from engine.folders import CARD, version_of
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
    scorecard = scorecards(workspace).get(version_of(folder), Scorecard())
    with record if record.open else overruled:
        if not scorecard.answers:
            st.info("No item that this model scored has a settled label yet. Give verdicts under Review.")
        elif record.open:
            _show_figures(scorecard)
        else:
            found = sorted(scorecard.overruled, key=lambda entry: -entry[1].probabilities[entry[1].said])
            st.caption(f"{len(found):,} in all, the model's surest first.")
            list_items(
                workspace,
                [
                    (id, f"model: {each.said} {each.probabilities[each.said]:.0%}; desk: {each.truth}")
                    for id, each in found
                ],
                "overruled",
            )


def _show_figures(scorecard: Scorecard) -> None:
    for side, found in map_reduce(scorecard.answers, lambda answer: answer.side).items():
        right = sum(answer.said == answer.truth for answer in found)
        few = " That is too few to judge it by." if len(found) < ENOUGH else ""
        st.markdown(f"Its likeliest label matches the desk's on {right:,} of {len(found):,} {side}s.{few}")
        meant = ["rumor" if side == "post" else answer.said for answer in found]
        reliability = reliability_chart(
            [answer.truth == label for answer, label in zip(found, meant, strict=True)],
            [answer.probabilities[label] for answer, label in zip(found, meant, strict=True)],
            "rumor" if side == "post" else "its likeliest label",
        )
        confusion = confusion_chart([answer.truth for answer in found], [answer.said for answer in found])
        for name, chart, column in zip(
            ["reliability", "confusion"], [reliability, confusion], st.columns(2), strict=True
        ):
            with column:
                show_figure(chart, key=f"{name}-{side}", name=name)


def list_items(workspace: Workspace, entries: Sequence[tuple[str, str]], key: str) -> None:
    """Each is an item's id and a remark. An item that has since been erased is left out."""
    with st.container(height=360 if len(entries) > 8 else "content", gap=None, border=False):
        for place, (id, remark) in enumerate(entries[:LISTED]):
            if item := find_item(workspace, id):
                label = f"{plain(excerpt(item, 90))} :gray[{plain(remark.replace('_', ' '))}]"
                open_button(workspace, item, label, key=f"{key}-{place}", type="tertiary")
