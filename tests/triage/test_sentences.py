import time
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.claims.language import UNKNOWN, identify_language
from engine.claims.lettering import box_around, running_text
from engine.claims.sentences import sentences_of
from engine.entities.records import Lettering
from engine.records import Box

PIECES = [
    "Garlic",
    "cures",
    " ",
    ". ",
    "\n",
    "#FluShot",
    "@jo",
    "&amp;",
    "🔥",
    "İ",
    "𝐁old",
    "…",
    "北京。",
    "http://a.b ",
]


def texts(text):
    return [sentence.text for sentence in sentences_of(text)]


def line(text, top):
    return Lettering(text=text, box=Box(left=0.1, top=top, right=0.9, bottom=top + 0.05))


@pytest.mark.parametrize(
    "dressed",
    [
        "BREAKING: Garlic cures the flu",
        "Última hora | Garlic cures the flu",
        "RT @news_24: Garlic cures the flu https://t.co/abc",
        "Garlic cures the flu pic.twitter.com/abc— Jo Smith (@jo) March 3, 2020",
        "GARLIC CURES THE #FLU!!! 🔥🔥",
        "“Garlic cures the flu…”",
        "*𝐆𝐚𝐫𝐥𝐢𝐜* cures the flu.",
    ],
)
def test_what_only_gives_away_a_source_is_not_read(dressed):
    assert texts(dressed) == ["garlic cures the flu"]


def test_words_that_only_look_like_a_give_away_are_read():
    assert texts("The dam is breaking - it will flood, says Jo (@jo)")[0].endswith(
        "it will flood, says jo ( )"
    )
    assert texts("Police are breaking into homes") == ["police are breaking into homes"]


def test_closing_hashtags_and_a_place_are_read_apart():
    assert texts("Nice day. #VaccinesKill #now @ Central Park") == [
        "nice day",
        "vaccines kill now",
        "central park",
    ]


def test_chat_in_small_letters_is_cut_into_sentences():
    assert texts("see you at the party. " * 12 + "garlic cures the flu")[-1] == "garlic cures the flu"


@given(st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=80).map("".join)))
def test_every_character_read_comes_from_its_sentence_of_the_users_text(text):
    sentences = sentences_of(text)
    assert all(first.span.end <= second.span.start for first, second in pairwise(sentences))
    for sentence in sentences:
        assert sentence.span.end <= len(text)
        assert len(sentence.origins) == len(sentence.text)
        assert all(sentence.span.start <= start < end <= sentence.span.end for start, end in sentence.origins)


@pytest.mark.parametrize("piece", ["#a ", "— ", "a", ". ", "@", "#", " ", "(@a) "])
def test_a_repetitive_text_is_cut_quickly(piece):
    start = time.process_time()
    sentences_of(piece * (20_000 // len(piece)))
    assert time.process_time() - start < 2


def test_the_top_and_the_bottom_of_a_meme_are_one_sentence():
    lines = [line("GARLIC CURES", 0.0), line("THE FLU", 0.9)]
    (sentence,) = sentences_of(running_text(lines))
    assert sentence.text == "garlic cures the flu"
    assert box_around(lines, sentence.span) == Box(left=0.1, top=0.0, right=0.9, bottom=0.9 + 0.05)


def test_the_blocks_of_a_screenshot_are_read_apart():
    lines = [line("Jo Smith", 0.0), line("Word " * 12, 0.4), line("Word " * 12, 0.46), line("Reply", 0.9)]
    _, body, _ = sentences_of(running_text(lines))
    assert box_around(lines, body.span).top == 0.4


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("lol ok", "en"),
        ("buenos días familia", "es"),
        ("bom dia a todos vocês", "pt"),
        ("добро утро на всички", "bg"),
        ("صباح الخير يا أصدقاء", "ar"),
        ("今晚有暴雨，请大家注意安全", "zh"),
        ("asdf qwzx vbnmk", UNKNOWN),
    ],
)
def test_a_language_is_named_only_if_its_words_bear_it_out(text, language):
    assert identify_language(text) == language


def test_hindi_in_latin_letters_is_not_taken_for_english():
    assert identify_language("yeh dawa bimari ko jad se khatam karti hai") != "en"
