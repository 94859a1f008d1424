"""Links a text's names and nouns as TAGME does: by a prior, then by coherence with the rest."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from engine.backbones.pinned import Backbone
from engine.entities.names import Name, find_names
from engine.entities.nouns import Token, is_english, noun_at, tokens_of
from engine.entities.proper import Mention, is_place_and_event, link_name, link_untagged, name_words
from engine.entities.prose import Prose, to_prose
from engine.entities.records import Entity
from engine.entities.vetting import vetted
from engine.graph.graph import Graph
from engine.graph.records import COMMON, Node
from engine.graph.words import has_slur, lexicon, name_key

COHERENCE = 3.0
"""How much a sense gains, on the priors' scale, by meaning just what the rest of the text does."""
_CHINESE = re.compile(r"[\u4e00-\u9fff]{2,}")


def link_texts(graph: Graph, texts: Sequence[str], tagger: Backbone) -> list[list[Entity]]:
    """Each text's entities in its order, every one at its first mention."""
    proses = [to_prose(text) for text in texts]
    names = find_names([prose.text for prose in proses], tagger)
    return [_link(graph, *each) for each in zip(texts, proses, names, strict=True)]


def _link(graph: Graph, text: str, prose: Prose, names: list[Name]) -> list[Entity]:
    entities = []
    mentions = list(_mentions(graph, prose, names))
    for mention in mentions if graph.core is graph else vetted(graph, prose, names, mentions):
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
        words = name_words(prose, tokens[at:], name, names) if name else []
        if len(words) > 1 and is_place_and_event(graph, prose, words):
            plain, words = at + len(words), words[:1]
            name = name and name._replace(sort="LOC")
        mention = _phrase(graph, prose, tokens[at:], len(words), english)
        if not mention and name:
            mention = link_name(graph, prose, words, name, english)
        if not mention:
            mention = link_untagged(graph, prose, tokens[at])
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
    """Whether a token belongs to a name that the tagger missed.

    A capital after another's, in a text that is no headline: the "Love" of "Courtney Love".
    """
    token, capitals = tokens[at], sum(token.text[0].isupper() for token in tokens)
    follows = (
        token.joined
        and token.text.istitle()
        and tokens[at - 1].text.istitle()
        and not tokens[at - 1].function
    )
    return follows and not prose.tag_at(token.start) and capitals < 0.6 * len(tokens)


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


def _handles(graph: Graph, text: str, prose: Prose) -> Iterator[Entity]:
    for span in prose.handles:
        label = text[span.start : span.end]
        spelled = to_prose("#" + label[1:]).text
        senses = graph.senses(label) + graph.senses(spelled)
        # Anybody may call themselves @Obama, but a full name or a well-known one is seldom borrowed.
        least = 5 if graph.core is not graph and (" " in spelled.strip() or label.isupper()) else 6
        known = (node for node, prior in senses if node.kind in ("organisation", "person") and prior >= least)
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
