"""Who is at the screen."""

from datetime import timedelta, timezone
from urllib.parse import quote, unquote

import streamlit as st

from desk.records import storable
from desk.review.people import GUEST, Person
from desk.review.rules import Permission, may
from desk.web.access import PERSON_HEADER

NAME_COOKIE = "factloupe_reviewer"


def person() -> Person:
    """As the gate saw them. Whoever did not pass it has no name and no permission."""
    seen = st.context.headers.get(PERSON_HEADER)
    return Person.model_validate_json(seen) if seen else GUEST


def allowed(permission: Permission) -> bool:
    return may(person(), permission)


def reviewer() -> str | None:
    """The name on their token, or the one that they gave this browser."""
    given = st.session_state.get("reviewer") or unquote(st.context.cookies.get(NAME_COOKIE, ""))
    return person().name or storable(given).strip()[:200] or None


def local_zone() -> timezone:
    return timezone(timedelta(minutes=-(st.context.timezone_offset or 0)))


def ask_name() -> None:
    with st.form("name", border=False):
        st.text_input(
            "Your name",
            reviewer() or "",
            max_chars=200,
            key="name-typed",
            help="It is recorded with your verdicts. This browser remembers it.",
        )
        st.form_submit_button("Use this name", on_click=_take_name, type="primary")


def remember_name() -> None:
    if name := st.session_state.get("reviewer"):
        cookie = f"{NAME_COOKIE}={quote(name, safe='')}; max-age=31536000; path=/; samesite=lax"
        st.html(f"<script>document.cookie = '{cookie}'</script>", unsafe_allow_javascript=True)


def _take_name() -> None:
    st.session_state["reviewer"] = st.session_state["name-typed"].strip()
