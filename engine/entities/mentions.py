"""Links a text's names and nouns as TAGME does: by a prior, then by coherence with the rest."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.entities.names import Name, find_names
from engine.entities.nouns import Token, is_english, noun_at, tokens_of
from engine.entities.prose import Prose, to_prose
from engine.entities.records import Entity
from engine.graph.graph import Graph, Sense
from engine.graph.records import CHOSEN, COMMON, FAMOUS, Node
from engine.graph.words import has_slur, lexicon, name_key

COHERENCE = 3.0
"""How much a sense gains, on the priors' scale, by meaning just what the rest of the text does."""
_PLACE_CUE = re.compile(r"\b(in|near|at|from|outside|en|à) $", re.IGNORECASE)
_NOISE = re.compile(r"^.$|([a-z]{1,2})\1\1")
_REGION = re.compile(r", ([A-Z]\w+(?: [A-Z]\w+)?)")
_CHINESE = re.compile(r"[\u4e00-\u9fff]{2,}")


class Mention(NamedTuple):
    start: int
    end: int
    label: str
    """Empty for words that are passed over."""
    senses: list[Sense]
    """Empty for a name that the graph lacks."""


def link_texts(graph: Graph, texts: Sequence[str]) -> list[list[Entity]]:
    """Each text's entities in its order, every one at its first mention."""
    proses = [to_prose(text) for text in texts]
    names = find_names([prose.text for prose in proses])
    return [_link(graph, *reading) for reading in zip(texts, proses, names, strict=True)]


def _link(graph: Graph, text: str, prose: Prose, names: list[Name]) -> list[Entity]:
    entities = []
    for mention in _mentions(graph, prose, names):
        if not has_slur(name_key(mention.label)):
            span = prose.origin(mention.start, mention.end)
            node = _best(graph, mention, prose.text)
            entities.append(Entity.of(node, mention.label, "text", start=span.start, end=span.end))
    entities += _handles(graph, text, prose)
    first: dict[str, Entity] = {}
    for entity in sorted(entities, key=lambda entity: entity.start or 0):
        first.setdefault(entity.node or name_key(entity.label), entity)
    return list(first.values())


def _best(graph: Graph, mention: Mention, text: str) -> Node | None:
    if len(mention.senses) < 2:
        return mention.senses[0].node if mention.senses else None
    context: np.ndarray = lexicon().meaning(f"{text[: mention.start]} {text[mention.end :]}")
    scores = [prior + COHERENCE * float(graph.meaning(node.id) @ context) for node, prior in mention.senses]
    return mention.senses[int(np.argmax(scores))].node


def _mentions(graph: Graph, prose: Prose, names: list[Name]) -> Iterator[Mention]:
    tokens, at, plain = tokens_of(prose.text), 0, 0
    english = is_english(tokens)
    while at < len(tokens):
        skipped = at < plain or (
            tokens[at].function and not tokens[at].text.isupper() and tokens[at].key not in ("la", "de")
        )
        name = next(
            (name for name in names if name.start <= tokens[at].start < name.end and not skipped), None
        )
        words = _name_words(prose, tokens[at:], name, names) if name else []
        if len(words) > 1 and _is_place_and_event(graph, prose, words):
            plain, words = at + len(words), words[:1]
            name = name and name._replace(sort="LOC")
        mention = _phrase(graph, prose, tokens[at:], len(words), english)
        if not mention and name:
            mention = _name(graph, prose, words, name, english)
        if not mention:
            mention = _untagged(graph, prose, tokens[at])
        if (
            not mention
            and english
            and not _in_a_name(prose, tokens, at)
            and (noun := noun_at(graph, tokens, at))
        ):
            mention = Mention(tokens[at].start, tokens[at].end, *noun)
        if mention and mention.label:
            yield mention
        at += sum(token.start < mention.end for token in tokens[at:]) if mention else 1
    yield from _chinese_places(graph, prose.text)


