"""Puts a picture on the page."""

from collections.abc import Sequence

import streamlit as st
from numpy.typing import ArrayLike
from PIL import Image, ImageFilter

from engine.errors import PictureError
from engine.pictures import open_picture
from engine.records import Picture
from explain.overlay import Region, overlaid
from ui.text import plain


def show_picture(
    picture: Picture | Image.Image,
    regions: Sequence[Region] = (),
    weights: ArrayLike | None = None,
    *,
    key: str,
    blur: bool = False,
    size: tuple[int, int] = (400, 240),
) -> None:
    """Upright and within `size`. With `blur` it stays blurred until the reviewer asks to see it."""
    try:
        image = picture if isinstance(picture, Image.Image) else open_picture(picture)
    except PictureError as error:
        st.warning(plain(str(error)))
        return
    image = overlaid(image, regions, weights)
    if blur and not st.toggle("Show the picture", key=f"{key}-unblurred"):
        image = image.filter(ImageFilter.GaussianBlur(40))
    width = min(size[0], size[1] * image.width // image.height)
    # Sent at its full size and scaled by the browser, so that the full-screen view is sharp.
    with st.container(width=max(width, 40)):
        st.image(image, width="stretch", output_format="JPEG")
