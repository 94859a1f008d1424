import io

import pytest
from PIL import ExifTags, Image
from PIL.TiffImagePlugin import IFDRational

from explain.photos import as_jpeg, metadata_of
from tests.desks import photo, picture


def test_a_photo_says_when_with_what_and_where_and_its_copy_does_not():
    said = {"Taken": "2011-08-24 09:30", "Camera": "Canon EOS 5D", "Place": "48.85833° N, 2.29444° E"}
    assert metadata_of(photo()) == said
    assert metadata_of(as_jpeg(photo(), 100)) == metadata_of(picture(1)) == metadata_of(b"no picture") == {}


@pytest.mark.parametrize("degrees", [(0.0, 0.0, 0.0), (IFDRational(0, 0),) * 3, (200.0, 0.0, 0.0)])
def test_a_clock_that_was_never_set_and_a_missing_fix_are_not_shown(degrees):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "0000:00:00 00:00:00"
    exif.get_ifd(ExifTags.IFD.GPSInfo).update({1: "S", 2: degrees, 3: "W", 4: degrees})
    Image.new("RGB", (8, 8)).save(content := io.BytesIO(), "JPEG", exif=exif)
    assert metadata_of(content.getvalue()) == {}
