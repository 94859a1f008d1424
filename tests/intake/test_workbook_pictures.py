"""Pictures that lie in or over a sheet's cells belong to their rows."""

import io
import zipfile

import pytest
import xlsxwriter

from engine.cases import Pair, Post
from tests.intake.files import picture, read, read_with_notes, write, zipped

RED, BLUE = picture("red"), picture("blue")


def book(path, rows, *pictures):
    """Each picture is the sheet's method, a cell, its content and its options."""
    with xlsxwriter.Workbook(path) as workbook:
        workbook.add_worksheet("About").insert_image(
            "A2", "x.png", {"image_data": io.BytesIO(picture("green"))}
        )
        sheet = workbook.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        for method, cell, content, options in pictures:
            getattr(sheet, method)(cell, "x.png", {"image_data": io.BytesIO(content), **options})
    return path


@pytest.mark.parametrize("method", ["insert_image", "embed_image"])
@pytest.mark.parametrize("column", ["image", "Beweis", ""])
def test_placed_pictures_go_to_their_rows_and_a_logo_to_none(tmp_path, method, column):
    rows = [["Tips"], ["id", "text", column], [1, "One"], [2, "Two"]]
    placed = [
        (method, cell, content, {})
        for cell, content in [("B1", BLUE), ("C3", RED), ("D3", BLUE), ("C6", BLUE)]
    ]
    found, notes = read_with_notes(book(tmp_path / "a.xlsx", rows, *placed))
    assert [row.case for row in found] == [Post("One", RED, more_images=(BLUE,)), Post("Two"), Post("", BLUE)]
    assert not any(row.columns or row.warnings for row in found)
    assert "in row 1" in notes


def test_a_picture_that_just_reaches_into_the_row_above_stays_in_its_own(tmp_path):
    path = book(
        tmp_path / "a.xlsx", [["text"], ["One"], ["Two"]], ("insert_image", "A2", RED, {"y_offset": 18})
    )
    assert [row.case for row in read(path)] == [Post("One"), Post("Two", RED)]


def test_a_pairs_pictures_go_by_their_columns(tmp_path):
    rows = [["claim", "document_image", "claim_image"], ["A"]]
    path = book(tmp_path / "a.xlsx", rows, ("embed_image", "B2", RED, {}), ("insert_image", "C2", BLUE, {}))
    assert read(path)[0].case == Pair("A", "", BLUE, RED)


def test_wps_offices_pictures_are_found(tmp_path):
    with zipfile.ZipFile(
        book(tmp_path / "a.xlsx", [["text", "image"], ["One", '=DISPIMG("ID_1",1)']])
    ) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["xl/media/cell.png"] = RED
    parts["xl/cellimages.xml"] = (
        '<a xmlns="x" xmlns:r="r"><b><cNvPr name="ID_1"/><blip r:embed="r1"/></b></a>'
    )
    parts["xl/_rels/cellimages.xml.rels"] = '<a><Relationship Id="r1" Target="media/cell.png"/></a>'
    assert read(write(tmp_path, "a.xlsx", zipped(parts)))[0].case == Post("One", RED)
