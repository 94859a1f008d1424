"""Fact-checks and documents, as publishers and desks write them."""

import json
import zipfile
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desk.intake import json_stream
from desk.intake.claim_reviews import checks_in
from desk.library.readers.files import Skipped, read_entries
from engine.errors import FactloupeError
from engine.retrieval.records import Document, FactCheck

CHECK = FactCheck(
    claim="The quay & pier will close for a year",
    title="Is the quay closing?",
    url="https://checks.example/quay",
    rating="False",
    date="2026-03-04",
    publisher="Harbour Checks",
)
REVIEW = {
    "@type": "ClaimReview",
    "claimReviewed": CHECK.claim,
    "name": CHECK.title,
    "url": CHECK.url,
    "datePublished": CHECK.date,
    "author": {"@type": "Organization", "name": CHECK.publisher},
    "reviewRating": {"alternateName": CHECK.rating, "ratingValue": 1, "bestRating": 5},
}
GOOGLE = {
    "text": CHECK.claim,
    "claimReview": [
        {
            "title": CHECK.title,
            "url": CHECK.url,
            "reviewDate": CHECK.date,
            "textualRating": CHECK.rating,
            "publisher": {"name": CHECK.publisher, "site": "checks.example"},
        }
    ],
}
BODY = "<article><p>" + "The council spoke about the quay on Tuesday. " * 5 + "</p></article>"
PAGE = f"""<html><head><title>{CHECK.title}</title><link rel="canonical" href="{CHECK.url}"></head>
<body>{BODY}
<script type="application/ld+json">{{broken</script>%s</body></html>"""
MICRODATA = f"""<div itemscope itemtype="http://schema.org/ClaimReview">
<meta itemprop="datePublished" content="{CHECK.date}"><p itemprop="claimReviewed">{CHECK.claim}</p>
<span itemprop="author" itemscope><b itemprop="name">{CHECK.publisher}</b></span>
<span itemprop="reviewRating" itemscope><b itemprop="alternateName">False</b></span></div>"""


def read(tmp_path, name, content):
    (path := tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_entries(path))


def archived(page):
    (message := EmailMessage()).set_content(page, subtype="html", cte="quoted-printable")
    return message.as_bytes()


def script(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("one.json", json.dumps(REVIEW, indent=1)),
        ("one.jsonld", json.dumps({"@graph": [{"@type": "WebPage"}, REVIEW]})),
        ("list.json", json.dumps([REVIEW])),
        (
            "feed.json",
            json.dumps({"@type": "DataFeed", "dataFeedElement": [{"item": [REVIEW]}], "name": "x"}),
        ),
        ("repeated.json", json.dumps({name: [None, value] for name, value in REVIEW.items()})),
        ("google.json", json.dumps({"claims": [GOOGLE], "nextPageToken": "a"}, indent=2)),
        ("rows.jsonl", CHECK.model_dump_json()),
        ("excel.csv", f"\ufeff{';'.join(dict(CHECK)).upper()}\r\n{';'.join(dict(CHECK).values())}\r\n"),
        (
            "page.html",
            PAGE % script(REVIEW | {"url": None, "claimReviewed": CHECK.claim.replace("&", "&amp;")}),
        ),
        ("page.mhtml", archived(PAGE % script([REVIEW]))),
        ("microdata.html", PAGE % MICRODATA),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_every_form_of_a_fact_check_reads_the_same(tmp_path, name, content):
    assert read(tmp_path, name, content) == [CHECK]


def test_a_feed_is_read_however_long_and_a_broken_record_stops_no_other(tmp_path, monkeypatch):
    monkeypatch.setattr(json_stream, "MAX_RECORD", 200_000)
    broken = [{"item": None}, 7, {"item": [REVIEW | {"claimReviewed": None}]}]
    feed = {"dataFeedElement": [*broken, *[{"item": [REVIEW]}] * 2000]}
    found = read(tmp_path, "data.json", json.dumps(feed))
    assert [each.number for each in found[:3]] == [1, 2, 3]
    assert found[3:] == [CHECK] * 2000


def test_a_feed_that_is_cut_off_gives_what_it_has_and_says_so(tmp_path):
    *checks, last = read(tmp_path, "data.json", json.dumps({"dataFeedElement": [REVIEW] * 3})[:-30])
    assert (checks, "not valid JSON" in last.cause) == ([CHECK] * 2, True)


def test_a_table_needs_only_a_claim_or_a_text(tmp_path):
    rows = [
        {"claim": "Eels fly", "id": 7},
        {"claim": " "},
        {"id": "d", "title": "Eels", "text": "They swim."},
        {"a": 1},
    ]
    check, empty, document, other = read(tmp_path, "rows.jsonl", "\n".join(map(json.dumps, rows)))
    assert (check, document) == (
        FactCheck(claim="Eels fly", id="7"),
        Document(id="d", title="Eels", text="They swim."),
    )
    assert (str(empty), other.number) == ("rows.jsonl, record 2: It names no claim.", 4)


def test_a_folder_or_its_zip_gives_each_document_and_names_a_damaged_one(tmp_path):
    files = {
        "notes/minutes.txt": "The quay stays open.",
        "news.html": PAGE % "",
        "news_files/advert.html": PAGE % "",
        "report.pdf": "no PDF",
        "logo.png": "",
    }
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
        archive.extractall(tmp_path / "all")
    news, minutes, damaged = found = list(read_entries(tmp_path / "all"))
    assert (news.title, news.url, minutes.id) == (CHECK.title, CHECK.url, "notes/minutes.txt")
    assert isinstance(damaged, Skipped) and "report.pdf is damaged" in str(damaged)
    assert list(read_entries(tmp_path / "all.zip")) == found


@pytest.mark.parametrize(("name", "cause"), [("gone.csv", "no file"), ("a.exe", "cannot be read")])
def test_what_cannot_be_read_at_all_is_refused(tmp_path, name, cause):
    (tmp_path / "a.exe").touch()
    with pytest.raises(FactloupeError, match=cause):
        list(read_entries(tmp_path / name))


NAMES = st.sampled_from([*REVIEW, *GOOGLE, "item", "@value", "alternateName", "publisher", "ratingValue"])
SCALARS = st.none() | st.booleans() | st.floats() | st.text(max_size=5) | st.just("http://[")


@given(st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(NAMES, inner), max_leaves=15))
def test_markup_of_any_shape_keeps_its_claim(value):
    review = dict.fromkeys(REVIEW, value) | {"claimReviewed": "Eels fly"}
    assert next(checks_in(review)).claim == "Eels fly"
