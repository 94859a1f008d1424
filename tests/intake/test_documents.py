"""What a reader sees in a text file, a Word file or a PDF is what is read."""

import io
import textwrap
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader
from pypdf.annotations import FreeText

from desk.intake.documents import DocumentError, extract_text
from desk.intake.documents import pdf as pdf_reader
from desk.intake.documents import word as word_reader
from desk.storage.loading import every_item
from engine.sentences import split_sentences
from tests.intake.documents import at, column, paragraph, pdf, run, scan, word
from tests.intake.files import picture, read, take_in, write, zipped

STORY = "The café on the quay reopened on Monday, after repairs that cost €40,000 and took six weeks."
DENIAL = (
    "The auditors found no sign at all that Councillor Reyes of North Quay took money from Ferry Lines Ltd."
)
NOT = run("not ")


def sentences(name, content):
    text = extract_text(name, content).text
    return [text[span.start : span.end] for span in split_sentences(text)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_reads_the_same_in_any_usual_encoding(encoding):
    found = extract_text("story.TXT", f"{STORY}\r\nThe end.".encode(encoding))
    assert (found.text, bool(found.notes)) == (f"{STORY}\nThe end.", encoding == "cp1252")


def test_a_wrapped_text_file_keeps_its_sentences_headings_and_lists():
    text = f"Findings\n{textwrap.fill(DENIAL, 56)}\n\n- Fares\n- Routes"
    assert sentences("a.txt", text.encode()) == ["Findings", DENIAL, "- Fares", "- Routes"]


@pytest.mark.parametrize(
    "middle",
    [
        f"<w:ins>{NOT}</w:ins><w:del><w:r><w:delText>gladly </w:delText></w:r></w:del>",
        f"<w:moveFrom>{run('often ')}</w:moveFrom><w:moveTo>{NOT}</w:moveTo>",
        f"<w:sdt><w:sdtPr/><w:sdtContent>{NOT}</w:sdtContent></w:sdt>",
        f'<w:fldSimple w:instr="REF answer">{NOT}</w:fldSimple>',
        f"<w:r><w:fldChar/><w:instrText>REF answer</w:instrText><w:fldChar/></w:r>{NOT}",
        f"<w:hyperlink><w:smartTag><w:customXml><w:dir>{NOT}</w:dir></w:customXml></w:smartTag></w:hyperlink>",
        f"<mc:AlternateContent><mc:Choice>{NOT}</mc:Choice><mc:Fallback>{NOT}</mc:Fallback></mc:AlternateContent>",
        "<m:oMath><m:r><m:t>not </m:t></m:r></m:oMath>",
        run("always ", "<w:vanish/>") + run("twice ", "<w:strike/>") + run("not ", '<w:strike w:val="0"/>'),
    ],
    ids=[
        "tracked",
        "moved",
        "control",
        "field",
        "long field",
        "wrappers",
        "alternatives",
        "formula",
        "hidden",
    ],
)
def test_a_word_in_any_wrapper_arrives_once(middle):
    content = word(paragraph("She did ", middle, "take the money."))
    assert extract_text("a.docx", content).text == "She did not take the money."


def test_a_word_file_gives_its_boxes_tables_and_notes_and_says_what_it_left_out():
    box = f"<w:txbxContent>{paragraph('Untrue.')}</w:txbxContent>"
    box = f"<mc:Choice>{box}</mc:Choice><mc:Fallback><v:textbox>{box}</v:textbox></mc:Fallback>"
    box = f"<w:r><mc:AlternateContent>{box}</mc:AlternateContent></w:r>"
    cells = "".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in ("Injured", "3"))
    struck = f"<w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph('Dead')}</w:tc></w:tr>"
    body = paragraph("We checked ", box, "the post.") + f"<w:tbl><w:tr>{cells}</w:tr>{struck}</w:tbl>"
    parts = {
        "footnotes": paragraph("Since denied."),
        "header": paragraph("Draft"),
        "comments": paragraph("Sure?"),
    }
    found = extract_text("a.docx", word(body, picture(), **parts))
    assert found.text == "We checked the post.\nUntrue.\nInjured | 3\nSince denied.\nDraft"
    assert all(part in " ".join(found.notes) for part in ("Pictures", "tracked changes", "comments"))
    assert all(words in found.left_out for words in ("Dead", "Sure?"))


