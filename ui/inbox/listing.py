"""The inbox's table, its pages, and what is done to the chosen rows."""

from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from desk.records import new_token, storable
from desk.review import inbox, undoing
from desk.review.inbox import CANDIDATES, Line, Page, Place
from desk.review.people import colleagues, is_team
from desk.review.queue import Filters
from desk.review.rules import Permission
from desk.storage.progress import Batch
from desk.storage.settings import read_settings
from desk.workspace import Workspace
from ui.inbox import table
from ui.items import open_item
from ui.notices import succeeds
from ui.people import allowed, person
from ui.review.lines import step_in_words
from ui.review.scoring import show_scoring
from ui.review.toolbar import toolbar, toolbar_state
from ui.shell import just_arrived
from ui.text import plain

ROWS = 50
HEIGHT = 534


@dataclass
class View:
    """A page is held still until the reviewer acts, so that scoring moves no row from under a tick."""

    filters: Filters
    folded: bool
    starts: list[Place | None] = field(default_factory=lambda: [None])
    """Where each page up to this one begins."""
    page: Page | None = None
    key: str = ""

    def refresh(self) -> None:
        self.page = None

    def turn_to(self, starts: list[Place | None]) -> None:
        self.starts, self.page = starts, None

    def read(self, workspace: Workspace, name: str | None) -> Page:
        while self.page is None:
            page = inbox.read_page(workspace, name, self.filters, ROWS, self.starts[-1], folded=self.folded)
            if page.lines or len(self.starts) == 1:
                self.page, self.key = page, f"inbox-{new_token()}"
            else:
                self.starts.pop()
        return self.page


def show_listing(workspace: Workspace, batches: list[Batch], name: str | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = toolbar(workspace, batches, lambda: None)
        folded = st.toggle("Fold copies", True, key="fold", bind="query-params")
        count = inbox.count_items(workspace, chosen.listed)
        st.caption(f"{count} item{'s' * (count.items != 1)}", width="content")
    view: View | None = st.session_state.get("inbox")
    if view is None or (view.filters, view.folded) != (chosen.listed, folded):
        view = st.session_state["inbox"] = View(chosen.listed, folded)
    elif just_arrived():
        view.refresh()
    page, actions = view.read(workspace, name), st.container(horizontal=True, vertical_alignment="center")
    ticked = _show_table(workspace, view, page, name)
    with actions:
        if name:
            _show_actions(workspace, view, name, ticked)
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="right"):
        _show_pager(view, page)
    if chosen.blind:
        st.caption(
            "These include items in blind review, so they go by arrival, and priority and earlier checks "
            "cannot be filtered on. Choose another batch for those."
        )
    if count.capped and (chosen.listed.search or chosen.listed.judged_by):
        st.caption(
            f"Only the newest {CANDIDATES:,} matches are listed. Add a word or a filter to reach others."
        )
    show_scoring(workspace)


def _show_table(workspace: Workspace, view: View, page: Page, name: str | None) -> list[Line]:
    """Returns the ticked rows."""
    if not page.lines:
        st.info("No item passes these filters. Change them, or add items on the Import page.")
        return []
    blur = read_settings(workspace).blur
    shown = st.dataframe(
        [table.as_row(line, name, blur) for line in page.lines],
        height=min(HEIGHT, 38 + table.ROW_HEIGHT * len(page.lines)),
        column_config=table.columns(f"{view.key}-open"),
        key=view.key,
        on_select="rerun",
        # With columns to select, a click on a heading does not sort this one page as if it were all.
        selection_mode=["multi-row", "single-column"],
        row_height=table.ROW_HEIGHT,
        placeholder="",
    )
    if shown.selection.columns:
        st.caption("The order is chosen above the table, so that it holds for every page.")
    if click := st.session_state.get(f"{view.key}-open"):
        open_item(workspace, page.lines[click["row"]].item, toolbar_state())
    return [page.lines[row] for row in shown.selection.rows]


def _show_actions(workspace: Workspace, view: View, name: str, ticked: list[Line]) -> None:
    keys = [key for line in ticked for key in line.keys]

    def sweep() -> None:
        if left := len(keys) - inbox.sweep(workspace, name, keys):
            st.toast(
                f"{left:,} of {len(keys):,} were left as they are: pairs, judged items, and colleagues'.",
                duration="long",
            )

    def assign(to: str | None) -> None:
        if left := len(keys) - inbox.assign(workspace, name, keys, to, person()):
            st.toast(
                f"{left:,} of {len(keys):,} did not change hands: they are finished, or were so already.",
                duration="long",
            )

    def act(work: Callable[..., object], *arguments: object) -> None:
        if succeeds(work, *arguments):
            view.refresh()

    folded = len(keys) - len(ticked)
    copies = f" with {folded:,} cop{'y' if folded == 1 else 'ies'}" * bool(folded)
    st.button(
        "Nothing to check" + f" ({len(ticked)}{copies})" * bool(ticked),
        f"{view.key}-sweep",
        help="Gives the ticked posts the label non-rumor, marked as bulk. No model learns from that.",
        icon=":material/done_all:",
        disabled=not ticked,
        on_click=act,
        args=(sweep,),
    )
    with st.popover("Assign", icon=":material/person_add:", disabled=not ticked, key=f"{view.key}-assign"):
        anybody = allowed(Permission.ASSIGN)
        people = dict.fromkeys([name, *(colleagues(workspace) if anybody else ())])
        to = st.selectbox(
            "To", people, key=f"{view.key}-to", accept_new_options=anybody and not is_team(workspace)
        )
        with st.container(horizontal=True):
            st.button(
                "Assign them",
                f"{view.key}-give",
                type="primary",
                on_click=act,
                args=(assign, storable(to or name).strip()[:200]),
            )
            st.button("To nobody", f"{view.key}-free", on_click=act, args=(assign, None))
    if step := undoing.last_step(workspace, name):
        st.button(
            "Undo",
            f"{view.key}-undo",
            icon=":material/undo:",
            on_click=act,
            args=(undoing.undo, workspace, name, step.token),
        )
        st.caption(plain(step_in_words(step)), width="content")


def _show_pager(view: View, page: Page) -> None:
    st.button("Refresh", icon=":material/refresh:", type="tertiary", on_click=view.refresh)
    st.button("Previous", disabled=len(view.starts) == 1, on_click=view.turn_to, args=(view.starts[:-1],))
    st.caption(f"Page {len(view.starts)}", width="content")
    st.button("Next", disabled=page.end is None, on_click=view.turn_to, args=([*view.starts, page.end],))