def _in_a_name(prose: Prose, tokens: list[Token], at: int) -> bool:
    """A capital after another's, in a text that is no headline: the "Love" of "Courtney Love"."""
    token, capitals = tokens[at], sum(token.text[0].isupper() for token in tokens)
    follows = (
        token.joined
        and token.text.istitle()
        and tokens[at - 1].text.istitle()
        and not tokens[at - 1].function
    )
    return follows and not prose.tag_at(token.start) and capitals < 0.6 * len(tokens)


def _name_words(prose: Prose, tokens: list[Token], name: Name, names: list[Name]) -> list[Token]:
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


def _is_place_and_event(graph: Graph, prose: Prose, words: list[Token]) -> bool:
    """#SydneySiege is about Sydney and a siege, though the tagger takes it for one name."""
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


def _phrase(graph: Graph, prose: Prose, tokens: list[Token], at_least: int, english: bool) -> Mention | None:
    """The longest name of several words that starts here. It may not cut a tagged name short."""
    found, key = None, tokens[0].key
    for size, token in enumerate(tokens[1:6], 2):
        if not token.joined or not graph.begins_a_name(key):
            break
        word = lexicon().get(token.key)
        surface = prose.text[tokens[0].start : token.end]
        for last in dict.fromkeys([token.key, word.singular if word else token.key]):
            proper = (surface[0].isupper() and token.text[0].isupper()) or prose.tag_at(token.start)
            common = english and not any(part.function for part in (tokens[0], token))
            senses = [
                sense
                for sense in graph.senses(f"{key} {last}")
                if (
                    common if sense.node.kind in COMMON else (proper or sense.prior > 6) and last == token.key
                )
            ]
            if senses and size >= at_least:
                label = f"{key} {last}" if senses[0].node.kind in COMMON else surface
                found = Mention(tokens[0].start, token.end, label, senses)
        key += f" {token.key}"
    return found


def _name(graph: Graph, prose: Prose, tokens: list[Token], name: Name, english: bool) -> Mention | None:
    """A tagged name is linked whole or not at all, and only to something of its sort."""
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
    """A small town followed by its region is that region's town, or one that the graph lacks."""
    named = _REGION.match(after)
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
        cued = bool(_PLACE_CUE.search(prose.text[:start]))
        if sureness > 1.5 and name.sort != "PER":
            return not ordinary or name.sort == "LOC" or sense.prior > 6.5
        if ordinary or name.sort == "MISC":
            return cued and name.sort == "LOC"
        placed = name.sort == "LOC" or cued or prose.tag_at(start) is not None
        return (placed and sureness > 0.3) or sureness > 2 or bool(_REGION.match(prose.text, tokens[-1].end))
    if len(tokens) > 1 or sense.prior >= CHOSEN:
        return True
    if node.kind == "person":
        # A surname alone is anybody's, unless one person has made it theirs.
        return name.sort == "PER" and sense.prior > FAMOUS - 0.01 + 0.3 * ordinary
    return not ordinary and (name.sort in ("ORG", "MISC") or sureness > 1.5)


def _untagged(graph: Graph, prose: Prose, token: Token) -> Mention | None:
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


def _handles(graph: Graph, text: str, prose: Prose) -> Iterator[Entity]:
    for span in prose.handles:
        label = text[span.start : span.end]
        spelled = to_prose("#" + label[1:]).text
        senses = graph.senses(label) + graph.senses(spelled)
        known = (node for node, prior in senses if node.kind in ("organisation", "person") and prior >= 6)
        if not has_slur(name_key(spelled)) and not has_slur(name_key(label)):
            yield Entity.of(next(known, None), label, "text", start=span.start, end=span.end)


def _chinese_places(graph: Graph, text: str) -> Iterator[Mention]:
    for run in _CHINESE.finditer(text):
        at = run.start()
        while at < run.end() - 1:
            ends = range(min(at + 5, run.end()), at + 1, -1)
            end = next((end for end in ends if graph.senses(text[at:end])), None)
            if end:
                yield Mention(at, end, text[at:end], graph.senses(text[at:end]))
            at = end or at + 1
