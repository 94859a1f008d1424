import gzip

import openpyxl
import pytest

from desk.rows import Rejected
from engine.cases import Pair, Post
from engine.errors import FactloupeError
from tests.intake.files import read, read_with_notes, write

CLEAN = 'id,text,author\n1,"Café; “open”, they say",Ann\n2,Größe,Bo\n'
EXPECTED = [("1", Post("Café; “open”, they say"), {"author": "Ann"}), ("2", Post("Größe"), {"author": "Bo"})]
SEMICOLONS = 'id;text;author\r\n1;"Café; “open”, they say";Ann\r\n2;Größe;Bo\r\n'
TABS = "id\ttext\tauthor\r\n1\tCafé; “open”, they say\tAnn\r\n2\tGröße\tBo\r\n"


def essence(rows):
    return [(row.id, row.case, row.columns) for row in rows]


def workbook(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        SEMICOLONS.encode("utf-8-sig"),
        SEMICOLONS.encode("cp1252"),
        TABS.encode("utf-16"),
        "sep=;\r\n" + SEMICOLONS,
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("text", " Text "),
        CLEAN.replace("id,text", "ID,TEXT"),
        "Flagged posts, week 3, text and all\n\n" + CLEAN.replace("\n2", "\n\n,,\n2"),
        'id, text, author\n1, "Café; “open”, they say", Ann\n2, Größe, Bo\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    assert essence(read(write(tmp_path, "posts.csv", content))) == EXPECTED


def test_a_gzipped_table_and_a_workbook_read_like_the_clean_file(tmp_path):
    assert essence(read(write(tmp_path, "posts.csv.gz", gzip.compress(CLEAN.encode())))) == EXPECTED
    rows = [["Week 3"], [], ["ID", "Text", "author"], [1, EXPECTED[0][1].text, "Ann"], [2.0, "Größe", "Bo"]]
    assert essence(read(workbook(tmp_path / "posts.xlsx", About=[["Made by Ann"]], Posts=rows))) == EXPECTED


def test_a_second_sheet_of_posts_is_not_passed_over_in_silence(tmp_path):
    rows, notes = read_with_notes(
        workbook(tmp_path / "a.xlsx", May=[["text"], ["One"]], June=[["text"], ["Two"]])
    )
    assert (len(rows), "June" in notes) == (1, True)


def test_windows_letters_far_down_a_file_are_read(tmp_path):
    content = "text\n" + ("plain " * 50 + "\n") * 1000 + "café\n"
    assert read(write(tmp_path, "a.csv", content.encode("cp1252")))[-1].case.text == "café"


def test_long_ids_keep_every_digit_and_a_blank_one_is_stable(tmp_path):
    first = read(write(tmp_path, "a.csv", "id,text\n1294030472427835393,One\n,Two\n,Three\n"))
    moved = read(write(tmp_path, "b.jsonl", [{"text": "Two"}, {"id": 1294030472427835393, "text": "One"}]))
    assert [row.id for row in moved] == [first[1].id, "1294030472427835393"]
    assert first[0].id == "1294030472427835393"
    assert first[1].id != first[2].id


def test_ids_that_a_spreadsheet_rounded_stay_distinct(tmp_path):
    table = read(write(tmp_path, "a.csv", "id,text\n9.06e+17,Same\n9.06e+17,Same\n9.06E+17,Other\n"))
    sheet = read(workbook(tmp_path / "a.xlsx", Posts=[["id", "text"], [9.06e17, "One"], [9.06e17, "Two"]]))
    assert len({row.id for row in table + sheet}) == 5
    assert all("spreadsheet" in row.warnings[0] for row in table + sheet)


def test_texts_that_look_like_other_values_stay_texts(tmp_path):
    texts = ["NA", "null", "007", "=1+1", "'=1+1", " padded ", "photo"]
    assert [row.case.text for row in read(write(tmp_path, "a.csv", "\n".join(["text", *texts])))] == texts


def test_a_long_quoted_document_is_read_whole(tmp_path):
    document = 'A line, with "quotes".\r\n' * 13_000
    quoted = document.replace('"', '""')
    (row,) = read(write(tmp_path, "a.csv", f'claim,document\nA claim,"{quoted}"\n'))
    assert row.case == Pair("A claim", document)


@pytest.mark.parametrize("header", ["message,body", "text,TEXT", "text,text", "text,claim"])
def test_two_columns_that_could_be_the_text_are_both_named(tmp_path, header):
    path = write(tmp_path, "a.csv", f"{header}\nOne,Two\n")
    first, second = header.split(",")
    with pytest.raises(FactloupeError, match=f"'{first}' and '{second}.*--column"):
        read(path)
    (row,) = read(path, {"text": first})
    assert (row.case, list(row.columns.values())) == (Post("One"), ["Two"])


def test_unknown_columns_are_listed_and_can_be_chosen(tmp_path):
    path = write(tmp_path, "a.csv", "Nr;Inhalt\n1;Hallo, Welt\n2;Text\n")
    with pytest.raises(FactloupeError, match="'Nr', 'Inhalt'"):
        read(path)
    with pytest.raises(FactloupeError, match="no column 'Content'"):
        read(path, {"text": "Content"})
    assert [row.case.text for row in read(path, {"text": "inhalt"})] == ["Hallo, Welt", "Text"]


@pytest.mark.parametrize(
    ("broken", "cause"), [('2,"Left open', "quotation mark"), ("2,One, two", "3 cells"), ("2,", "no text")]
)
def test_a_broken_row_takes_no_other_row_with_it(tmp_path, broken, cause):
    first, bad, *rest = read(write(tmp_path, "a.csv", f'id,text\n1,One\n{broken}\n3,Three\n4,"Four, too"\n'))
    assert [row.id for row in (first, *rest)] == ["1", "3", "4"]
    assert isinstance(bad, Rejected)
    assert bad.number == 3
    assert cause in bad.cause


def test_quotes_in_a_plain_tsv_are_part_of_the_text(tmp_path):
    (row,) = read(write(tmp_path, "a.tsv", 'id\ttext\n1\t"Never" she said\n'))
    assert row.case.text == '"Never" she said'


def test_labels_are_read_as_people_spell_them_and_others_are_kept(tmp_path):
    rows = read(write(tmp_path, "a.csv", "text,label,Split\nA,Rumour,train\nB,non_rumor,dev\nC,fake,test\n"))
    assert [row.label for row in rows] == ["rumor", "non-rumor", None]
    assert rows[2].columns == {"label": "fake", "split": "test"}
    assert "'fake'" in rows[2].warnings[0]


def test_the_lines_of_a_broken_document_do_not_become_rows(tmp_path):
    table = 'id,claim,document\n1,A,"She said "no"\nand then, later\nleft"\n2,B,Whole\n'
    assert [row.id for row in read(write(tmp_path, "a.csv", table)) if not isinstance(row, Rejected)] == ["2"]


def test_a_broken_row_is_not_taken_for_the_header(tmp_path):
    rows = read(write(tmp_path, "a.csv", "Nr;Inhalt\n1;Eins\n2;Zwei;drei\n4;Vier\n"), {"text": "Inhalt"})
    assert [isinstance(row, Rejected) for row in rows] == [False, True, False]


def test_a_text_that_a_spreadsheet_turned_into_an_error_gets_a_warning(tmp_path):
    assert "spreadsheet" in read(write(tmp_path, "a.csv", "text\n#NAME?\n"))[0].warnings[0]


@pytest.mark.parametrize(
    "table",
    [
        ",Inhalt\n0,Eins\n1,Zwei\n",
        ",Inhalt,Autor\na,Eins,Ann\nb,Zwei,Bo\n",
        "Woche 3,,\n,Inhalt,Autor\n0,Eins,Ann\n1,Zwei,Bo\n",
        "Nr,,Inhalt\n1,x,Eins\n2,y,Zwei\n",
        "Stand,1. Mai\nNr,Autor,Inhalt\n1,Ann,Eins\n2,Bo,Zwei\n",
    ],
)
def test_a_header_with_a_blank_cell_is_still_the_header(tmp_path, table):
    with pytest.raises(FactloupeError, match="'Inhalt'"):
        read(path := write(tmp_path, "a.csv", table))
    assert [row.case.text for row in read(path, {"text": "Inhalt"})] == ["Eins", "Zwei"]


def test_the_user_can_say_where_the_header_is_or_that_there_is_none(tmp_path):
    path = write(tmp_path, "a.csv", "Von,Ann\nNr,Inhalt\n1,Eins\n")
    assert [row.case.text for row in read(path, {"text": "Inhalt"}, header_row=2)] == ["Eins"]
    assert len(read(workbook(tmp_path / "a.xlsx", Tips=[["One"], ["Two"]]), header_row=0)) == 2
    with pytest.raises(FactloupeError, match="Row 9 is empty"):
        read(path, header_row=9)


def test_a_column_that_looks_like_the_text_or_the_picture_is_pointed_out(tmp_path):
    assert "'text=Wort'" in read_with_notes(write(tmp_path, "a.csv", "Nr,Wort,Photo\n1,It sank,a b.png\n"))[1]
    assert "'image=Foto'" in read_with_notes(write(tmp_path, "a.csv", "text,Foto\nIt sank,a b.png\n"))[1]
