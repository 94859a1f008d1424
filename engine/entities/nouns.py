"""Tells which words of English prose are common nouns worth linking."""

import re
from functools import cache
from typing import NamedTuple

from engine.entities.objects import vocabulary
from engine.entities.word_lists import WORD_LISTS
from engine.graph.graph import Graph, Sense
from engine.graph.records import CHOSEN, COMMON
from engine.graph.words import lexicon, name_key

_TOKEN = re.compile(r"(?:[A-Za-z]\.){2,}|[^\W_\u3400-\u9fff]+(?:['’](?![sS]\b)[^\W_]+)?")
_BEFORE_NOUN, _BEFORE_VERB, _AFTER_VERB, _OTHERS, _FILLERS = (
    WORD_LISTS[name]
    for name in ("before_noun", "before_verb", "after_verb", "other_function_words", "fillers")
)
_FUNCTION_WORDS = _BEFORE_NOUN | _BEFORE_VERB | _AFTER_VERB | _OTHERS


class Token(NamedTuple):
    text: str
    key: str
    start: int
    end: int
    joined: bool
    """Whether only a space or a hyphen parts it from the token before."""

    @property
    def function(self) -> bool:
        return self.key in _FUNCTION_WORDS


def tokens_of(text: str) -> list[Token]:
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        joined = (
            bool(tokens)
            and text[tokens[-1].end : match.start()] in (" ", "-", ". ")[: 2 + (tokens[-1].key == "st")]
        )
        tokens.append(Token(match.group(), name_key(match.group()), *match.span(), joined))
    return tokens


def is_english(tokens: list[Token]) -> bool:
    """Whether the text is English.

    Otherwise its words are not read as English nouns: Spanish "pan" is no cookware.
    """
    words = [lexicon().get(token.key) for token in tokens if token.text.islower()]
    foreign = sum(word is None or word.foreign for word in words)
    return foreign < 2 or foreign < 0.4 * len(words)


def noun_at(graph: Graph, tokens: list[Token], at: int) -> tuple[str, list[Sense]] | None:
    """The singular and its senses, if this token is a noun here and names something definite."""
    token = tokens[at]
    word = lexicon().get(token.key)
    if not word:  # Too rare or too new to be listed, but a desk may have added it.
        label = token.key if graph.senses(token.key) else token.key.removesuffix("s")
        return (label, graph.senses(label)[:1]) if _is_chosen(graph.senses(label)) else None
    if token.function or len(token.key) < 3 or token.key in _FILLERS:
        return None
    label = token.key if _is_chosen(graph.senses(token.key)) else word.singular
    senses = [sense for sense in graph.senses(label) if sense.node.kind in COMMON]
    if not senses or label in _FILLERS:
        return None
    if _is_chosen(senses):
        share = max(word.noun, 0.8)
    elif _is_clear(senses) and (word.ordinary or token.text.islower()):
        share = word.noun
    else:
        return None
    things = [sense for sense in senses if sense.node.kind == "thing"]
    return (label, things) if share >= _share_needed(tokens, at) else None


def _is_chosen(senses: list[Sense]) -> bool:
    return bool(senses) and senses[0].prior >= CHOSEN and senses[0].node.kind in COMMON


def _is_clear(senses: list[Sense]) -> bool:
    """Whether a word's sense is clear enough to link.

    A word of many senses, none of which prevails, is more likely linked wrongly than rightly.
    """
    share = 1 / sum(10 ** (sense.prior - senses[0].prior) for sense in senses)
    return senses[0].node.kind == "thing" and (
        len(senses) < 4 or share >= 0.6 or senses[0].node.id in _visible()
    )


@cache
def _visible() -> frozenset[str]:
    """The senses that a picture could show.

    What pictures are searched for is concrete enough to be the sense meant: "fire", "house", "window".
    """
    return frozenset(word.node for word in vocabulary()[0])


def _share_needed(tokens: list[Token], at: int) -> float:
    """How often a word must be a noun to be taken for one between these neighbours."""
    token = tokens[at]
    before = tokens[at - 1].key if token.joined else ""
    after = tokens[at + 1].key if tokens[at + 1 :] and tokens[at + 1].joined else ""
    if before in _BEFORE_NOUN or before.isdigit():
        return 0.6 if token.key.endswith(("ed", "ing")) or _could_be_noun(after) else 0.15
    after_plural = _is_plural(before) and not _is_plural(token.key)  # "Gunmen storm the office."
    return 0.95 if before in _BEFORE_VERB or after in _AFTER_VERB or after_plural else 0.6


def _is_plural(key: str) -> bool:
    word = lexicon().get(key)
    return word is not None and word.singular != key


def _could_be_noun(key: str) -> bool:
    word = lexicon().get(key)
    return word is not None and word.noun > 0.5 and key not in _FUNCTION_WORDS
