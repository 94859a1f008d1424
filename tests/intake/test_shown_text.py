"""Imported text, as the screen gets it."""

from xml.etree import ElementTree

from engine.khicl.doubt import unreadable_because
from explain.marking import Mark, marked_html
from tests.intake.files import read, write


def imported(tmp_path, text):
    return read(write(tmp_path, "a.csv", f"text\n{text}\n".encode("utf-16")))[0].case.text


def test_a_highlight_after_an_emoji_covers_exactly_its_word(tmp_path):
    shown = ElementTree.fromstring(marked_html(imported(tmp_path, "Fire 🔥 in Paris"), [Mark(10, 15)]))
    assert shown.find("mark").text == "Paris"


def test_arabic_sets_its_own_direction_and_is_not_judged_as_english(tmp_path):
    text = imported(tmp_path, "حريق كبير في وسط المدينة الآن #Paris")
    assert ElementTree.fromstring(marked_html(text)).get("dir") == "auto"
    assert "cannot judge" in unreadable_because(text, "en")


def test_markup_is_shown_as_typed_in_the_text_and_in_a_tooltip(tmp_path):
    text = imported(tmp_path, '<img src="x"> ![x](y) $5 and $10 :red[x]')
    shown = ElementTree.fromstring(marked_html(text, [Mark(0, 4, title=text)]))
    assert "".join(shown.itertext()) == shown.find("mark").get("title") == text
