import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.khicl.additions.wording import Wording
from engine.khicl.doubt import unreadable_because
from engine.khicl.text import clean_text
from engine.language import language_of


def test_links_go_and_entities_are_decoded_with_offsets_kept():
    text = "Fire 🔥 &amp;  smoke http://t.co/x in Paris https://t.co/y"
    cleaned = clean_text(text)
    assert cleaned.text == "Fire 🔥 & smoke in Paris"
    start, end = cleaned.origin(cleaned.text.index("Paris"), len(cleaned.text))
    assert text[start:end] == "Paris"


@given(st.text())
def test_every_character_read_comes_from_the_text_in_order(text):
    cleaned = clean_text(text)
    assert len(cleaned.origins) == len(cleaned.text)
    assert list(cleaned.origins) == sorted(cleaned.origins)
    assert all(0 <= start < end <= len(text) for start, end in cleaned.origins)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("今晚有暴雨，请大家注意安全 #storm http://t.co/x", "zh"),
        ("Crowds gather in 北京 tonight", "en"),
        ("東京で大きな地震がありました", "en"),
    ],
)
def test_the_model_follows_the_language(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("انفجار كبير في وسط المدينة #Breaking", "not seem to be English"),
        ("La policía ha cerrado todas las calles del centro", "not seem to be English"),
        ("Die Polizei hat alle Brücken gesperrt", "not seem to be English"),
        ("東京で大きな地震がありました", "not seem to be English"),
        ("asdf qwzx vbnmk plokij uhygt", "known words"),
        ("sdfkjhsdf lkjqwelkj zxcvmnbzx", "known words"),
        ("Habari za asubuhi rafiki yangu", "known words"),
        ("spam spam spam spam spam spam", "known words"),
        ("龘靐齉爨癵驫麤鱻饕餮魑魅", "known words"),
        ("#sandy @friend http://t.co/x", "no words"),
    ],
)
def test_a_text_that_no_model_can_judge_gets_its_reason(text, cause):
    assert cause in unreadable_because(text, language_of(text))


@pytest.mark.parametrize(
    "text",
    [
        "Gunman in Ottawa",
        "Germanwings Airbus A320 crashes near Digne, Valls says",
        "omg sharks in NJ streets lol",
        "Ivermectin cures myocarditis",
        "Nirmatrelvir causes thrombocytopenia",
        "Glyphosate disrupts cytochrome detoxification",
        "Perovskite photovoltaics leach methylammonium",
        "今晚有暴雨，请大家注意安全，不要出门",
    ],
)
def test_ordinary_posts_are_readable(text):
    assert unreadable_because(text, language_of(text)) is None


def test_wording_counts_for_a_known_story_and_not_for_a_new_one():
    wording = Wording("en")
    texts, events = ["hostages held at #HarbourCafe", "plane down in the Alps"], ["siege", "crash"]
    wording.learn_vocabulary(texts * 10, events * 10)
    wording.weights.fill_(1)
    assert wording.by_character("news from harbourcafe").sum() > 0
    assert wording.by_character("hostages held at a bank").sum() == 0
    assert wording.by_character("volcano erupts over iceland").sum() == 0
