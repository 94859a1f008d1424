import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageEnhance, ImageOps

from desk.duplicates import fingerprints as prints
from tests.intake.files import picture

TEXT = "Police car with bullet holes in front of the newspaper's offices, says a witness"


def scene(seed):
    random = np.random.default_rng(seed)
    layers = (
        Image.fromarray(random.uniform(0, 85, (n, n)).astype("f")).resize((480, 320), 3) for n in (6, 20, 60)
    )
    return Image.fromarray(sum(map(np.asarray, layers)).clip(0, 255).astype("u1"))


def framed(image):
    image = ImageOps.expand(image, (15, 70, 15, 15), "white")
    ImageDraw.Draw(image).text((15, 10), "BREAKING: share this now", "black", font_size=38)
    return image


def of(image):
    image.save(content := io.BytesIO(), "JPEG", quality=60)
    return prints.picture_fingerprint(content.getvalue())


@pytest.mark.parametrize(
    "repost",
    [
        ImageOps.mirror,
        framed,
        lambda image: image.crop((70, 40, 440, 300)).resize((740, 520)),
        lambda image: framed(
            ImageOps.mirror(ImageEnhance.Brightness(image).enhance(0.7)).crop((0, 30, 400, 320))
        ),
    ],
)
def test_a_repost_is_looked_up_and_confirmed_both_ways(repost):
    original, copy = of(scene(1)), of(repost(scene(1)))
    for one, other in ((original, copy), (copy, original)):
        assert set(prints.picture_probes(one)) & set(prints.picture_buckets(other))
        assert prints.same_picture(one, other)


def test_different_pictures_under_one_caption_are_not_the_same():
    assert not prints.same_picture(of(framed(scene(1))), of(framed(scene(2))))


def test_a_blank_picture_and_a_bare_link_have_no_fingerprint():
    assert prints.picture_fingerprint(picture()) is None
    assert prints.text_fingerprint("Wow https://t.test/abcdefghijklmnop") is None


@pytest.mark.parametrize(
    ("text", "copy"),
    [
        (TEXT, f"RT @ann: {TEXT.upper()}!! https://t.test/x"),
        (TEXT, f"BREAKING: {TEXT[:-8]}…"),
        (
            "今天上午市中心发生火灾，多辆消防车已经赶到现场",
            "转发：今天上午市中心发生火灾，多辆消防车已经赶到现场！",
        ),
    ],
)
def test_a_reworded_text_is_looked_up_and_confirmed(text, copy):
    one, other = prints.text_fingerprint(text), prints.text_fingerprint(copy)
    assert set(prints.text_buckets(one)) & set(prints.text_buckets(other))
    assert prints.same_text(one, other)


def test_texts_on_one_subject_are_not_copies():
    other = "A witness says that the police have closed the street in front of the newspaper"
    assert not prints.same_text(prints.text_fingerprint(TEXT), prints.text_fingerprint(other))
