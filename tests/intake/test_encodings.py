import pytest

from desk.library.readers.files import read_entries
from desk.storage.loading import every_item
from engine.errors import FactloupeError
from tests.intake.files import command, read, read_with_notes, write


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Паром затонул у самого берега"),
        ("cp1253", "Το πλοίο βυθίστηκε χθες"),
        ("cp1256", "غرقت العبارة قرب الميناء"),
        ("cp932", "フェリーが沈没しました"),
        ("cp1250", "Prom zatonął, droga zamknięta"),
        *(("cp1252", text) for text in ("café", "Größe", "It’s £5", "El niño está aquí", "São Paulo")),
        *(("gb18030", text) for text in ("渡轮沉没了", "你好", "这是谣言")),
    ],
)
def test_a_short_table_and_a_document_give_the_right_letters_and_name_the_guess(tmp_path, encoding, text):
    (row,), notes = read_with_notes(write(tmp_path, "a.tsv", f"id\ttext\r\n1\t{text}\r\n".encode(encoding)))
    warnings = []
    (document,) = read_entries(write(tmp_path, "a.txt", text.encode(encoding)), warn=warnings.append)
    assert (row.case.text, document.text) == (text, text)
    assert "--encoding" in notes and "--encoding" in warnings[0]


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "text\n%s"), ("a.txt", "%s"), ("a.jsonl", '{"text": "%s"}')]
)
def test_the_users_encoding_overrides_the_guess(workspace, tmp_path, name, content):
    path = write(tmp_path, name, (content % "Да").encode("cp866"))
    assert "warning" not in command("import", path, "--encoding", "IBM866").stderr
    assert [item.text for item in every_item(workspace)] == ["Да"]
    assert [entry.text for entry in read_entries(path, encoding="cp866")] == ["Да"]


def test_the_encoding_reaches_a_pairs_document(tmp_path):
    write(tmp_path, "a.txt", "Да".encode("cp866"))
    assert (
        read(write(tmp_path, "a.csv", "claim,document_file\nA,a.txt"), encoding="cp866")[0].case.document
        == "Да"
    )


def test_a_line_that_begins_like_a_binary_file_is_text(tmp_path):
    assert read(write(tmp_path, "a.csv", "text\n%PDF-1.4 é"))[0].case.text == "%PDF-1.4 é"


def test_a_mark_is_no_letter_and_a_wrong_choice_is_noticed(tmp_path):
    assert read(write(tmp_path, "a.txt", "\ufeffé"), encoding="UTF8")[0].case.text == "é"
    assert "damaged" in read(write(tmp_path, "a.txt", b"caf\xe9"), encoding="utf-8")[0].warnings[0]


@pytest.mark.parametrize("name", ["klingon", "base64", "\0"])
def test_an_unknown_encoding_is_refused(tmp_path, name):
    with pytest.raises(FactloupeError, match="no encoding"):
        read(write(tmp_path, "a.csv", "text\nA"), encoding=name)


@pytest.mark.parametrize("text", ["Паром затонул", "渡轮沉没了", "Il a été arrêté à Noël"])
@pytest.mark.parametrize("broken", [b"\xe9", "🔥".encode()[:3]])
def test_read_as_utf_8_a_broken_character_spoils_only_its_own_row(tmp_path, text, broken):
    content = b"text\nCut " + broken + f" short\n{text}\n".encode()
    file = write(tmp_path, "a.csv", content)
    assert "--encoding" in read_with_notes(file)[1]
    (cut, whole), notes = read_with_notes(file, encoding="utf-8")
    assert (whole.case.text, whole.warnings, notes) == (text, (), "")
    assert "damaged" in cut.warnings[0]
    assert text in next(iter(read_entries(write(tmp_path, "a.txt", content), encoding="utf-8"))).text
