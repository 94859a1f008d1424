"""Short lessons. Their numbers are computed live, and a test checks that each still makes its point."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from engine.attribution.records import WordWeight
from explain.diagrams import ATTENTION, CONTRAST, SUM

Taught: TypeAlias = Literal["rumor", "fit", "paper"]


@dataclass(frozen=True)
class Lesson:
    title: str
    example: str
    step: str
    text: str
    """It holds for any post."""
    model: Taught = "rumor"
    of_example: str = ""
    """Said first, and of the lesson's own example alone."""

    def told(self, example: str | None) -> str:
        return f"{self.of_example} {self.text}".strip() if example == self.example else self.text


LESSONS = {
    "sum": Lesson(
        "A score is a sum",
        "cafe",
        SUM,
        "Every bar below is one term of the logit, and nothing else goes into it. Switch off the Text block "
        "and watch the score move; then switch off the nearest and farthest pairs. Which mattered more: how "
        "the post is written, or the graph?",
    ),
    "wrong": Lesson(
        "When the model is wrong",
        "hoax",
        SUM,
        "KhiCL learned what unverified breaking news sounds like, and knows no facts. Does the score below "
        "follow what the post claims, or its tone? That is why the queue is ordered by a priority, which "
        "also asks whether a post makes a claim.",
        of_example="This post is a hoax: coffee cures no diabetes. It sounds like thanks, and passes.",
    ),
    "attention": Lesson(
        "Attention is not the reason",
        "cafe",
        CONTRAST,
        "Attention says which words the transformer consulted. Attribution says which words changed the "
        "score. Compare the two markings: a word can be looked at a great deal and move nothing.",
    ),
    "fit": Lesson(
        "Where the graph counts",
        "launch",
        ATTENTION,
        "Asked whether a picture fits its text, the entity pairs carry part of the answer. Swap the picture "
        "and compare the distances and the terms. Set a weight by hand. Then choose Rumor score, whose "
        "label hardly depends on entities, and see the attention go flat.",
        model="fit",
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
