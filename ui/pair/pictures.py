"""A pair's two pictures, side by side or one over the other."""

import streamlit as st

from engine.cases import Pair
from engine.errors import PictureError
from engine.factify.records import PictureMatch
from explain.pair.pictures import aligned_pictures, claim_regions
from explain.pair.wording import overlay_sentence
from ui.pictures import show_picture
from ui.text import plain

VIEWS = ("Side by side", "Claim", "Document, aligned")
WIDTH, HEIGHT = 360, 230


@st.fragment
def show_pictures(pair: Pair, match: PictureMatch | None, *, key: str, blur: bool) -> None:
    """A fragment, so that flipping redraws nothing else."""
    view = VIEWS[0]
    if match and match.alignment:
        view = st.segmented_control(
            "Pictures", VIEWS, default=view, required=True, key=f"{key}-view", label_visibility="collapsed"
        )
    if match and match.alignment and pair.claim_image and pair.document_image and view != VIEWS[0]:
        try:
            claim, document = aligned_pictures(pair.claim_image, pair.document_image, match.alignment)
        except PictureError as error:
            st.warning(plain(str(error)))
        else:
            shown = claim if view == VIEWS[1] else document
            show_picture(
                shown, claim_regions(match), key=f"{key}-aligned", blur=blur, size=(2 * WIDTH, HEIGHT)
            )
    else:
        sides = (("claim", pair.claim_image), ("document", pair.document_image))
        for column, (side, picture) in zip(st.columns(2), sides, strict=True):
            with column, st.container(gap="xxsmall"):
                st.caption(f"The {side}'s picture" if picture else f"The {side} has no picture.")
                if picture:
                    regions = claim_regions(match if side == "claim" else None)
                    show_picture(picture, regions, key=f"{key}-{side}", blur=blur, size=(WIDTH, HEIGHT))
    if match and match.overlays:
        with st.container(height=66 if len(match.overlays) > 2 else "content", border=False):
            st.caption(plain(" ".join(map(overlay_sentence, match.overlays))))