@given(st.integers(12, 90), st.sampled_from([13, 14, 24]))
def test_no_line_break_in_a_pdf_cuts_a_sentence(width, step):
    page = at(60, "Audit", size=18) + column(*textwrap.wrap(f"{DENIAL} It closed in May.", width), step=step)
    assert sentences("a.pdf", pdf(page)) == ["Audit", DENIAL, "It closed in May."]


def test_a_sentence_crosses_columns_pages_running_heads_and_footnotes():
    lines = textwrap.wrap(DENIAL, 20)

    def page(number, drawing):
        return at(30, "Harbour audit", size=9) + drawing + at(780, str(number), left=300)

    first = column(*lines[:2]) + column(*lines[2:4], left=320) + at(700, "1 See annex.", size=8)
    found = extract_text("a.pdf", pdf(page(1, first), page(2, column(*lines[4:]))))
    assert found.text.split("\n") == ["Harbour audit", DENIAL, "1 See annex."]
    assert "page numbers" in found.notes[0]


def test_a_pdf_keeps_headings_lists_and_tables_apart_and_mends_its_words():
    page = (
        at(86, "Results", font="B")
        + column(
            "The \xaenal report calls the dye non-",
            "toxic and the pumps oper-",
            "ational:",
            "- Tested",
            "- Sealed",
        )
        + at(180, "Samples")
        + at(180, "12", left=300)
    )
    assert extract_text("a.pdf", pdf(page)).text.split("\n") == [
        "Results",
        "The final report calls the dye non-toxic and the pumps operational:",
        "- Tested",
        "- Sealed",
        "Samples | 12",
    ]


def test_a_raised_digit_joins_no_figure():
    files = {
        "a.pdf": pdf("BT /F 11 Tf 40 700 Td (Hurt: 12) Tj /F 7 Tf 4 Ts (3) Tj ET"),
        "a.docx": word(paragraph("Hurt: 12", run("3", '<w:vertAlign w:val="superscript"/>'))),
        "a.html": b"<p>Hurt: 12<sup><a>3</a></sup>",
    }
    assert [extract_text(*each).text for each in files.items()] == ["Hurt: 12³"] * 3


def test_a_remark_typed_on_a_pdf_is_read():
    remark = FreeText(text="Retracted", rect=(40, 600, 200, 630))
    content = pdf(at(100, "The dye is safe."), change=lambda writer: writer.add_annotation(0, remark))
    assert extract_text("a.pdf", content).text.split("\n") == ["The dye is safe.", "Retracted"]


def test_a_pdf_that_only_forbids_editing_opens():
    content = pdf(at(100, "Open."), change=lambda writer: writer.encrypt("", "owner", algorithm="AES-256"))
    assert extract_text("a.pdf", content) == ("Open.", (), "", "", "", ())


def test_scanned_pages_are_read_by_ocr_column_by_column_and_marked(monkeypatch):
    left = [
        "The inspectors have found no sign",
        "that the ferry was ever overloaded",
        "on any of its crossings from",
    ]
    right = [
        "Dover during the last two summers,",
        "and the captain has kept his post",
        "with the same company since.",
    ]
    scanned = PdfReader(io.BytesIO(scan(left, right)))
    content = pdf(at(100, "Cover."), change=lambda writer: [writer.append(scanned) for _ in range(2)])
    monkeypatch.setattr(pdf_reader, "MAX_SCANS", 1)
    found = extract_text("a.pdf", content)
    assert found.text == "Cover.\n" + " ".join(left + right)
    assert [("OCR" in note, note[-7:]) for note in found.notes] == [(True, "page 2."), (True, "page 3.")]


