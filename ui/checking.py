"""The case on Check. It is held in memory under a token in the page's address, so a refresh keeps it."""

import threading
from dataclasses import dataclass, field

import streamlit as st
from cachetools import TTLCache

from desk.intake.samples import samples
from desk.records import new_token
from engine.cases import Case
from ui.choose import enter_case, pick_example
from ui.scoring import score_afresh
from ui.shell import go_to

KEPT_SECONDS = 4 * 3600
KEPT_BYTES = 400 * 2**20


@dataclass
class Checked:
    case: Case
    credit: str = ""
    name: str = field(default_factory=new_token)

    @property
    def size(self) -> int:
        parts = *self.case.texts.values(), *self.case.pictures.values()
        return 10_000 + sum(len(each) for each in parts if isinstance(each, str | bytes))


_recent: TTLCache[str, Checked] = TTLCache(KEPT_BYTES, KEPT_SECONDS, getsizeof=lambda checked: checked.size)
_guard = threading.Lock()


def offer_check() -> None:
    """The boxes for a case, and the examples. Either leads to the result on Check."""
    if case := enter_case("Check"):
        _open(Checked(case))
    st.subheader("Or try an example", anchor=False)
    if name := pick_example():
        _open(Checked(samples()[name].case, samples()[name].credit))


def current_case(*, resume: bool) -> Checked | None:
    """The one that the address names. Somebody who comes back from another page may `resume` their last."""
    name = st.query_params.get("case") or (st.session_state.get("checked") if resume else None)
    with _guard:
        if checked := _recent.get(name or ""):
            _recent[checked.name] = checked
    st.session_state["checked"] = checked and checked.name
    if checked and "case" not in st.query_params:
        st.query_params["case"] = checked.name
    elif name and not checked and not resume:
        st.info("That case is no longer in memory. If it had a verdict, it is in History.")
    return checked


def leave_case() -> None:
    st.query_params.pop("case", None)


def _open(checked: Checked) -> None:
    with _guard:
        _recent[checked.name] = checked
    score_afresh()
    go_to("check", case=checked.name)
