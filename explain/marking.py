"""A user's text with highlights, as HTML in which the text stays text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from engine.attribution.records import WordWeight
from explain.palette import FOCUS, signed, translucent

_TEXT = Markup(
    '<div dir="auto" style="white-space: pre-wrap; overflow-wrap: anywhere; line-height: 1.7">{}</div>'
)
_MARK = Markup(
    '<mark title="{title}" style="color: inherit; background: {fill}; '
    'border-bottom: 2px {line} {colour}; border-radius: 3px">{tag}{text}</mark>'
)
_TAG = Markup('<b style="font-size: 0.75em; padding: 0 0.4em; user-select: none">{}</b>')


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    title: str = ""
    colour: str = FOCUS
    strength: float = 0.3
    """From 0 to 1."""
    dashed: bool = False
    tag: str = ""
    """A word or two shown at its start, so that colour is not the only cue."""


def weight_marks(words: Sequence[WordWeight]) -> list[Mark]:
    """Warm and solid above zero, cool and dashed below. Words that hardly count stay unmarked."""
    largest = max((abs(word.weight) for word in words), default=0.0)
    return [
        Mark(word.start, word.end, f"{word.weight:+.2f}", signed(word.weight), share, word.weight < 0)
        for word in words
        if largest and (share := abs(word.weight) / largest) > 0.1
    ]


def marked_html(text: str, marks: Iterable[Mark] = ()) -> Markup:
    """Of marks that overlap, the first is drawn."""
    parts: list[str] = []
    position = 0
    for mark in sorted(marks, key=lambda mark: mark.start):
        if mark.start >= position:
            highlighted = _MARK.format(
                title=mark.title,
                fill=translucent(mark.colour, 0.55 * mark.strength),
                line="dashed" if mark.dashed else "solid",
                colour=mark.colour,
                tag=_TAG.format(mark.tag) if mark.tag else "",
                text=text[mark.start : mark.end],
            )
            parts += [text[position : mark.start], highlighted]
            position = mark.end
    return _TEXT.format(Markup().join([*parts, text[position:]]))
