"""The downloads of an item's report, and of its ClaimReview markup."""

from functools import partial

import streamlit as st

from desk.exports.claim_review import claim_review, for_a_page
from desk.jobs.processes import in_model_process
from desk.records import Item
from desk.review.checked import stored_as
from desk.review.rules import NotAllowedError, is_hidden
from desk.states import Status
from desk.storage.loading import find_item
from desk.storage.settings import read_settings
from desk.workspace import Workspace
from engine.cases import Case
from engine.predictions import Prediction
from ui.people import reviewer


def report_buttons(
    workspace: Workspace, case: Case, item: Item | None, analysis: Prediction | None, *, key: str
) -> None:
    """`item` is the case as it is stored, if it is."""
    id = item.id if item else None
    offers: dict[str, tuple[Prediction | None, str]] = {
        "Report": (None, "The finding, as one file that opens offline. It has no private note.")
    }
    if analysis:
        offers["With the model's charts"] = analysis, "The report, with the model's reasons as an appendix."
    for place, (label, (appendix, about)) in enumerate(offers.items()):
        st.download_button(
            label,
            partial(_written, workspace, case, id, appendix, reviewer()),
            "factloupe-report.html",
            "text/html",
            key=f"{key}-report-{place}",
            help=about,
            type="tertiary",
            icon=":material/bar_chart:" if appendix else ":material/description:",
            on_click="ignore",
        )
    if item and item.status == Status.DONE:
        _markup_button(workspace, item, key)


def _markup_button(workspace: Workspace, item: Item, key: str) -> None:
    settings = read_settings(workspace)
    if review := claim_review(item, settings):
        lacking = {
            "It is a draft until the verdict has the published article's link.": "url" not in review,
            "It has no author until an admin names the desk's organisation.": "author" not in review,
        }
        st.download_button(
            "ClaimReview",
            b'<script type="application/ld+json">%s</script>\n' % for_a_page(review),
            "claimreview.txt",
            "text/plain",
            key=f"{key}-markup",
            help=" ".join(["Markup to paste into the article's page.", *filter(lacking.get, lacking)]),
            type="tertiary",
            icon=":material/code:",
            on_click="ignore",
        )


def _written(
    workspace: Workspace, case: Case, id: str | None, analysis: Prediction | None, name: str | None
) -> str:
    """From what is stored at the click, which may be newer than the page."""
    from desk.exports.report import report

    item = find_item(workspace, id) if id else stored_as(workspace, case)
    if item and is_hidden(item, name):
        raise NotAllowedError("Blind review hides this item's report until your own verdict is in.")
    if analysis:
        return in_model_process(report, workspace, case, analysis, item)
    return report(workspace, case, None, item)
