"""Decides which nodes a proper name may stand for. A wrong link is worse than none."""

import re
from itertools import pairwise
from typing import NamedTuple

from engine.entities.names import Name
from engine.entities.nouns import Token
from engine.entities.prose import Prose
from engine.graph.graph import Graph, Sense
from engine.graph.records import CHOSEN, COMMON, FAMOUS
from engine.graph.words import lexicon

PLACE_CUE = re.compile(r"\b(in|near|at|from|outside|en|à) $", re.IGNORECASE)
_NOISE = re.compile(r"^.$|([a-z]{1,2})\1\1")
REGION = re.compile(r", ([A-Z]\w+(?: [A-Z]\w+)?)")


class Mention(NamedTuple):
    start: int
    end: int
    label: str
    """Empty for words that are passed over."""
    senses: list[Sense]
    """Empty for a name that the graph lacks."""


def name_words(prose: Prose, tokens: list[Token], name: Name, names: list[Name]) -> list[Token]:
    """The tagger's name, mended: it ends at a comma or a hashtag's edge, and goes on across a hyphen."""
    words = tokens[:1]
    for before, token in pairwise(tokens[:8]):
        tag, tag_before, word = (
            prose.tag_at(token.start),
            prose.tag_at(before.start),
            lexicon().get(token.key),
        )
        gap, tagged = prose.text[before.end : token.start], any(n.start <= token.start < n.end for n in names)
        if tag and tag == tag_before:
            goes_on = token.start < name.end or (token.text.istitle() and not (word and word.ordinary))
        elif tag_before or tag:
            goes_on = False
        else:
            goes_on = (token.start < name.end and "," not in gap) or (gap == "-" and tagged)
        if not goes_on:
            break
        words.append(token)
    return words


def is_place_and_event(graph: Graph, prose: Prose, words: list[Token]) -> bool:
    """Whether a tagged name is a place followed by an event.

    #SydneySiege is about Sydney and a siege, though the tagger takes it for one name.
    """
    first, rest = lexicon().get(words[0].key), [lexicon().get(token.key) for token in words[1:]]
    return (
        prose.tag_at(words[0].start) is not None
        and not (first and first.ordinary)
        and all(word and word.ordinary for word in rest)
        and any(
            node.kind == "place" and prior > lexicon().zipf(words[0].key) + 0.2
            for node, prior in graph.senses(words[0].text)
        )
    )


def link_name(graph: Graph, prose: Prose, tokens: list[Token], name: Name, english: bool) -> Mention | None:
    """Links a tagged name to the graph.

    A tagged name is linked whole or not at all, and only to something of its sort.
    """
    start, end = tokens[0].start, tokens[-1].end
    label = prose.text[start:end]
    words = [lexicon().get(token.key) for token in tokens]
    ordinary = all(word and (word.ordinary or word.zipf > 5.5) for word in words)
    senses = [sense for sense in graph.senses(label) if _suits(sense, prose, tokens, name, ordinary)]
    people = [sense for sense in graph.senses(label) if sense.node.kind == "person"]
    if len(tokens) == 1 and len(people) > 1 and people[0].prior < FAMOUS + 0.5:
        senses = [
            sense for sense in senses if sense not in people
        ]  # Which Gandhi? Better none than the wrong one.
    if senses:
        return Mention(start, end, label, _in_region(graph, senses, prose.text[end:]))
    if name.sort == "MISC" and len(tokens) == 1 and not ordinary and words[0]:
        # Mostly a nationality or a faith: "Canadian" before a noun names nothing.
        common = [sense for sense in graph.senses(label.removesuffix("s")) if sense.node.kind in COMMON]
        if common or graph.senses(label) or label.endswith(("ic", "an", "ish", "ese")):
            return Mention(start, end, label[:-1] if common and label.endswith("s") else "", common)
    doubtful = (
        name.confidence < (0.9 if ordinary or not english else 0.75)
        or label.islower()
        or _NOISE.search(label)
    )
    if doubtful or (ordinary and english and len(tokens) == 1 and name.sort != "PER"):
        return None
    foreign_word = len(tokens) == 1 and not english and words[0] and words[0].foreign
    if foreign_word or label.isdigit() or (ordinary and name.sort == "MISC"):
        return Mention(start, end, "", [])
    if len(tokens) > 1 and tokens[-1].function:
        end = tokens[-2].end
    return Mention(start, end, prose.text[start:end], [])


def _in_region(graph: Graph, senses: list[Sense], after: str) -> list[Sense]:
    """Narrows a town's senses by the region after it.

    A small town followed by its region is that region's town, or one that the graph lacks.
    """
    named = REGION.match(after)
    region = named and (graph.likeliest(named[1]) or graph.likeliest(named[1].split()[0]))
    if not region or region.kind != "place" or region.note.startswith(("town", "city")):
        return senses
    return [sense for sense in senses if sense.prior > 5.5 or sense.node.note.endswith(region.label)]


def _suits(sense: Sense, prose: Prose, tokens: list[Token], name: Name, ordinary: bool) -> bool:
    node, start = sense.node, tokens[0].start
    if node.kind in COMMON:
        return False
    # TAGME's link probability: a word that is far commoner than the thing is known probably means another.
    sureness = sense.prior - lexicon().zipf(" ".join(token.key for token in tokens))
    if node.kind == "place":
        cued = bool(PLACE_CUE.search(prose.text[:start]))
        if sureness > 1.5 and name.sort != "PER":
            return not ordinary or name.sort == "LOC" or sense.prior > 6.5
        if ordinary or name.sort == "MISC":
            return cued and name.sort == "LOC"
        placed = name.sort == "LOC" or cued or prose.tag_at(start) is not None
        return (placed and sureness > 0.3) or sureness > 2 or bool(REGION.match(prose.text, tokens[-1].end))
    if len(tokens) > 1 or sense.prior >= CHOSEN:
        return True
    if node.kind == "person":
        # A surname alone is anybody's, unless one person has made it theirs.
        return name.sort == "PER" and sense.prior > FAMOUS - 0.01 + 0.3 * ordinary
    return not ordinary and (name.sort in ("ORG", "MISC") or sureness > 1.5)


def link_untagged(graph: Graph, prose: Prose, token: Token) -> Mention | None:
    """A well-known name that the tagger missed, as it does those without a capital, or a desk's own."""
    word = lexicon().get(token.key)
    if token.function or len(token.key) < 3 or (word and (word.ordinary or word.foreign)):
        return None
    tagged = prose.tag_at(token.start)
    senses = [
        sense
        for sense in graph.senses(token.key)
        if sense.node.kind not in COMMON
        if sense.prior - lexicon().zipf(token.key) > (0.2 if tagged else 1.5)
        if sense.prior > 5.5 or (tagged and sense.node.kind == "place")
    ]
    return Mention(token.start, token.end, token.text[0].upper() + token.text[1:], senses) if senses else None