def test_a_word_file_that_is_only_a_scan_is_read_by_ocr():
    found = extract_text("a.docx", word("", scan(["The ferry still runs."], format="PNG")))
    assert (found.text, "OCR" in found.notes[0]) == ("The ferry still runs.", True)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.doc", b"old", "is none of"),
        ("a.pdf", b"%PDF-1.7 cut off", "is damaged"),
        ("a.docx", b"not a zip", "is damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "needs a password"),
        ("a.txt", b" \n", "No text"),
        ("a.html", b"", "No text"),
        ("a.html", b"<p>Start" + b"<div>" * 5000 + b"End", "too deeply"),
        ("a.txt", bytes(range(256)) * 8, "not a text file"),
        ("a.pdf", pdf(""), "No text"),
        ("a.pdf", pdf(*[""] * 501), "more than 500 pages"),
        (
            "a.pdf",
            pdf("", change=lambda writer: writer.encrypt("x", algorithm="RC4-128")),
            "needs a password",
        ),
        ("a.txt", b"word " * 300_000, "more than 1,000,000 characters"),
    ],
    ids=range(12),
)
def test_a_document_that_cannot_be_read_says_why(name, content, message):
    with pytest.raises(DocumentError, match=message):
        extract_text(name, content)


def test_a_word_file_that_unpacks_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(word_reader, "MAX_UNPACKED_BYTES", 2**20)
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 2**21)
    with pytest.raises(DocumentError, match="unpacks to more than 1 MB"):
        extract_text("a.docx", content.getvalue())


def test_a_pair_takes_its_document_from_a_file_in_its_folder_and_no_other(tmp_path):
    secret = write(tmp_path, "secret.txt", "Private.")
    write(tmp_path, "in/papers/Audit.PDF", pdf(at(100, "Nothing was found.")))
    write(tmp_path, "in/broken.docx", "junk")
    (tmp_path / "in/link.txt").symlink_to(secret)
    names = ["papers/audit.pdf", "../secret.txt", str(secret), "link.txt", "gone.pdf", "broken.docx"]
    first, *others = read(
        write(tmp_path, "in/a.jsonl", [{"claim": "A", "document_file": name} for name in names])
    )
    assert (first.case.document, first.columns) == ("Nothing was found.", {"document_file": names[0]})
    for row, cause in zip(others, ["outside"] * 3 + ["missing", "damaged"], strict=True):
        assert (row.case.document, cause in row.warnings[0]) == ("", True)


def test_a_document_that_comes_late_completes_its_pair(workspace, tmp_path):
    table = "claim,document_file\nIt sank,a.docx\nIt sank,b.txt\n"
    take_in(workspace, write(tmp_path, "a.csv", table))
    files = {
        "a.csv": table,
        "a.docx": word(paragraph("It floats.", run("No", "<w:vanish/>"))),
        "b.txt": "It sails.",
    }
    assert take_in(workspace, write(tmp_path, "a.zip", zipped(files)))[0].present == 2
    first, second = every_item(workspace)
    assert (first.case.document, second.case.document) == ("It floats.", "It sails.")
    assert first.columns["document_notes"] == "Left out: hidden text."


def test_a_document_at_an_address_is_fetched_only_when_asked(workspace, tmp_path, site):
    site.pages["/a.txt"] = (200, {"Content-Type": "text/plain"}, b"It floats.")
    path = write(tmp_path, "a.csv", "claim,document_file\nIt sank,http://news.test/a.txt\n")
    assert (take_in(workspace, path)[0].unfetched, site.asked) == (1, [])
    take_in(workspace, path, fetch_urls=True)
    assert [item.case.document for item in every_item(workspace)] == ["It floats."]
