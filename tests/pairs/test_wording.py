import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.factify.text.details import discrepancies
from engine.factify.text.parts import parts_of
from engine.factify.text.search import split_text
from engine.factify.text.voices import quoted_share, voiced
from engine.numbers import numbers_in
from engine.records import Span

PROSE = st.lists(
    st.sampled_from(["It rained", "Tarvik", " ", ". ", "\n", "“", "”", '"', ":", " and ", "; ", "9"])
)


def test_a_sentence_keeps_the_quotation_and_the_lead_in_that_it_stands_in():
    document = split_text(
        '"It fell. It sank. It is gone," she said. It stands.\nHe wrote:\nIt fell.\nClaim\nIt sank.'
    )
    assert [voiced(document, at) for at in (1, 2, 3, 5, 7)] == [
        "“It sank.”",
        '“It is gone," she said.',
        "It stands.",
        "He wrote: It fell.",
        "Claim: It sank.",
    ]


def test_words_count_as_quoted_only_if_the_document_does_not_use_them_itself():
    assert quoted_share("He said “the bridge fell”.", "The bridge fell.") == 1
    assert quoted_share("The bridge, he said, «fell».", "The bridge fell.") == 0.5


@given(PROSE.map("".join))
def test_a_voiced_sentence_holds_the_sentence_and_parts_do_not_overlap(text):
    document = split_text(text)
    assert all(sentence in voiced(document, at) for at, sentence in enumerate(document.sentences))
    edges = [edge for part in parts_of(text) for edge in (part.start, part.end)]
    assert edges == sorted(edges)


@pytest.mark.parametrize(
    ("claim", "parts"),
    [
        (
            "The bridge closed in April and reopened in June.",
            ["The bridge closed in April", "reopened in June."],
        ),
        ("Prices rose sharply, but wages fell.", ["Prices rose sharply", "wages fell."]),
        ("The bridge shut, and repairs cost millions.", ["The bridge shut", "repairs cost millions."]),
        ("The shop sells red hats, blue coats, and green boots.", []),
        ("Police in Leeds and Bristol arrested 60 people.", []),
        ("The law bans the sale of cats and dogs in all shops.", []),
    ],
)
def test_a_claim_is_cut_between_statements_and_not_between_nouns(claim, parts):
    assert [claim[part.start : part.end] for part in parts_of(claim)] == parts


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Police held 600 marchers in Nairobi on Saturday.", [("number", "600", "60")]),
        (
            "Police held sixty marchers in Lagos on Friday.",
            [("date", "Friday", "Saturday"), ("name", "Lagos", "Nairobi")],
        ),
        ("Police held 60 marchers in Nairobi.", []),
        ("The zoo has 600 parrots.", []),
        (
            "The old zoo shut its gates after heavy rain, and police held 600 marchers.",
            [("number", "600", "60")],
        ),
    ],
)
def test_a_detail_is_paired_with_the_one_in_its_place(claim, expected):
    text = "🔥 Police held 60 marchers and 2 drivers in Nairobi on Saturday."
    found = discrepancies(claim, split_text(text), Span(start=2, end=len(text)))
    assert [
        (each.kind, claim[each.claim.start : each.claim.end], text[each.document.start : each.document.end])
        for each in found
    ] == expected


def test_a_number_has_one_value_however_it_is_written():
    text = "2,500,000 or $2.5 million or 2,5 m; twenty-five at 10:30"
    assert [each.value for each in numbers_in(text)] == [2.5e6, 2.5e6, 2.5e6, 25]
