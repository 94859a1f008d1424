"""A saved page gives all that a reader sees in its article, and nothing around it."""

import json
from email.message import EmailMessage

import pytest

from desk.intake.documents import extract_text

PROSE = "".join(
    f"<p>On day {day} the café by the lighthouse was full of people who had read that the ferry would stop, "
    "and who wanted the operator to tell them whether that was so.</p>"
    for day in range(3)
)
AROUND = """<html><head><meta charset="utf-8"><script>track()</script></head><body>
<header><nav><a href="/">Home</a> <a href="/sport">Sport</a></nav></header>%s
<div class="sidebar"><a href="/other"><span class="rating">Sport: true</span></a></div>
<div id="comments"><p>Nonsense, my cousin works there and he told me himself that it stops for good.</p></div>
<footer>Subscribe to our newsletter</footer></body></html>"""
LAYOUTS = [
    "<article><h1>Ferry</h1>{prose}{box}</article>",
    "<main><h1>Ferry</h1>{box}<article>{prose}</article></main>",
    '<div><div><h1>Ferry</h1></div><div class="with-sidebar">{prose}</div>{box}</div>',
    "<article><h1>Ferry</h1>{prose}</article>{box}",
]


def page(box="", layout=LAYOUTS[0]):
    return AROUND % layout.format(prose=PROSE, box=box)


@pytest.mark.parametrize("layout", LAYOUTS, ids=["article", "main", "divs", "beside"])
@pytest.mark.parametrize(
    ("box", "line"),
    [
        ("<figure><img src=a><figcaption>Taken in 2011.</figcaption></figure>", "Taken in 2011."),
        ("<aside><b>Verdict:</b> it is <i>not</i> so</aside>", "Verdict: it is not so"),
        ('<div class="sidebar"><div class="verdict">Untrue</div></div>', "Untrue"),
        ('<div><img src=a alt="Pants on fire"></div>', "[Picture: Pants on fire]"),
        (
            '<div class="share"><blockquote><p>We sail on.</p><a href=x>2 May</a></blockquote></div>',
            "We sail on.",
        ),
        ('<iframe srcdoc="&lt;p>We sail on.&lt;/p>"></iframe>', "We sail on."),
        ("<details><summary>Update</summary>It was denied.</details>", "It was denied."),
        ("<table><tr><td>Crossings</td><td><p>12</p></td></tr></table>", "Crossings | 12"),
        (
            "<p>It will <del>soon</del><span hidden>really</span>\n<ins>never</ins> stop.</p>",
            "It will never stop.",
        ),
    ],
    ids=["caption", "aside", "rating", "badge", "post", "frame", "folded", "table", "corrected"],
)
def test_whatever_stands_in_the_article_is_read_once(layout, box, line):
    found = extract_text("a.html", page(box, layout).encode())
    lines = found.text.split("\n")
    assert (lines[0], lines.count(line), found.text.count("lighthouse")) == ("Ferry", 1, 3)
    assert not any(word in found.text for word in ("Sport", "Subscribe", "track", "cousin"))
    assert "cousin" in found.left_out


def test_the_rating_in_the_markup_is_read():
    review = {
        "@type": "ClaimReview",
        "claimReviewed": "The ferry stops",
        "reviewRating": {"alternateName": "Wrong"},
    }
    text = extract_text(
        "a.html", page(f'<script type="application/ld+json">{json.dumps(review)}</script>').encode()
    ).text
    assert "Wrong" in text.split("\n")[0]


def test_an_archive_gives_its_embedded_posts_and_counts_those_that_it_lacks():
    archive = EmailMessage()
    archive.add_related(
        page('<iframe src="cid:post"></iframe><iframe src="//video.test"></iframe>'), subtype="html"
    )
    archive.add_related("<p>We sail on.</p><script>track()</script>", subtype="html", cid="<post>")
    found = extract_text("a.mhtml", bytes(archive))
    assert ("café" in found.text, found.text.endswith("\nWe sail on.")) == (True, True)
    assert "were left out: 1." in found.notes[0]


@pytest.mark.parametrize(
    ("encoding", "word"), [("windows-1250", "Łódź"), ("utf-16", "Łódź"), ("gb18030", "谣言")]
)
def test_a_page_is_read_in_the_encoding_that_it_names(encoding, word):
    content = f'<meta charset="{encoding}">\n<p>{word}</p>'.encode(encoding)
    assert extract_text("a.html", content).text == word


def test_an_old_page_that_is_laid_out_with_tables_keeps_its_article():
    cells = "<td><ul><li><a href=a>Home</a><li><a href=b>Sport</a></ul></td>"
    cells += f"<td><table><tr><td>{PROSE}</td></tr></table>"
    html = f"<table><tr><td><h1>The harbour and its ferries</h1></td></tr></table><table><tr>{cells}</table>"
    text = extract_text("a.html", html.encode()).text
    assert (text.count("lighthouse"), "Sport" in text) == (3, False)


def test_a_rating_that_names_no_claim_is_read_once_and_is_no_fact_check():
    review = json.dumps({"@type": "ClaimReview", "reviewRating": {"alternateName": "Misleading"}})
    found = extract_text("a.html", page(f'<script type="application/ld+json">{review}</script>' * 2).encode())
    assert (found.text.count("is rated Misleading"), found.checks) == (1, ())
