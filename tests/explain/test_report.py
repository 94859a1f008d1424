from lxml import html

from desk.exports.report import report
from desk.records import Source
from desk.review.sources import attach_source, packed_picture, word_claim
from desk.storage.erasure import erase_item
from desk.storage.loading import find_item
from desk.storage.settings import set_review
from engine.cases import Pair, Post
from engine.records import Span
from tests.desks import add_cases, add_pair_of, judge, picture

MARKUP = "</script><img src=x>"


def written(workspace, id):
    item = find_item(workspace, id)
    return html.fromstring(report(workspace, item.case, None, item))


def test_a_report_leads_with_the_finding_and_leaves_out_what_is_private(workspace):
    add_cases(workspace, tip=Post("rt shark!!", picture(1)), old=Post("A shark in 2011"))
    judge(workspace, "old", rating="altered")
    word_claim(workspace, "tip", "ada@desk.test", claim=f"A shark swam {MARKUP}", claimant="A blog")
    quoted = {"text": "Skip this. It is a montage.", "quotes": [Span(start=11, end=27)], "stance": "refuted"}
    for fields in (
        quoted | {"url": "https://a.test/1", "picture": packed_picture(picture(2))},
        {"cites": "old"},
    ):
        attach_source(workspace, "tip", Source(reviewer="ada@desk.test", **fields))
    judge(
        workspace,
        add_pair_of(workspace, "tip", Pair("c", "d"), "memo.pdf"),
        label=None,
        text_label="entailed",
    )
    links = ["https://a.test/1", "https://b.test/2"]
    judge(
        workspace,
        "tip",
        "ada@desk.test",
        rating="false",
        explanation=MARKUP,
        note="Our insider",
        sources=links,
    )

    page = written(workspace, "tip")
    assert (page.findtext(".//h1"), page.find_class("rating")[0].text) == (f"A shark swam {MARKUP}", "false")
    assert [" ".join(each.text_content().split()) for each in page.iter("li")] == [
        "https://a.test/1 By this source, the claim is refuted. It is a montage.",
        "Our check of “A shark in 2011”, rated altered",
        "memo.pdf By this source, the claim is supported.",
        "https://b.test/2",
    ]
    assert [each.get("src")[:15] for each in page.iter("img")] == ["data:image/jpeg"] * 2
    assert not any(secret in page.text_content() for secret in ("insider", "ada@", "Appendix", "logit"))
    erase_item(workspace, "old")
    assert "2011" not in written(workspace, "tip").find("body").text_content()


def test_a_report_gives_no_finding_that_is_not_settled(workspace):
    add_cases(workspace, tip=Post("A shark"))
    set_review(workspace, "batch", 2, blind=False)
    assert "Nobody has given a verdict" in written(workspace, "tip").text_content()
    judge(workspace, "tip", "Ada", rating="true", explanation="It is real.")
    assert "Provisional" in written(workspace, "tip").text_content()
    judge(workspace, "tip", "Ben", rating="false")
    page = written(workspace, "tip")
    assert (page.find_class("rating")[0].text, "It is real" in page.text_content()) == ("Not rated", False)
