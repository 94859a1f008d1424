"""An item's sources: their list, and the dialog in which one is judged."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from desk.intake.limits import MAX_TEXT
from desk.records import Item, Source
from desk.review.rules import may_change_source, visible
from desk.review.sources import as_pair, change_source, pairs_of, picture_of
from desk.storage.loading import find_item
from engine.factify.records import PairAnalysis
from engine.predictions import Prediction
from explain.pair import wording
from ui.items import STATUSES, open_button, show_link, show_verdict, summary
from ui.notices import attempt
from ui.passages import mark_passages
from ui.pictures import show_picture
from ui.review.attaching import DIALOG, ask_for_source, show_left_out
from ui.review.evidence import suggested_passages
from ui.review.subject import Subject, close_dialog
from ui.scoring import analysis_when_ready
from ui.text import marked, plain, shortened

IN_VIEW = 3


def show_sources(subject: Subject) -> None:
    item, sources = subject.item, subject.seen.sources
    pairs = pairs_of(subject.workspace, item.id) if item and not subject.seen.hidden else []
    with st.container(gap=None):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**Sources**: {len(sources) + len(pairs) or 'none yet'}", width="stretch")
            _offer_removed(subject)
            st.button(
                "Attach a source",
                f"{subject.key}-attach",
                icon=":material/attach_file:",
                type="tertiary",
                on_click=subject.open_dialog,
                args=(DIALOG,),
            )
        if sources or pairs:
            with st.container(
                height=84 if len(sources) + len(pairs) > IN_VIEW else "content", gap=None, border=False
            ):
                _list(subject, pairs)
    if subject.dialog == DIALOG:
        ask_for_source(subject)
    elif item and (source := next((each for each in sources if each.token == subject.dialog), None)):
        _judge(subject, item, source)


def _list(subject: Subject, pairs: list[Item]) -> None:
    for number, source in enumerate(subject.seen.sources, 1):
        stance = f"claim {wording.TEXT_NAMES[source.stance]}" if source.stance else "not judged"
        quotes = f", {len(source.quotes)} quoted" * bool(source.quotes)
        st.button(
            f"{plain(f'{number}. {shortened(_name(source), 48)}')} :gray[{stance}{quotes}]",
            f"{subject.key}-source-{number}-{hash(source.token)}",
            type="tertiary",
            on_click=subject.open_dialog,
            args=(source.token,),
            size="small",
        )
    for pair in pairs:
        settled = visible(pair, subject.reviewer).settled
        said = summary(settled) if settled else STATUSES[pair.status].lower()
        name = plain(shortened(pair.columns.get("source", "A pasted text"), 36))
        open_button(
            subject.workspace, pair, f"{name} :gray[a pair: {plain(said)}]", key=subject.key, type="tertiary"
        )


def _name(source: Source) -> str:
    if source.cites:
        return f"This desk's item {source.cites}"
    address = source.url and source.url.partition("://")[2]
    return source.title or address or source.text[:200].strip() or "A picture"


def _offer_removed(subject: Subject) -> None:
    token = st.session_state.get(f"{subject.key}-removed", "")
    if subject.item and any(each.token == token and each.removed for each in subject.item.sources):
        restore = partial(
            change_source, subject.workspace, subject.id, token, subject.reviewer, removed=False
        )
        st.button(
            "Restore",
            f"{subject.key}-restore",
            icon=":material/undo:",
            type="tertiary",
            on_click=attempt,
            args=(restore,),
        )


@st.dialog("Judge the source", width="large", on_dismiss=close_dialog)
def _judge(subject: Subject, item: Item, source: Source) -> None:
    """Each change is stored as it is made."""
    key, locked = f"{subject.key}-{hash(source.token)}", not may_change_source(item, source, subject.reviewer)

    def change(**changes: object) -> None:
        attempt(partial(change_source, subject.workspace, item.id, source.token, subject.reviewer, **changes))

    st.markdown(f"**The claim**: {plain(shortened(subject.claim, 400))}")
    if source.cites:
        _show_cited(subject, source.cites)
    else:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            title = f"{key}-title-as-typed"
            st.text_input(
                "Title",
                source.title,
                300,
                title,
                disabled=locked,
                on_change=lambda: change(title=st.session_state[title]),
            )
            if source.url:
                show_link(source.url)
    if source.remarks:
        st.caption(plain(source.remarks))
    show_left_out(source)
    reading = st.container()
    analysis = None if subject.seen.hidden else _read(subject, item, source, reading)
    if source.text.strip() and not locked:
        suggested = suggested_passages(analysis)
        mark_passages(
            source.text, source.quotes, suggested, lambda spans: change(quotes=spans), key=f"{key}-quotes"
        )
    elif source.text.strip():
        with st.container(height=300):
            marked(source.text)
    elif not (source.cites or locked):
        pasted = st.text_area(
            "Paste its text, to keep it and quote from it", key=f"{key}-text", max_chars=MAX_TEXT
        )
        if st.button("Keep the text") and pasted.strip():
            change(text=pasted.strip(), remarks="")
            st.rerun()
    if picture := picture_of(source):
        show_picture(picture, key=key, blur=subject.blur)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.segmented_control(
            "By this source, the claim is",
            wording.TEXT_NAMES,
            default=source.stance,
            format_func=lambda label: wording.TEXT_NAMES[label].capitalize(),
            key=f"{key}-stance",
            on_change=lambda: change(stance=st.session_state[f"{key}-stance"]),
            disabled=locked,
        )
        st.space("stretch")
        if removed := st.button("Remove", icon=":material/delete:", disabled=locked):
            change(removed=True)
        if st.button("Done", type="primary") or removed:
            st.session_state[f"{subject.key}-removed"] = source.token
            close_dialog()
            st.rerun()


def _read(subject: Subject, item: Item, source: Source, place: DeltaGenerator) -> Prediction | None:
    """Has the model for pairs read the source against the claim, and says what it suggests."""
    pair = as_pair(item, subject.claim, source)
    texts, pictures = pair.claim.strip() and pair.document.strip(), pair.claim_image and pair.document_image
    if not (texts or pictures):
        return None
    with place:
        if (prediction := analysis_when_ready(subject.workspace, pair)) and prediction.kind == "pair":
            analysis = PairAnalysis.of(prediction)
            said = [
                texts and wording.text_headline(analysis),
                pictures and wording.picture_headline(analysis),
            ]
            st.caption(
                plain(
                    f"The model's reading, which is often wrong: {'. '.join(map(str, filter(None, said)))}."
                )
            )
    return prediction


def _show_cited(subject: Subject, id: str) -> None:
    if (other := find_item(subject.workspace, id)) is None:
        st.info(f"The desk no longer holds the item {plain(id)}.")
        return
    with st.container(border=True):
        st.caption(plain(f"This desk's item {id}, {STATUSES[other.status].lower()}"))
        marked(shortened(other.text, 1000))
        if settled := visible(other, subject.reviewer).settled:
            show_verdict(settled)
