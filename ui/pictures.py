"""Puts a picture on the page."""

import base64
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import streamlit as st
from numpy.typing import ArrayLike
from PIL import Image, ImageFilter

from desk.workspace import Workspace
from engine.errors import PictureError
from engine.pictures import open_picture
from engine.records import Picture
from explain import photos
from explain.overlay import Region, overlaid
from ui.text import plain

ZOOMED_SIDE = 4096
SEARCH_ENGINES = {
    "Google Lens": "https://lens.google.com/",
    "TinEye": "https://tineye.com/",
    "Bing": "https://www.bing.com/images",
    "Yandex": "https://yandex.com/images/",
}
"""Pages into which a picture can be pasted. Their addresses say nothing of it."""

_LINKS = "".join(
    f'<a href="{url}" target="_blank" rel="noopener noreferrer">{name}</a>'
    for name, url in SEARCH_ENGINES.items()
)
_HTML = f"""
<nav><button class="zoom">Zoom</button><button class="copy">Copy</button>
<button class="search" aria-expanded="false">Reverse search</button></nav>
<nav class="engines" hidden>{_LINKS}</nav><div role="status"></div>
<dialog aria-label="The picture, zoomed"><div class="stage"><img alt="The picture"></div>
<nav><button class="in">Zoom in</button><button class="out">Zoom out</button><output></output>
<span>Scroll or press + and - to zoom. Drag or use the arrows to move.</span>
<button class="close" autofocus>Close</button></nav></dialog>
"""
_CSS = """
nav, [role=status] { font-size: 0.875rem; }
nav:not([hidden]) { display: flex; flex-wrap: wrap; gap: 0 0.8rem; align-items: center; }
button, a { font: inherit; color: var(--st-link-color); background: none; border: 0; padding: 0.1rem 0;
            cursor: pointer; text-decoration: none; }
button:hover, a:hover { text-decoration: underline; }
dialog { width: 94vw; max-width: none; padding: 0.6rem; border: 0; border-radius: var(--st-base-radius);
         color: var(--st-text-color); background: var(--st-background-color); }
dialog::backdrop { background: rgb(0 0 0 / 70%); }
.stage { height: 86vh; overflow: hidden; cursor: grab; touch-action: none; user-select: none; }
img { width: 100%; height: 100%; object-fit: contain; transform-origin: 0 0; }
.close { margin-left: auto; }
"""
_SCRIPT = Path(__file__).with_name("picture_tools.js").read_text(encoding="utf-8")


def show_picture(
    picture: Picture | Image.Image,
    regions: Sequence[Region] = (),
    weights: ArrayLike | None = None,
    *,
    key: str,
    blur: bool = False,
    size: tuple[int, int] = (400, 240),
    tools: bool = True,
) -> None:
    """Upright and within `size`. With `blur` it stays blurred until the reviewer asks to see it.

    Under a picture as it came stand its metadata and, as `tools`, the buttons to zoom, copy and search.
    """
    try:
        image = picture if isinstance(picture, Image.Image) else open_picture(picture)
    except PictureError as error:
        st.warning(plain(str(error)))
        return
    image = overlaid(image, regions, weights)
    if blur and not st.toggle("Show the picture", key=f"{key}-unblurred"):
        image, tools = image.filter(ImageFilter.GaussianBlur(40)), False
    width = max(min(size[0], size[1] * image.width // image.height), 40)
    if isinstance(picture, Image.Image) or weights is not None or not tools:
        st.container(width=width).image(image, width="stretch", output_format="JPEG")
        return
    with st.container(width=max(width, min(size[0], 200)), gap="xxsmall"):
        # Sent at its full size and scaled by the browser, so that it is sharp on any screen.
        st.container(width=width).image(image, width="stretch", output_format="JPEG")
        mount = st.components.v2.component("picture_tools", html=_HTML, css=_CSS, js=_SCRIPT)
        mount(key=f"{key}-tools".replace("__", "_"), data={"address": address_of(picture, ZOOMED_SIDE)})
        if found := photos.metadata_of(picture):
            st.caption(
                plain(" · ".join(f"{name}: {value}" for name, value in found.items())), help=photos.CAVEAT
            )


def address_of(picture: Picture, side: int, *, blur: bool = False) -> str:
    """Where the browser gets the picture. A stored one is fetched only when it is wanted."""
    if isinstance(picture, Path) and picture.parent == Workspace.find().images:
        return f"/api/pictures/{picture.name}?side={side}" + "&blur=true" * blur
    return _inline(picture, side, blur)


@lru_cache(maxsize=4)
def _inline(picture: Picture, side: int, blur: bool) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(photos.as_jpeg(picture, side, blur=blur)).decode()}"
