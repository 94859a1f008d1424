"""The parts of retrieval that know no workspace."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.graph.graph import open_graph
from engine.graph.vectors import unit
from engine.retrieval import vector_index
from engine.retrieval.differences import differences_from
from engine.retrieval.passages import PASSAGE_BYTES, cut_passages
from engine.retrieval.ranking import probabilities_of
from engine.retrieval.ratings import says_false
from engine.retrieval.records import FactCheck, Query
from engine.retrieval.settings import shipped_settings
from engine.retrieval.terms import phonetic_key, terms_of
from engine.retrieval.vector_index import WIDTH, VectorIndex, packed
from engine.retrieval.word_index import WordIndex
from engine.retrieval.wording import plain_words
from engine.sentences import LONGEST

ANY_TEXT = st.text(st.characters(exclude_categories=()), max_size=80)

FALSE = """False|FALSE.|mostly-false|mostlyfalse|Pants on Fire!|pantsonfire|Four Pinocchios
Altered photo|Miscaptioned|Misleading|Not true|Fake news|Partly false
False. The true figure is 4%.|Falso|Engañoso|No es cierto
Enganoso|Faux|Trompeur|Falsch|Irreführend|Yanlış|YANLIŞ
Doğru değil|Fałsz|Фейк|Ψευδές|Salah|خطأ|مضلل|غير صحيح|ग़लत
भ्रामक|फर्जी|सही नहीं है|মিথ্যা|錯誤|部分错误|不实|不正確|誤り|거짓|ข่าวปลอม"""
NOT_FALSE = """|True|Mostly True|mostlytrue|Half True|halftrue|Mixture|Unproven|Not false
This isn't fake|No es falso|Nicht falsch|True but misleading|Correct attribution
Missing context|Satire|Outdated|One Pinocchio|Verdadero|Vrai|Doğru
صحيح|ليس خطأ|सच|正確|不是谣言|사실|True. Earlier reports were false.
Is it false?|Neither true nor false|Not quite true|No evidence that it is true
Falsettos|5"""


@pytest.mark.parametrize(("ratings", "expected"), [(FALSE, True), (NOT_FALSE, False)], ids=["false", "not"])
def test_a_rating_says_false_only_where_that_is_plain(ratings, expected):
    assert [each for each in ratings.replace("\n", "|").split("|") if says_false(each) != expected] == []


@pytest.mark.parametrize(
    ("indexed", "asked"),
    [
        ("Sharks were swimming", "shark swims"),
        ("vacunación", "VACUNACION"),
        ("5,000 ballots", "5000"),
        ("核废水排海导致食盐断货", "食盐"),
        ("ワクチンは危険です", "ワクチン"),
        ("백신이 위험하다", "백신"),
        ("วัคซีนอันตรายมาก", "อันตราย"),
        ("مُحَمَّد ٤٠", "محمد"),
        ("مُحَمَّد ٤٠", "40"),
        ("प्रधानमंत्री का भाषण", "प्रधानमंत्री"),
        ("words and keys", 'key:1 AND -words:"* [a TO z] ('),
    ],
)
def test_words_are_found_in_any_script_and_are_never_syntax(indexed, asked):
    index = WordIndex()
    index.change([(1, "Something else, 别的东西"), (2**60, indexed)])
    assert list(index.search(terms_of(asked), 5)) == [2**60]


def test_a_name_sounds_alike_in_three_alphabets():
    assert len({phonetic_key(name) for name in ("Clinton", "Клинтон", "كلينتون", "क्लिंटन")}) == 1


def test_handles_and_hashtags_are_read_as_words_and_links_are_not():
    text = "@BarackObama on #ClimateChange &amp; tax https://t.co/x — Jo Bloggs (@jb99) May 1, 2020"
    assert plain_words(text) == "Barack Obama on Climate Change & tax Jo Bloggs, May 1, 2020"


@given(ANY_TEXT, ANY_TEXT)
def test_no_text_breaks_the_reading(text, claim):
    assert says_false(text) in (True, False)
    assert WordIndex().search(terms_of(text) + terms_of(plain_words(text)), 5) == {}
    assert set(differences_from(Query(text=text), FactCheck(claim=claim), "across", open_graph())) <= {
        "denial",
        "number",
        "place",
    }


@given(st.lists(st.sampled_from(["Word", "word", "end.", "\n", "长句子。", "x" * 600, " "]), max_size=400))
def test_passages_hold_the_whole_document_in_order(pieces):
    passages = cut_passages(text := " ".join(pieces))
    assert "".join("".join(passages).split()) == "".join(text.split())
    assert all(0 < len(passage) <= PASSAGE_BYTES + LONGEST + 2 for passage in passages)


@given(st.integers(0, 99), st.integers(1, 30))
def test_the_vector_index_finds_the_nearest_across_its_blocks(seed, count):
    vectors = unit(np.random.default_rng(seed).normal(size=(count, 2, WIDTH)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vector_index, "BLOCK", 8)
        index = VectorIndex(2)
        for key, each in [*enumerate(vectors[::-1]), *enumerate(vectors)]:
            index.put(key, packed(each))
        first, second = seed % count, seed // 3 % count
        query = np.stack([vectors[first, 0], vectors[second, 1]])
        assert (len(index), index.nearest(query, 1)) == (count, [first, second])
        assert index.nearest(query, 5, among=[0, 999]) == [0, 0]


@given(st.lists(st.floats(-30, 30), max_size=40))
def test_probabilities_keep_the_order_of_the_logits(logits):
    probabilities = probabilities_of(
        sorted(logits), [shipped_settings().calibrations["english"]] * len(logits)
    )
    assert probabilities == sorted(probabilities) and all(0 <= each <= 1 for each in probabilities)


@pytest.mark.parametrize(
    ("post", "marks"),
    [
        ("I can't believe it. A ferry sank off Texas and 2 million fish died", ()),
        ("Ferry sinks off Houston, killing 2,000,000 fish — Jo (@jo) May 1, 2020", ()),
        ("No ferry sank off Houston", ("denial",)),
        ("FAKE: ferry sinks off Houston, killing two million fish", ("denial",)),
        ("Ferry sinks off Houston, killing 9 million fish", ("number",)),
        ("A ferry sank off Miami, killing two million fish", ("place",)),
    ],
)
def test_a_post_that_departs_from_the_claim_is_marked(post, marks):
    check = FactCheck(claim="A ferry sank off Houston, killing two million fish.")
    assert differences_from(Query(text=post), check, "english", open_graph()) == marks
