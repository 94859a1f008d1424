import json

import pytest

from desk.storage.loading import every_item
from engine.cases import Pair, Post
from engine.errors import FactloupeError
from tests.intake.files import read, take_in, write

A, B = "https://pictures.test/a.jpg?w=1,2", "https://pictures.test/b.jpg"


@pytest.mark.parametrize(
    ("content", "id", "text", "urls"),
    [
        (
            f"URL,Message,Description,Photo\nhttps://f.test/1,Hello,Link text,{B}",
            "https://f.test/1",
            "Hello",
            [B],
        ),
        (f"Account,URL,Description,Photo\nann,https://i.test/1,Hello,{B}", "https://i.test/1", "Hello", [B]),
        ("id,text,creation_time\n7,Hello,2024-01-01", "7", "Hello", []),
        (f'id,thread_id,body,images\n7,6,Hello,"{A},{B}"', "7", "Hello", [A, B]),
        ("Claim,Item page URL,Title\nHello,https://c.test/1,A title", "https://c.test/1", "Hello", []),
        ("Claim,Item page URL,Title\n,https://c.test/1,A title", "https://c.test/1", "A title", []),
        ("URL,Message,Image Text,Link Text,Description\nu,,A meme,,", "u", "A meme", []),
        ("URL,Message,Image Text,Link Text,Description\nu,,,A headline,A blurb", "u", "A headline", []),
        ("URL,Description,Photo,Image Text\nu,,,A meme", "u", "A meme", []),
        (f"id,body,image_url,media_url,thumbnail_url\n7,Hello,{B}x,{B}y,{B}", "7", "Hello", [B]),
        ("id,Fact-check title,Fact-check summary,Fact-check URL\n7,It sank,No,u", "7", "It sank", []),
    ],
    ids=range(11),
)
def test_tables_of_posts_need_no_mapping(tmp_path, content, id, text, urls):
    (row,) = read(write(tmp_path, "export.csv", content))
    assert (row.id, row.case, row.warnings) == (id, Post(text, missing_images=len(urls)), ())
    assert [url for _, url in row.image_urls] == urls


@pytest.mark.parametrize(
    "content",
    [
        f"Id,claim_image,claim,document_image,document,Category\n3,{B},A claim,{B},A text,Support_Text",
        "\tclaim\tclaim_image\tdocument\tdocument_image\tCategory\tClaim OCR\tDocument OCR\n"
        f"3\tA claim\t{B}\tA text\t{B}\tSupport_Text\tone, two, three\t",
    ],
)
def test_factify_rows_are_pairs_with_both_sub_labels(tmp_path, content):
    (row,) = read(write(tmp_path, "train.csv", content))
    assert (row.id, row.case) == ("3", Pair("A claim", "A text"))
    assert (row.text_label, row.image_label) == ("entailed", "not_entailed")
    assert row.image_urls == (("claim_image", B), ("document_image", B))


@pytest.mark.parametrize("indent", [None, 2])
def test_x_posts_have_their_whole_text_and_their_pictures(tmp_path, indent):
    long = {
        "id": "1",
        "text": "Cut…",
        "note_tweet": {"text": "Q&amp;A"},
        "attachments": {"media_keys": ["b", "a"]},
    }
    media = [{"media_key": "a", "url": A}, {"media_key": "b", "preview_image_url": B}]
    response = {"data": [long, {"id": "2", "text": "Short"}], "includes": {"media": media}}
    first, second = read(write(tmp_path, "x.json", json.dumps(response, indent=indent)))
    assert (first.case.text, first.image_urls) == ("Q&A", (("image", B), ("image", A)))
    assert (second.number, second.id, second.case) == (2, "2", Post("Short"))


@pytest.mark.parametrize("word", ["tweet", "post"])
def test_a_repost_has_the_whole_text_and_the_pictures_of_its_original(tmp_path, word):
    def repost(of):
        return {
            "id": f"r{of}",
            "text": "RT @bo: That it sank…",
            f"referenced_{word}s": [{"type": "retweeted", "id": of}],
        }

    original = {"id": "1", "text": "That…", f"note_{word}": {"text": "That it sank is false."}}
    includes = {
        f"{word}s": [original | {"attachments": {"media_keys": ["a"]}}],
        "media": [{"media_key": "a", "url": A}],
    }
    whole, cut = read(write(tmp_path, "x.json", [{"data": [repost("1"), repost("2")], "includes": includes}]))
    assert (whole.case.text, whole.image_urls) == ("RT @bo: That it sank is false.", (("image", A),))
    assert "cut short" in cut.warnings[0]


def test_community_notes_are_refused_with_the_reason(tmp_path):
    with pytest.raises(FactloupeError, match=r"Community Notes.*debunking note"):
        read(write(tmp_path, "notes.tsv", "noteId\ttweetId\tsummary\n1\t2\tThis is false\n"))


def test_label_studio_annotations_become_verdicts_but_skips_and_predictions_do_not(workspace, tmp_path):
    def said(choice, by=1, **more):
        result = {
            "from_name": "sentiment",
            "to_name": "text",
            "type": "choices",
            "value": {"choices": [choice]},
        }
        return {"id": by, "completed_by": by, "result": [result], **more}

    tasks = [
        {
            "data": {"id": "a", "text": "A"},
            "annotations": [said("Rumor"), said("non-rumor", 2, was_cancelled=True)],
        },
        {"data": {"id": "b", "text": "B"}, "annotations": [said("rumor"), said("non-rumor", 2)]},
        {"data": {"id": "c", "text": "C"}, "annotations": [], "predictions": [said("rumor")]},
        {"data": {"id": "d", "text": "D"}, "annotations": [said("Satire")]},
    ]
    path = write(tmp_path, "project.json", json.dumps(tasks))
    assert [row.label for row in read(path)] == ["rumor", None, None, None]
    assert [take_in(workspace, path)[0].verdicts for _ in range(2)] == [3, 0]
    items = list(every_item(workspace))
    assert [item.status for item in items] == ["done", "disputed", "open", "open"]
    assert items[3].columns == {"sentiment": "Satire"}
