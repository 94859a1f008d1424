"""Labels as people spell them."""

from typing import get_args

from desk.intake.columns import simplified
from engine.cases import PostLabel, SubLabel
from engine.factify.rules import SUB_LABELS

_POST: dict[str, PostLabel] = {
    "rumor": "rumor",
    "rumour": "rumor",
    "nonrumor": "non-rumor",
    "nonrumour": "non-rumor",
}
_SUB: dict[str, SubLabel] = {label.replace("_", ""): label for label in get_args(SubLabel)}
_FIVE_WAY = {label.replace("_", "").lower(): sub_labels for label, sub_labels in SUB_LABELS.items()}


def _bare(given: str) -> str:
    return simplified(given[:40]).replace("_", "")


def post_label(given: str) -> PostLabel | None:
    return _POST.get(_bare(given))


def sub_label(given: str) -> SubLabel | None:
    return _SUB.get(_bare(given))


def five_way_label(given: str) -> tuple[SubLabel | None, SubLabel | None]:
    return _FIVE_WAY.get(_bare(given), (None, None))
