"""Three short lessons. Their numbers are computed live, and a test checks that each still makes its point."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.attribution.records import WordWeight


@dataclass(frozen=True)
class Lesson:
    title: str
    example: str
    step: str
    text: str


LESSONS = {
    "sum": Lesson(
        "A score is a sum",
        "cafe",
        "6 The sum",
        "Every bar below is one term of the logit, and nothing else goes into it. Switch off "
        "the Text block and "
        "watch the score move; then switch off the nearest and farthest pairs. Which mattered "
        "more: how the post "
        "is written, or the graph?",
    ),
    "wrong": Lesson(
        "When the model is wrong",
        "hoax",
        "6 The sum",
        "This post is a hoax: coffee cures no diabetes. KhiCL lets it pass, since it learned what unverified "
        "breaking news sounds like, and this sounds like a thank-you note. It knows no facts. That is why "
        "the queue is ordered by a priority, which also asks whether a post makes a claim.",
    ),
    "attention": Lesson(
        "Attention is not the reason",
        "cafe",
        "Attention or attribution",
        "Attention says which words the transformer consulted. Attribution says which words "
        "changed the score. "
        "Compare the two markings: a word can be looked at a great deal and move nothing.",
    ),
}


def disagreement(text: str, looked: Sequence[WordWeight], moved: Sequence[WordWeight]) -> str:
    if not looked or not moved:
        return "This post has no words to compare."
    tops = [max(words, key=lambda word: abs(word.weight)) for words in (looked, moved)]
    attended, counted = (text[word.start : word.end] for word in tops)
    if tops[0].start == tops[1].start:
        return f"Here the two agree: both rank “{attended}” highest."
    return f"The transformer looked most at “{attended}”, but “{counted}” moved the score most."
