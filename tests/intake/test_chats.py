"""Tips as they arrive: lists, WhatsApp, Telegram and Zeeschuimer."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desk.rows import Rejected
from desk.storage import store
from desk.storage.loading import every_item
from engine.cases import Post
from engine.errors import FactloupeError
from tests.intake.files import command, picture, read, read_with_notes, take_in, write, zipped


def texts(rows):
    return [row.case.text for row in rows]


@pytest.mark.parametrize(
    "tips",
    [
        ["The ferry sank, they say", "Schools shut, shops too"],
        ['"Never" she said', 'An open " quote', "photo"],
        ["See this, photo, it is everywhere now and nobody knows why"],
        ["Lemons cure it", "1/2/26, 09:05 - Bo: pasted", "%PDF-1.4 é"],
        ["12/03/2026 was the day; ask anyone", "No"],
    ],
)
def test_a_plain_list_has_a_tip_on_each_line(tmp_path, tips):
    assert texts(read(write(tmp_path, "tips.txt", "\r\n\r\n".join(tips).encode("utf-8-sig")))) == tips


def test_a_table_named_txt_is_still_a_table(tmp_path):
    assert texts(read(write(tmp_path, "a.txt", "Week 3\nid\ttext\n1\tOne\n".encode("utf-16")))) == ["One"]
    assert texts(read(write(tmp_path, "a.txt", "Nr,Inhalt\n1,Eins\n"), {"text": "Inhalt"})) == ["Eins"]
    with pytest.raises(FactloupeError, match="'Nr', 'Inhalt'"):
        read(path := write(tmp_path, "a.txt", "Nr;Inhalt\n1;Eins\n"))
    assert texts(read(path, header_row=0)) == ["Nr;Inhalt", "1;Eins"]


@pytest.mark.parametrize(
    "stamp",
    [
        "14/02/2026, 18:05 - ",
        "2/14/26, 6:05\u202fPM - ",
        "14.02.26, 18:05 - ",
        "14/2/26 6:05 p.\xa0m. - ",
        "14-02-2026 18:05 - ",
        "14.2.2026 klo 18.05 - ",
        "2026/2/14 下午6:05 - ",
        "2026. 2. 14. 오후 6:05 - ",
        "14/02/26, 6:05 in the evening - ",
        "١٤\u200f/٢\u200f/٢٠٢٦، ٦:٠٥ م - ",
        "[14/02/2026, 18:05:33] ",
        "\u200e[2/14/26, 6:05:33\u202fPM] ",
        "[2026-02-14 18:05:33] ",
        "[18:05, 14/02/2026] ",
    ],
)
def test_a_chat_is_read_from_any_phone_and_country(tmp_path, stamp):
    lines = [
        "Messages are end-to-end encrypted.",
        "+44 7700 900123: Note: it sank,\r\n\r\nAnn: pass it on",
        'Jo "Bo" Lee: <no way>',
    ]
    rows, notes = read_with_notes(
        write(tmp_path, "chat.txt", "".join(f"{stamp}{line}\r\n" for line in lines))
    )
    assert [(row.number, row.case.text) for row in rows] == [
        (2, "Note: it sank,\n\nAnn: pass it on"),
        (5, "<no way>"),
    ]
    assert "notices of WhatsApp's own (1)" in notes


def test_a_chat_whose_dates_are_unknown_is_no_list_of_tips_with_names_in_them(tmp_path):
    with pytest.raises(FactloupeError, match="seems to be a chat"):
        read(write(tmp_path, "chat.txt", "14 Feb 2026, 18:05 - Ann Lee: It sank\n"))


ANDROID = """14/02/2026, 18:00 - Ann Lee changed the subject to "News: today"
14/02/2026, 18:01 - Ann Lee: IMG-20260214-WA0001.jpg (Datei angehängt)
Is this real, @447700900123?
14/02/2026, 18:02 - Ann Lee: <Media omitted>
14/02/2026, 18:03 - Ann Lee: Ann Lee.vcf (file attached)
14/02/2026, 18:04 - Ann Lee: This message was deleted
14/02/2026, 18:05 - Ann Lee: Read example.org (now) <This message was edited>
"""
IPHONE = """\
[14/02/2026, 18:00:00] Ann Lee: \u200eMessages and calls are end-to-end encrypted.
\u200e[14/02/2026, 18:01:00] Ann Lee: Is this real, @\u2068Ann Lee\u2069? \
\u200e<attached: IMG-20260214-WA0001.jpg>
\u200e[14/02/2026, 18:02:00] Ann Lee: \u200eimage omitted
\u200e[14/02/2026, 18:03:00] Ann Lee: Ann Lee.pdf • \u200e3 pages \u200e<attached: 00000003-Ann Lee.pdf>
[14/02/2026, 18:04:00] Ann Lee: \u200eThis message was deleted.
[14/02/2026, 18:05:00] Ann Lee: Read example.org (now) \u200e<This message was edited>
"""


@pytest.mark.parametrize("chat", [ANDROID, IPHONE], ids=["Android", "iPhone"])
def test_a_chats_zip_gives_its_pictures_and_no_name_unless_asked(workspace, tmp_path, chat):
    files = {
        "WhatsApp Chat with Ann Lee.txt": chat,
        "IMG-20260214-WA0001.jpg": picture(),
        "prices.csv": "a,b",
    }
    path = write(tmp_path, "WhatsApp Chat with Ann Lee.zip", zipped(files))
    assert command("import", path).exit_code == 0
    first, second = every_item(workspace)
    assert (first.text, first.picture.read_bytes()) == ("Is this real, @someone?", picture())
    assert second.case == Post("Read example.org (now)")
    store.close_all()
    assert not any(trace in workspace.database_file.read_bytes() for trace in (b"Ann Lee", b"7700900"))
    assert "0 imported, 2 already" in command("import", path, "--senders").stderr
    assert [item.columns["sender"] for item in every_item(workspace)] == ["Ann Lee"] * 2


def test_a_chat_exported_again_with_media_completes_its_posts(workspace, tmp_path):
    chat = "14/02/2026, 18:01 - Bo: %s\nIs this real?\n"
    take_in(workspace, write(tmp_path, "chat.txt", chat % "<Medien ausgeschlossen>"))
    assert [item.case for item in every_item(workspace)] == [Post("Is this real?", missing_images=1)]
    write(tmp_path, "a.jpg", picture())
    take_in(workspace, write(tmp_path, "chat.txt", chat % "a.jpg (file attached)"))
    assert [(bool(item.picture), item.case.missing_images) for item in every_item(workspace)] == [(True, 0)]


@given(st.lists(st.text("ab :,-[]1\n", min_size=1).map(lambda text: f"x{text}x"), min_size=1, max_size=4))
def test_every_message_arrives_as_it_was_typed(tmp_path_factory, messages):
    chat = "".join(f"1/2/26, 09:00 - Bo: {message}\n" for message in messages)
    assert texts(read(write(tmp_path_factory.getbasetemp(), "chat.txt", chat))) == messages


def chat_of(id, kind="personal_chat"):
    messages = [
        {"id": 1, "type": "service", "action": "pin_message", "text": ""},
        {
            "id": 2,
            "type": "message",
            "from": "Bo",
            "text": ["It ", {"type": "text_link", "text": "sank", "href": "h"}],
        },
        {"id": 3, "type": "message", "photo": "photos/a.jpg", "text": ""},
        {"id": 4, "type": "message", "photo": "(File exceeds maximum size.)", "text": 'Look: "messages": ['},
        {"id": 5, "type": "message", "media_type": "voice_message", "file": "a.ogg", "text": ""},
    ]
    return {"name": "Bo {", "type": kind, "id": id, "messages": messages}


@pytest.mark.parametrize("indent", [None, 1])
def test_telegram_gives_each_chats_posts_under_its_id(tmp_path, indent):
    account = {
        "about": "Your data. Telegram is",
        "contacts": ["x" * 70_000],
        "chats": {"list": [chat_of(7), chat_of(8)]},
    }
    write(tmp_path, "photos/a.jpg", picture())
    write(tmp_path, "files/sent.json", "{}")
    for export, chats in ((account, (7, 8)), (chat_of(7), (7,))):
        write(tmp_path, "result.json", json.dumps(export, indent=indent))
        rows, notes = read_with_notes(tmp_path)
        assert [row.id for row in rows] == [f"{chat}-{id}" for chat in chats for id in (2, 3, 4)]
    assert [row.case for row in rows] == [
        Post("It sank"),
        Post("", tmp_path / "photos/a.jpg"),
        Post('Look: "messages": [', missing_images=1),
    ]
    assert (rows[0].columns, "recordings" in notes) == ({"links": "h"}, True)
    assert read(tmp_path, senders=True)[0].columns["sender"] == "Bo"


def test_a_telegram_export_that_is_cut_off_says_so(tmp_path):
    whole = json.dumps(chat_of(7))
    for cut in (whole.index('{"id": 3'), whole.index("photos/")):
        first, last = read(write(tmp_path, "result.json", whole[:cut]))
        assert (first.id, isinstance(last, Rejected)) == ("7-2", True)


def test_zeeschuimer_gives_whole_texts_and_names_what_it_cannot_read(tmp_path):
    photo = {"extended_entities": {"media": [{"media_url_https": "https://x.test/a.jpg"}]}}
    note = {"note_tweet_results": {"result": {"text": "That it sank is false."}}}
    long = {"legacy": {"full_text": "That it sank…", **photo}, "note_tweet": note}
    repost = {
        "legacy": {"full_text": "RT @bo: That it…", "retweeted_status_result": {"result": {"tweet": long}}}
    }
    items = [
        ("x.com", long),
        ("twitter.com", repost),
        ("tiktok.com", {"desc": "A"}),
        ("x.com", {"body": "A"}),
    ]
    lines = [
        {"item_id": str(id), "source_platform": site, "data": data} for id, (site, data) in enumerate(items)
    ]
    first, second, other, unknown = read(write(tmp_path, "a.ndjson", lines))
    assert texts([first, second]) == ["That it sank is false.", "RT @bo: That it sank is false."]
    assert (second.id, second.image_urls) == ("1", (("image", "https://x.test/a.jpg"),))
    assert ("tiktok.com" in other.cause, "unknown shape: its data has 'body'" in unknown.cause) == (
        True,
        True,
    )
