"""Opens pictures the same way for the screen and for the models."""

import hashlib
import io

import numpy as np
import pillow_heif
from PIL import Image, ImageOps

from engine.errors import PictureError
from engine.records import Picture

MAX_PIXELS = 80_000_000
MAX_BYTES = 100 * 2**20
# Listed, because some of Pillow's other readers hand the file to outside programs.
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "HEIF", "BMP", "TIFF")

pillow_heif.register_heif_opener()


def picture_bytes(picture: Picture) -> bytes:
    if isinstance(picture, bytes):
        content = picture
    else:
        try:
            with picture.open("rb") as file:
                content = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise PictureError(f"The picture {picture.name} cannot be read: {error.strerror}.") from error
    if len(content) > MAX_BYTES:
        raise PictureError(f"The picture is larger than {MAX_BYTES >> 20} MB.")
    return content


def picture_digest(picture: Picture) -> str:
    return hashlib.sha256(picture_bytes(picture)).hexdigest()


def open_picture(picture: Picture) -> Image.Image:
    """The first frame, upright, in RGB, with anything transparent laid on white."""
    too_large = PictureError(f"The picture has more than {MAX_PIXELS // 10**6} million pixels.")
    try:
        image = Image.open(io.BytesIO(picture_bytes(picture)), formats=FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise too_large
        return _flatten(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise PictureError(f"The picture is damaged, or is none of {', '.join(FORMATS)}.") from error


def resized_within(
    image: Image.Image,
    side: int,
    *,
    enlarge: bool = False,
    resample: Image.Resampling = Image.Resampling.BICUBIC,
) -> Image.Image:
    """A copy that fits a square. Pillow's own `thumbnail` leaves a sliver no pixels at all."""
    scale = side / max(image.size)
    if scale >= 1 and not enlarge:
        return image.copy()
    width, height = (max(round(length * scale), 1) for length in image.size)
    return image.resize((width, height), resample, reducing_gap=2.0)


def _flatten(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow's own conversion clips 16-bit grey to white.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
