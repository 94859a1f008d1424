"""The inbox's rows and columns."""

from pathlib import Path
from typing import Any

import streamlit as st

from desk.records import Item
from desk.review.inbox import Line
from desk.review.rules import Visible, visible
from engine.factify.records import PairAnalysis
from engine.khicl.records import main_claim
from explain.pair import wording
from explain.post import priority
from ui.pictures import address_of
from ui.review.lines import holder_of, status_of
from ui.text import shortened

THUMBNAIL_SIDE = 128
ROW_HEIGHT = 62
"""Above four times the font's size, a cell wraps its text."""


def columns(open_key: str) -> dict[str, Any]:
    config = st.column_config
    return {
        "Open": config.ButtonColumn("", width=54, type="tertiary", key=open_key),
        "Picture": config.ImageColumn(width=70),
        "Claim": config.TextColumn(width=345),
        "Priority": config.ProgressColumn(width=95, min_value=0, max_value=100, format="%d%%"),
        "Why": config.TextColumn(width=210),
        "Language": config.TextColumn(width=72),
        "Copies": config.NumberColumn(width=58),
        "Earlier check": config.TextColumn(width=115),
        "Status": config.TextColumn(width=115),
        "Holder": config.TextColumn(width=100),
    }


def as_row(line: Line, reviewer: str | None, blur: bool) -> dict[str, Any]:
    item = line.item
    seen = visible(item, reviewer)
    picture = item.picture if isinstance(item.picture, Path) else None
    return {
        "Open": "Open",
        "Picture": picture and address_of(picture, THUMBNAIL_SIDE, blur=blur),
        "Claim": shortened(_claim(item, seen), 600) or f"(no text) {item.id}",
        "Priority": round(100 * seen.analysis.risk) if seen.analysis else None,
        "Why": _reason(item, seen),
        "Language": getattr(item.analysis, "language", None),
        "Copies": line.copies or None,
        "Earlier check": seen.earlier_check,
        "Status": status_of(line, reviewer),
        "Holder": holder_of(line),
    }


def _claim(item: Item, seen: Visible) -> str:
    """As worded, or else as marked. A short text is given whole, since one sentence may lack its subject."""
    if seen.wording and seen.wording.claim:
        return seen.wording.claim
    return item.text if 0 < len(item.text.strip()) <= 200 else main_claim(item.text, seen.analysis)


def _reason(item: Item, seen: Visible) -> str:
    if seen.hidden:
        return "Hidden: blind review"
    if (analysis := seen.analysis) is None:
        return item.problem or "Not scored yet"
    if analysis.kind == "post":
        return priority.reason(analysis) or priority.headline(analysis)
    pair = PairAnalysis.of(analysis)
    sides = (pair.text, wording.text_headline), (pair.image, wording.picture_headline)
    return ". ".join(headline(pair) for judged, headline in sides if judged)
