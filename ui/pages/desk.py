"""Desk: progress, agreement, an item's history and the desk's settings. For admins."""

import streamlit as st
from pydantic import ValidationError

from desk.review.agreement import WINDOW, agreement
from desk.review.people import issued_tokens
from desk.states import Status
from desk.storage import progress
from desk.storage.loading import find_item
from desk.storage.settings import Settings, columns_of, read_settings, set_review, write_settings
from desk.workspace import Workspace
from ui.items import STATUSES
from ui.review.scoring import show_scoring
from ui.text import plain
from ui.timeline import show_timeline

QUESTIONS = {
    "label": "Rumor or not",
    "text_label": "A pair's text",
    "image_label": "A pair's picture",
    "rating": "Rating",
}


def page() -> None:
    workspace = Workspace.find()
    parts = {"Progress": _progress, "Agreement": _agreement, "Item history": _item, "Settings": _settings}
    for tab, draw in zip(
        st.tabs(list(parts), key="desk-tab", on_change="rerun"), parts.values(), strict=True
    ):
        if tab.open:
            with tab:
                draw(workspace)


def _progress(workspace: Workspace) -> None:
    if not (batches := progress.batches(workspace)):
        st.info("The desk has no items yet. Add some on the Import page.")
        return
    for column, (status, name) in zip(st.columns(len(STATUSES)), STATUSES.items(), strict=True):
        column.metric(name, f"{sum(batch.statuses[status] for batch in batches):,}", border=True)
    if any(batch.statuses[Status.DISPUTED] for batch in batches):
        st.markdown("To adjudicate, set the status to **Disputed** on Inbox or Review.")
    st.dataframe(
        [
            {"Batch": batch.name, "Progress": batch.statuses[Status.DONE] / batch.statuses.total()}
            | {name: batch.statuses[status] for status, name in STATUSES.items()}
            | {"Opinions wanted": batch.opinions, "Blind": batch.blind}
            for batch in batches
        ],
        column_config={
            "Progress": st.column_config.ProgressColumn(min_value=0, max_value=1, format="percent")
        },
    )
    show_scoring(workspace)
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("How a batch is reviewed", anchor=False)
        _review_form(workspace, batches)
    with right:
        st.subheader("Verdicts by reviewer", anchor=False)
        counts = progress.verdict_counts(workspace)
        st.dataframe({"Reviewer": list(counts), "Verdicts": list(counts.values())}, hide_index=True)


def _review_form(workspace: Workspace, batches: list[progress.Batch]) -> None:
    by_name = {batch.name: batch for batch in batches}
    batch = by_name[st.selectbox("Batch", by_name)]
    with st.form(f"review-of-{batch.name}", border=False):
        opinions = st.number_input("Opinions wanted on each item", 1, 20, batch.opinions)
        blind = st.checkbox(
            "Blind: hide the model's and colleagues' answers until one's own is in", batch.blind
        )
        columns = st.multiselect(
            "Columns to show in blind review",
            dict.fromkeys([*columns_of(workspace, batch.name), *batch.blind_columns]),
            batch.blind_columns,
            placeholder="None",
            help="Such as the author, the date and the link. Any other may hold the answer, and is hidden.",
            accept_new_options=True,
            select_all=False,
        )
        if st.form_submit_button("Apply to this batch"):
            set_review(workspace, batch.name, opinions, blind, columns)
            st.rerun()


def _agreement(workspace: Workspace) -> None:
    batch = st.selectbox("Batch", progress.batch_names(workspace), None, placeholder="All batches", width=300)
    if not (results := agreement(workspace, batch)):
        st.info("No item has two opinions yet. Under Progress, ask for two opinions on a batch.")
        return
    for result in results:
        st.subheader(QUESTIONS[result.question], anchor=False)
        left, right = st.columns([1, 3])
        left.metric("Krippendorff's alpha", "undefined" if result.alpha is None else f"{result.alpha:.2f}")
        left.caption(f"On {result.items:,} items. {result.blind:.0%} of the answers were given blind.")
        right.dataframe(
            [
                {
                    "Reviewers": f"{each.first} and {each.second}",
                    "Items": each.items,
                    "Agreed": f"{each.agreed:.0%}",
                    "Cohen's kappa": "undefined" if each.kappa is None else f"{each.kappa:.2f}",
                }
                for each in result.pairs
            ]
        )
    st.caption(
        "1 is full agreement and 0 is chance; both are undefined when every answer is the same. "
        "Answers that were not blind may have followed one another. Bulk and copied verdicts are left out. "
        f"Only the newest {WINDOW:,} items with several opinions count."
    )


def _item(workspace: Workspace) -> None:
    if id := st.text_input("The item's id", width=500).strip():
        if item := find_item(workspace, id):
            show_timeline(workspace, item)
        else:
            st.info(f"No item has the id {plain(id)}.")


def _settings(workspace: Workspace) -> None:
    current = read_settings(workspace)
    left, right = st.columns(2, gap="medium")
    with left.form("settings"):
        organisation = st.text_input(
            "The desk's organisation",
            current.organisation or "",
            200,
            help="The author of reports and of ClaimReview markup.",
        ).strip()
        website = st.text_input("Its website", current.organisation_url or "").strip()
        scale = st.text_area("The rating scale, one rating a line", "\n".join(current.ratings), height=190)
        blur = st.checkbox("Blur pictures until a reviewer asks to see them", current.blur)
        private = st.checkbox(
            "Fetch URLs on private addresses, such as the office network", current.allow_private_urls
        )
        look_ups = st.checkbox(
            "Allow online look-ups at Google Fact Check Tools and Wikipedia",
            current.look_ups,
            help="A look-up runs only on a click, and sends the words that the reviewer sees and can edit.",
        )
        key = st.text_input(
            "The desk's Google API key",
            type="password",
            autocomplete="off",
            placeholder="One is stored. Type another to replace it"
            if current.google_key
            else "None is stored",
            help="It is stored in the workspace, and so in backups. Turning look-ups off forgets it.",
        ).strip()
        if st.form_submit_button("Save settings", type="primary"):
            ratings = dict.fromkeys(line.strip() for line in scale.splitlines() if line.strip())
            try:
                write_settings(
                    workspace,
                    Settings(
                        ratings=tuple(ratings),
                        organisation=organisation or None,
                        organisation_url=website or None,
                        blur=blur,
                        allow_private_urls=private,
                        look_ups=look_ups,
                        google_key=(key or current.google_key) if look_ups else "",
                    ),
                )
                st.success("Saved. Earlier verdicts keep their ratings.")
            except ValidationError:
                st.error(
                    "A scale has 1 to 12 ratings, each of at most 200 characters, a website starts with "
                    "http:// or https://, and a key has no spaces."
                )
    with right:
        st.subheader("Who can sign in", anchor=False)
        if tokens := issued_tokens(workspace):
            st.dataframe(
                [{"Name": each.name, "Role": each.role, "Revoked": bool(each.revoked_at)} for each in tokens]
            )
        st.markdown("On the server: `factloupe tokens add NAME [--admin]`, `factloupe tokens revoke NAME`.")
