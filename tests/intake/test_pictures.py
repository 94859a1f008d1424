import io
from pathlib import Path

import pytest
from PIL import Image

from desk.intake.options import ReadOptions
from desk.intake.readers import source_rows
from desk.intake.uploads import Upload
from desk.storage.loading import find_item
from engine.errors import FactloupeError
from engine.pictures import open_picture
from tests.intake.files import picture, read, read_with_notes, take_in, write, zipped


def stored(workspace, tmp_path, content):
    write(tmp_path, "photo.jpg", content)
    take_in(workspace, write(tmp_path, "a.csv", "id,image\n1,photo.jpg\n"))
    path = find_item(workspace, "1").case.image
    assert path.read_bytes() == content
    return open_picture(path)


@pytest.mark.parametrize(
    ("reference", "cause"),
    [
        ("gone.png", "missing"),
        ("../secret.png", "outside"),
        ("..\\secret.png", "outside"),
        ("{root}/secret.png", "outside"),
        ("link.png", "outside"),
        ("broken.png", "damaged"),
        ("x" * 300, "missing"),
        ("data:image/png;base64,AAAA", "damaged"),
    ],
)
def test_a_picture_that_cannot_be_had_leaves_the_row_and_says_why(tmp_path, reference, cause):
    secret = write(tmp_path, "secret.png", picture())
    write(tmp_path, "upload/broken.png", picture()[:50])
    (tmp_path / "upload/link.png").symlink_to(secret)
    (row,) = read(
        write(tmp_path, "upload/a.jsonl", [{"text": "A", "image": reference.format(root=tmp_path)}])
    )
    assert row.case.image is None
    assert cause in row.warnings[0]


def test_a_zip_gives_its_table_its_pictures_and_writes_nothing_outside(tmp_path):
    files = {
        "posts/a.csv": "text,image\nA,images\\a.png\n",
        "posts/images/a.png": picture(),
        "__MACOSX/posts/._a.csv": "junk",
        str(tmp_path / "escaped.png"): picture(),
    }
    (row,) = read(write(tmp_path, "a.zip", zipped(files)))
    assert row.case.image == picture()
    assert not (tmp_path / "escaped.png").exists()


def test_a_zip_of_several_tables_names_them(tmp_path):
    with pytest.raises(FactloupeError, match=r"'a\.csv', 'b\.csv'"):
        read(write(tmp_path, "a.zip", zipped({"a.csv": "text\nA", "b.csv": "text\nB"})))


def test_loose_pictures_of_one_name_are_different_posts(tmp_path):
    paths = [write(tmp_path, f"{colour}/IMG_1.png", picture(colour)) for colour in ("red", "blue")]
    assert len({read(path)[0].id for path in paths}) == 2
    assert {row.case.image for row in read(tmp_path)} == set(paths)


def test_a_post_keeps_all_its_pictures(tmp_path):
    red, blue = (write(tmp_path, f"{colour}.png", picture(colour)) for colour in ("red", "blue"))
    rows = [{"images": ["red.png", "gone.png", "blue.png"]}, {"images": "red.png, blue.png"}]
    for row in read(write(tmp_path, "a.jsonl", rows)):
        assert (row.case.image, row.case.more_images) == (red, (blue,))


def test_uploaded_pictures_are_found_by_name_unless_two_paths_share_it(workspace):
    table = b"text,image\nA,images/a.png\nB,may/1.png\nC,june/1.png\nD,more/z.png\n"
    files = {
        "a.csv": table,
        "a.png": picture(),
        "1.png": picture(),
        "z.zip": zipped({"more/z.png": picture()}),
    }
    upload = Upload(workspace, [(name, io.BytesIO(content)) for name, content in files.items()])
    rows = list(source_rows(upload.source(0, ReadOptions())))
    assert [row.case.image is not None for row in rows] == [True, False, False, True]
    assert "june/1.png" in rows[2].warnings[0]


def test_case_accents_and_litter_stop_no_upload_and_unused_pictures_are_listed(workspace):
    files = {
        "a.csv": "text,image\nA,photos/img_7.jpg\nB,café.png\n".encode(),
        "IMG_7.JPG": picture(),
        "cafe\u0301.png": picture(),
        "spare.png": picture(),
        "Thumbs.db": b"x",
        "clip.mp4": b"x",
    }
    upload = Upload(workspace, [(name, io.BytesIO(content)) for name, content in files.items()])
    source = upload.source(0, ReadOptions())
    assert [row.case.image.name for row in source_rows(source)] == ["IMG_7.JPG", "cafe\u0301.png"]
    assert (upload.ignored, "1 ('spare.png')" in " ".join(source.notes)) == (["clip.mp4"], True)


def test_a_path_in_another_case_is_found_unless_two_files_could_be_meant(tmp_path):
    found = write(tmp_path, "Photos/IMG_7.JPG", picture())
    write(tmp_path, "a.PNG", picture()), write(tmp_path, "A.png", picture())
    first, second = read(write(tmp_path, "a.csv", "text,image\nA,photos/img_7.jpg\nB,a.png\n"))
    assert (first.case.image.samefile(found), bool(second.case.image)) == (
        True,
        (tmp_path / "a.png").exists(),
    )


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("фото/мост.png", "cp866"),
        ("图/桥.png", "gbk"),
        ("表.png", "cp932"),
        ("é.png", "cp850"),
        ("橋.png", "utf-8"),
    ],
)
def test_names_in_a_zip_without_the_utf_8_flag_are_matched(tmp_path, name, encoding):
    stand_in = "x" * len(raw := name.encode(encoding))
    content = zipped({"in/a.csv": f"text,image\nA,{name}\n", f"in/{stand_in}": picture()})
    (row,), notes = read_with_notes(write(tmp_path, "a.zip", content.replace(stand_in.encode(), raw)))
    assert (row.case.image, notes) == (picture(), "")


def test_a_phone_photo_is_upright_and_its_bytes_are_kept(workspace, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    assert stored(workspace, tmp_path, picture(format="JPEG", exif=exif)).size == (24, 32)


@pytest.mark.parametrize(
    "options",
    [
        {"format": "WEBP"},
        {"format": "AVIF"},
        {"format": "JPEG", "mode": "CMYK"},
        {"format": "GIF", "save_all": True, "append_images": [Image.new("RGB", (32, 24), "blue")]},
    ],
    ids=lambda options: options["format"],
)
def test_other_formats_open_whatever_they_are_called(workspace, tmp_path, options):
    assert stored(workspace, tmp_path, picture("red", **options)).getpixel((5, 5)) == pytest.approx(
        (255, 0, 0), abs=9
    )


def test_a_16_bit_picture_keeps_its_greys(workspace, tmp_path):
    Image.new("I;16", (8, 8), 0x8000).save(content := io.BytesIO(), "PNG")
    assert stored(workspace, tmp_path, content.getvalue()).getpixel((0, 0)) == (128, 128, 128)


def test_black_lettering_on_a_transparent_picture_stays_readable(workspace, tmp_path):
    image = Image.new("RGBA", (8, 8))
    image.putpixel((0, 0), (0, 0, 0, 255))
    image.save(content := io.BytesIO(), "PNG")
    shown = stored(workspace, tmp_path, content.getvalue())
    assert (shown.getpixel((0, 0)), shown.getpixel((4, 4))) == ((0, 0, 0), (255, 255, 255))


def test_a_heic_photo_named_jpg_opens(workspace, tmp_path):
    content = Path(__file__).with_name("red.heic").read_bytes()
    assert stored(workspace, tmp_path, content).getpixel((5, 5)) == pytest.approx((255, 0, 0), abs=9)
