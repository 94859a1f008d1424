import pytest

from assets import ASSETS
from engine.claims.detector import ClaimDetector
from engine.entities.records import Lettering
from engine.priority.attribution import attribute_priority
from engine.priority.model import PriorityModel
from engine.priority.records import Evidence
from engine.records import Box

GRAIN = "Eating millet every day protects you against the coronavirus"
CHAT = [
    "Morning all, hope you slept well!",
    "Who is up for a picnic later?",
    "I can bring sandwiches and a blanket.",
    "That sounds lovely, count me in.",
    "Hugs to the little ones.",
]


@pytest.fixture(scope="module")
def models():
    return ClaimDetector.load(ASSETS / "models/claims"), PriorityModel.load(ASSETS / "models/priority")


def triage(models, text, lettering=(), rumor_logit=None):
    (reading,) = models[0].predict([(text, lettering)])
    return reading, models[1].predict([Evidence(reading=reading, rumor_logit=rumor_logit)])[0]


@pytest.mark.parametrize(
    ("text", "suggestion"),
    [
        (GRAIN, "rumor"),
        ("Ivermectin cures myocarditis", "rumor"),
        ("El ministerio ha ocultado 4.000 muertes causadas por la nueva vacuna", "rumor"),
        ("Happy birthday to my favourite sister, love you loads", "non-rumor"),
        ("Qué bonito día para pasear con mis amigas", "non-rumor"),
        ("Hyvää huomenta kaikille, ihanaa päivää", "unsure"),
    ],
)
def test_todays_posts_get_their_suggestion(models, text, suggestion):
    assert triage(models, text)[1].suggestion == suggestion


def test_a_breaking_tone_flags_nothing(models):
    assert (
        triage(models, "BREAKING: my cat has knocked the plant over", rumor_logit=5)[1].suggestion != "rumor"
    )


def test_a_meme_with_no_text_is_judged(models):
    lines = [
        Lettering(text=text, box=Box(left=0.1, top=top, right=0.9, bottom=top + 0.1))
        for text, top in [("5G TOWERS SPREAD", 0.0), ("THE CORONAVIRUS", 0.8)]
    ]
    reading, priority = triage(models, "", lines)
    assert priority.suggestion == "rumor"
    assert reading.claims[0].text == "5G TOWERS SPREAD THE CORONAVIRUS"


def test_a_claim_is_found_at_the_end_of_a_long_forward(models):
    chat = "\n".join(CHAT * 32)
    reading, priority = triage(models, f"{chat}\n{GRAIN}")
    assert (
        len(chat) > 5000 and max(reading.claims, key=lambda claim: claim.probability).start == len(chat) + 1
    )
    assert priority.suggestion == "rumor"
    assert triage(models, chat)[1].suggestion != "rumor"


def test_the_heaviest_word_lies_in_the_claim(models):
    text = f"{CHAT[0]} {GRAIN}"
    found = attribute_priority(*models, text)
    assert found.completeness.acceptable
    assert max(found.words, key=lambda word: word.weight).start > len(CHAT[0])
