import io
import zipfile
from email.message import EmailMessage

import docx
import pytest
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from desk.intake import documents
from desk.intake.documents import DocumentError, read_document

STORY = "The café on the quay reopened on Monday, after repairs that cost €40,000 and took six weeks."
PAGE = f"""<html><head><meta charset="utf-8"><script>track()</script></head><body>
<nav><a href="/">Home</a> <a href="/sport">Sport</a></nav>
<article><h1>Harbour news</h1><p>{STORY}</p><p>{"Its owner thanked the town for waiting. " * 8}</p></article>
<footer>Subscribe to our newsletter</footer></body></html>"""


def pdf(text="", password=None):
    writer = PdfWriter()
    page = writer.add_blank_page(300, 100)
    font = {NameObject("/Subtype"): NameObject("/Type1"), NameObject("/BaseFont"): NameObject("/Helvetica")}
    page[NameObject("/Resources")][NameObject("/Font")] = DictionaryObject(
        {NameObject("/F"): DictionaryObject(font)}
    )
    stream = ContentStream(None, writer)
    stream.set_data(f"BT /F 12 Tf 10 50 Td ({text}) Tj ET".encode())
    page.replace_contents(stream)
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_reads_the_same_in_any_usual_encoding(encoding):
    assert read_document("story.TXT", f"{STORY}\r\nThe end.".encode(encoding)) == f"{STORY}\nThe end."


def test_a_pdf_gives_its_text():
    assert read_document("a.pdf", pdf("The bridge is open.")) == "The bridge is open."


def test_a_word_file_keeps_its_tables_in_place():
    document = docx.Document()
    document.add_paragraph("Before")
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Deaths", "3"
    document.add_paragraph("After")
    document.save(content := io.BytesIO())
    assert read_document("a.docx", content.getvalue()) == "Before\nDeaths | 3\nAfter"


def test_a_saved_page_loses_its_navigation():
    archive = EmailMessage()
    archive.add_related(PAGE, subtype="html")
    for name, content in (("page.html", PAGE.encode()), ("page.mhtml", bytes(archive))):
        text = read_document(name, content)
        assert STORY in text
        assert not any(word in text for word in ("Sport", "Subscribe", "track"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.doc", b"old", "is none of"),
        ("a.pdf", b"%PDF-1.7 cut off", "is damaged"),
        ("a.docx", b"not a zip", "is damaged"),
        ("a.txt", b" \n", "No text"),
        ("a.txt", bytes(range(256)) * 8, "not a text file"),
        ("scan.pdf", pdf(), "If it is a scan"),
        ("a.pdf", pdf("Secret", password="x"), "needs a password"),
        ("a.txt", b"word " * 300_000, "more than 1,000,000 characters"),
    ],
    ids=range(8),
)
def test_a_document_that_cannot_be_read_says_why(name, content, message):
    with pytest.raises(DocumentError, match=message):
        read_document(name, content)


def test_a_word_file_that_unpacks_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(documents, "MAX_UNPACKED_BYTES", 2**20)
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 2**21)
    with pytest.raises(DocumentError, match="unpacks to more than 1 MB"):
        read_document("a.docx", content.getvalue())
