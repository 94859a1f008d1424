import io

import pytest
from PIL import Image, ImageDraw, ImageEnhance, ImageFont, ImageOps

from assets import ASSETS
from engine.cases import Pair
from engine.contract import Context
from engine.errors import PictureError
from explain.pair.pictures import aligned_pictures
from explain.pair.wording import picture_warning


def photo(name="coffee"):
    return ImageOps.contain(Image.open(ASSETS / "examples" / f"{name}.jpg").convert("RGB"), (480, 480))


def jpeg(image):
    image.save(content := io.BytesIO(), "JPEG", quality=70)
    return content.getvalue()


def predict(model, claim, document):
    return model.predict([Pair(claim_image=jpeg(claim), document_image=jpeg(document))], Context())[0]


def lettered(image, text, size=36, place=(60, 130)):
    ImageDraw.Draw(image).text(
        place, text, "white", ImageFont.load_default(size), stroke_width=2, stroke_fill="black"
    )
    return image


def reposted(image):
    cropped = ImageOps.mirror(image.crop((30, 20, 450, 300))).resize((350, 233))
    return ImageOps.expand(ImageEnhance.Brightness(cropped).enhance(1.15), 14, "white")


def test_a_cropped_mirrored_framed_copy_is_a_repost(model):
    analysis = predict(model, reposted(photo()), photo())
    assert (analysis.image.label, analysis.pictures.finding) == ("entailed", "repost")
    assert analysis.pictures.alignment.mirrored and picture_warning(analysis) is None
    claim, document = aligned_pictures(jpeg(reposted(photo())), jpeg(photo()), analysis.pictures.alignment)
    assert claim.size == document.size


def test_a_pasted_object_is_found_where_it_is_even_in_a_repost(model):
    forged = photo()
    forged.paste(photo("cat").resize((70, 50)), (320, 200))
    analysis = predict(model, reposted(forged), photo())
    assert (analysis.image.label, analysis.pictures.finding) == ("refuted", "doctored")
    box = analysis.pictures.changes[0]
    assert box.left < 0.25 < box.right < 0.4 and 0.5 < box.top < 0.7 < box.bottom
    assert "doctored" in picture_warning(analysis)


def test_an_object_added_to_an_empty_sky_is_doctoring(model):
    original = ImageOps.pad(photo(), (480, 440), color="skyblue", centering=(0.5, 1))
    forged = original.copy()
    ImageDraw.Draw(forged).ellipse((170, 40, 300, 70), "dimgray")
    assert predict(model, forged, original).pictures.finding == "doctored"


@pytest.mark.parametrize("side", ["claim", "document"])
def test_a_stamp_is_read_and_is_not_doctoring(model, side):
    sides = [lettered(photo(), "FALSE"), photo()]
    match = predict(model, *(sides if side == "claim" else reversed(sides))).pictures
    assert match.finding == "repost"
    assert [(overlay.side, overlay.text) for overlay in match.overlays] == [(side, "FALSE")]


def test_a_stamp_does_not_hide_a_forgery_elsewhere(model):
    forged = lettered(photo(), "BREAKING")
    forged.paste(photo("cat").resize((70, 50)), (320, 200))
    assert predict(model, forged, photo()).pictures.finding == "doctored"


def test_rewritten_lettering_is_doctoring(model):
    signs = [lettered(photo(), text) for text in ("VOTE NO", "VOTE YES")]
    assert predict(model, *signs).pictures.finding == "doctored"


@pytest.mark.parametrize("side", ["claim", "document"])
def test_words_written_onto_a_blank_placard_are_doctoring(model, side):
    blank = photo()
    ImageDraw.Draw(blank).polygon([(130, 95), (345, 85), (350, 200), (135, 210)], "ivory")
    written = blank.copy()
    ImageDraw.Draw(written).text((155, 125), "GO HOME", "black", ImageFont.load_default(36))
    match = predict(model, *((written, blank) if side == "claim" else (blank, written))).pictures
    assert (match.finding, match.overlays) == ("doctored", ())
    assert match.changes[0].left < 0.5 < match.changes[0].right


def test_a_caption_on_an_empty_sky_is_not_doctoring(model):
    original = ImageOps.pad(photo(), (480, 440), color="skyblue", centering=(0.5, 1))
    assert (
        predict(model, lettered(original.copy(), "WHAT A DAY", place=(120, 35)), original).pictures.finding
        == "repost"
    )


def test_a_corner_logo_is_not_doctoring(model):
    marked = photo()
    ImageDraw.Draw(marked).regular_polygon((440, 35, 22), 5, fill="lime")
    match = predict(model, marked, photo()).pictures
    assert match.finding == "repost" and [overlay.text for overlay in match.overlays] == [""]


def test_another_photo_is_unrelated_and_gets_a_warning(model):
    analysis = predict(model, photo("cat"), photo())
    assert (analysis.image.label, analysis.pictures.finding) == ("not_entailed", "unrelated")
    assert picture_warning(analysis)


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (64, 64)])
def test_blank_and_sliver_pictures_are_judged(model, size):
    blank = Image.new("RGB", size, "white")
    assert predict(model, blank, blank).pictures.finding == "repost"
    assert predict(model, blank, photo()).pictures.finding == "unrelated"


def test_a_damaged_picture_is_a_picture_error(model):
    with pytest.raises(PictureError):
        model.predict([Pair(claim_image=b"not a picture", document_image=jpeg(photo()))], Context())
