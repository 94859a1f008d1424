"""Search finds the same in both databases, in items and in verdicts."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from db.terms import terms_of
from desk.records import now
from desk.review.history import HistoryQuery, fate_of, find_verdicts
from desk.review.queue import Filters, list_items
from desk.review.sources import word_claim
from desk.review.verdicts import withdraw_verdict
from desk.storage.settings import set_review
from engine.cases import Post
from tests.desks import add_cases, add_posts, judge

FOUND_BY = {
    "A hoax🤔 again": ["hoax", "🤔", "HOAX🤔"],
    "𝐁𝐑𝐄𝐀𝐊𝐈𝐍𝐆: ﬂoods": ["breaking", "floods", "𝗯𝗿𝗲𝗮𝗸𝗶𝗻𝗴"],
    "Pfizer/BioNTech, see who.int/news": ["Pfizer", "biontech", "who.int"],
    "Beyoncé’s Straße": ["Beyonce", "Beyonce\u0301", "STRASSE"],
    "vac\u200bcine Moderna™ ＣＯＶＩＤ-19 Łódź": ["vaccine", "moderna", "covid 19", "lodz"],
    "لُقَاح كورونا": ["لقاح"],
    "ΣΕΙΣΜΌΣ стёкла": ["σεισμος", "стекла"],
    "街上有鲨鱼iPhone": ["鲨鱼", "鱼", "iphone"],
    "น้ำท่วมกรุงเทพ": ["กรุงเทพ"],
    "यह खबर झूठी है": ["झूठी"],
    "백신을 맞았다": ["백신"],
    "x" * 5000: ["x" * 100],
}


def test_words_are_found_however_they_are_dressed(workspace):
    add_cases(workspace, **{f"id-{place}": Post(text) for place, text in enumerate(FOUND_BY)})
    for text, phrases in FOUND_BY.items():
        for phrase in phrases:
            assert [item.text for item in list_items(workspace, Filters(search=phrase))] == [text], phrase
    assert list_items(workspace, Filters(search="鱼鲨")) == list_items(workspace, Filters(search="झूठा")) == []


@given(st.text(), st.text())
def test_a_text_has_the_terms_of_its_parts_and_no_term_can_break_a_query(first, second):
    whole = terms_of(f"{first} {second}")
    assert set(whole) == {*terms_of(first), *terms_of(second)}
    assert all(character.isalnum() or not character.isascii() for term in whole for character in term)


def test_an_item_is_found_by_its_claim_as_it_is_now_worded(workspace):
    add_posts(workspace, 2)
    word_claim(workspace, "p0", "Ada", claim="A first wording")
    word_claim(workspace, "p0", "Ada", claim="The dam broke", claimant="Mayor Ruiz")
    found = {
        phrase: len(list_items(workspace, Filters(search=phrase))) for phrase in ("dam ruiz p0", "wording")
    }
    assert found == {"dam ruiz p0": 1, "wording": 0}


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"search": "cafe"}, "a"),
        ({"search": "montage p1"}, "b"),
        ({"search": "montage p0"}, ""),
        ({"search": "q0"}, "c"),
        ({"search": '"%'}, ""),
        ({"label": ("label", "non-rumor")}, "c"),
        ({"rating": "false", "reviewer": "Ada"}, "a"),
        ({"batch": "batch"}, "ba"),
        ({"since": now() - timedelta(days=2)}, "cb"),
        ({"before": now() - timedelta(days=2)}, "a"),
    ],
)
def test_history_is_searched_and_filtered(workspace, query, found):
    add_posts(workspace, 2)
    add_posts(workspace, 1, "other", "q")
    judge(workspace, "p0", token="a", rating="false", note="The café denies it", at=now() - timedelta(days=3))
    judge(workspace, "p1", "Ben", token="b", rating="false", explanation="It is a montage.")
    judge(workspace, "q0", token="c", label="non-rumor")
    verdicts = find_verdicts(workspace, HistoryQuery(**query), "Cy", 10)
    assert "".join(verdict.token for _, verdict in verdicts) == found


def test_history_gives_no_blind_answer_away(workspace):
    add_posts(workspace, 1)
    set_review(workspace, "batch", 3, blind=True)
    judge(workspace, "p0", "Ada", note="secret")
    withdraw_verdict(workspace, "p0", judge(workspace, "p0", "Ben").verdicts[-1].token, "Ben")
    seen = {
        name: [each.reviewer for _, each in find_verdicts(workspace, HistoryQuery(), name, 10)]
        for name in ("Ada", "Ben", None)
    }
    assert seen == {"Ada": ["Ben", "Ada"], "Ben": ["Ben"], None: []}


def test_each_verdict_says_what_became_of_it(workspace):
    def fates(item):
        return [fate_of(item, verdict) for verdict in item.verdicts]

    add_posts(workspace, 1)
    set_review(workspace, "batch", 2, blind=False)
    judge(workspace, "p0", "Ada", "non-rumor")
    assert fates(judge(workspace, "p0", "Ada")) == ["replaced", "awaits another"]
    assert fates(judge(workspace, "p0", "Ben", "non-rumor"))[1:] == ["disputed", "disputed"]
    assert fates(judge(workspace, "p0", "Chief", adjudicated=True, token="t"))[1:] == [
        "upheld",
        "overruled",
        "stands",
    ]
    assert fates(withdraw_verdict(workspace, "p0", "t", "Chief"))[-1] == "undone"
