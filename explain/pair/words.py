"""The words that moved a pair's score, as marks and as a sentence."""

from engine.attribution.records import PairWords, WordWeight
from engine.cases import Pair
from explain.marking import Mark, weight_marks
from explain.pair.wording import TEXT_NAMES


def word_marks(words: PairWords) -> tuple[list[Mark], list[Mark]]:
    """Marks for the claim and for the document, on one scale of colour."""
    largest = max((abs(word.weight) for word in (*words.claim, *words.document)), default=0.0)
    yardstick = WordWeight(start=0, end=0, weight=largest)
    claim, document = (weight_marks([yardstick, *side])[1:] for side in (words.claim, words.document))
    return claim, document


def word_sentence(words: PairWords, pair: Pair) -> str:
    """Names the words that counted most. It quotes the user's text."""
    parts = []
    for side, text, weights in (
        ("claim", pair.claim, words.claim),
        ("document", pair.document, words.document),
    ):
        ranked = sorted((word for word in weights if word.weight > 0), key=lambda word: -word.weight)
        quoted = [f"“{text[word.start : word.end]}”" for word in ranked if text[word.end - 1].isalnum()]
        if quoted:
            parts.append(f"{', '.join(list(dict.fromkeys(quoted))[:3])} in the {side}")
    toward = f"moved the score toward “{TEXT_NAMES[words.toward]}”"
    return f"The words that most {toward}: {'; '.join(parts)}." if parts else f"No word {toward}."
