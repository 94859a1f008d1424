"""Second thoughts on a text's names, once all of them are known.

The core graph is linked without them, as the models that were trained on it expect.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from engine.entities.names import Name
from engine.entities.nouns import tokens_of
from engine.entities.proper import PLACE_CUE, REGION, Mention
from engine.entities.prose import Prose
from engine.graph.graph import Graph, Sense
from engine.graph.records import CHOSEN, COMMON, FAMOUS
from engine.graph.words import lexicon, name_key

SMALL_TOWN, VILLAGE = 5.3, 4.6
"""The priors of towns of 200,000 and of 40,000."""
KNOWN = 5.0
SURELY_A_NAME = 0.7
EVERYDAY = 4.6
"""The Zipf frequency from which words meet by chance, and make no name without their capitals."""
_DATE = re.compile(r"(january|march|april|may|june|july|august|(sept|nov|dec)ember) \d", re.IGNORECASE)
_STORM = re.compile(r"\b(hurricane|typhoon|cyclone|storm) $", re.IGNORECASE)
_TITLE = re.compile(r"(pres|president|king|sen|senator|gov|governor|speaker|mr|mrs|dr)\.? ", re.IGNORECASE)
_AMERICAN = re.compile(r"\b(county|governor|senat(e|or)|president-elect|republican|democrat)", re.IGNORECASE)
_JOINT = re.compile(r"/|-(?=[a-z]{4})|(?<=\w\w\w)\. ")


def vetted(graph: Graph, prose: Prose, names: Sequence[Name], mentions: Sequence[Mention]) -> list[Mention]:
    found = [
        part
        for mention in mentions
        if not _DATE.match(prose.text, mention.start)  # "March 5" is no walk, and "January 1" no feast.
        for part in (
            _linked(graph, prose, names, mention, mentions)
            if mention.senses
            else _parts(graph, prose, mention)
        )
    ]
    for missed in chain(_missed(graph, prose), _doubted(graph, prose, names)):
        covered = [each for each in found if each.start < missed.end and missed.start < each.end]
        within = all(
            missed.start <= each.start and (each.end <= missed.end or _known(missed)) for each in covered
        )
        if within and not any(map(_proper, covered)):
            found = [*(each for each in found if each not in covered), missed]
    return [_at_home(mention, found, prose) for mention in found]


def _known(mention: Mention) -> bool:
    return mention.senses[0].node.kind == "person" and mention.senses[0].prior >= CHOSEN


def _proper(mention: Mention) -> bool:
    return bool(mention.senses) and mention.senses[0].node.kind not in COMMON


def _linked(
    graph: Graph, prose: Prose, names: Sequence[Name], mention: Mention, mentions: Sequence[Mention]
) -> Iterator[Mention]:
    if _proper(mention):
        likely = [sense for sense in mention.senses if _likely(graph, prose, mention, sense)]
        fuller = _fuller_name(mention, mentions)
        yield mention._replace(senses=fuller.senses if fuller else likely)
        return
    # A noun that the tagger took for a name, or for part of one: "the Senate", "the Proud Boys".
    name = next((each for each in names if each.start <= mention.start and mention.end <= each.end), None)
    written = prose.text[name.start : name.end] if name and name.confidence >= SURELY_A_NAME else ""
    bodies = [sense for sense in graph.senses(written) if sense.node.kind == "organisation"]
    if name and written.istitle() and (bodies or (" " in written and not prose.tag_at(name.start))):
        yield Mention(name.start, name.end, written, bodies)
    else:
        yield mention


def _parts(graph: Graph, prose: Prose, mention: Mention) -> Iterator[Mention]:
    """A name that the graph lacks may hold one that it has: "Biden/Harris", "Pres Obama", "PA"."""
    label = mention.label
    start = title.end() if (title := _TITLE.match(label)) else 0
    joint = _JOINT.search(label, start)
    part = label[start : joint.start() if joint else None]
    after_article = prose.text[: mention.start].lower().endswith(("the ", "u.s. "))

    def meant(sense: Sense) -> bool:
        if part != label:
            return sense.node.kind not in COMMON and (" " in part or sense.prior >= FAMOUS)
        state = part.isupper() and sense.node.note.startswith("American state")
        return state or (after_article and sense.node.kind in ("name", "organisation"))

    senses = list(filter(meant, graph.senses(part)))
    if not senses:
        bare = label.lstrip(". ")  # What is left of "U.S." before a name.
        yield mention._replace(start=mention.end - len(bare), label=bare)
        return
    yield Mention(mention.start + start, mention.start + start + len(part), part, senses)
    if joint and (rest := label[joint.end() :])[:1].isupper():
        yield Mention(mention.start + joint.end(), mention.end, rest, [])


def _missed(graph: Graph, prose: Prose) -> Iterator[Mention]:
    """What the tagger passes over: acronyms in headlines, and full names in one case, like "taco bell"."""
    tokens = tokens_of(prose.text)
    for at, first in enumerate(tokens):
        for size in (3, 2, 1):
            words = tokens[at : at + size]
            label = prose.text[first.start : words[-1].end]
            if len(words) == 1:
                distinctive = label.isupper() and len(label) >= 3
            else:
                rarest = min(lexicon().zipf(word.key) for word in words)
                distinctive = (
                    all(word.joined for word in words[1:]) and not first.function and rarest < EVERYDAY
                )
            senses = graph.senses(label)[:1] if distinctive else []
            if senses and senses[0].node.kind in ("organisation", "person")[: len(words)]:
                yield Mention(first.start, words[-1].end, label if len(words) == 1 else label.title(), senses)
                break


def _doubted(graph: Graph, prose: Prose, names: Sequence[Name]) -> Iterator[Mention]:
    """Names that the tagger gave the wrong sort, or ran into the next word: "Hitler", "Trump Admin"."""
    for name in names:
        written = prose.text[name.start : name.end]
        first = written.partition(" ")[0]
        word, senses = lexicon().get(name_key(first)), graph.senses(first)
        if name.sort == "PER" or not senses or not first.istitle():
            continue
        node, prior = senses[0]
        alone = first == written and prior >= KNOWN and node.kind != "place" and not (word and word.ordinary)
        leading = name.sort != "LOC" and node.kind == "person" and prior >= CHOSEN
        if node.kind not in COMMON and (leading or (alone and graph.evident(first))):
            yield Mention(name.start, name.start + len(first), first, senses[:1])


def _at_home(mention: Mention, mentions: Sequence[Mention], prose: Prose) -> Mention:
    """A country that shares an American state's name is that state, in a text about the United States."""
    states = [sense for sense in mention.senses if sense.node.note.startswith("American state")]
    if not states or "country" not in mention.senses[0].node.note:
        return mention
    notes = [each.senses[0].node.note for each in mentions if each != mention and _proper(each)]
    american = _AMERICAN.search(prose.text) or any(note.startswith("American") for note in notes)
    return mention._replace(senses=states) if american else mention


def _fuller_name(mention: Mention, mentions: Sequence[Mention]) -> Mention | None:
    """The name that a lone surname repeats: after "Jay Nixon", "Nixon" is no president."""
    key = name_key(mention.label)
    if " " in key or any(sense.prior >= CHOSEN or sense.node.kind != "person" for sense in mention.senses):
        return None
    people = (each for each in mentions if all(sense.node.kind == "person" for sense in each.senses))
    return next((each for each in people if name_key(each.label).endswith(f" {key}")), None)


def _likely(graph: Graph, prose: Prose, mention: Mention, sense: Sense) -> bool:
    """A storm is not its namesake, and a small town is no acronym, nor meant unless it is placed."""
    before = prose.text[: mention.start]
    as_a_word = prose.text[mention.start : mention.end].islower() and graph.senses(mention.label.lower())
    if _STORM.search(before) or (
        sense.node.kind == "person" and as_a_word and as_a_word[0].node.kind in COMMON
    ):
        return False
    if sense.prior >= SMALL_TOWN or not sense.node.note.startswith(("town", "city")):
        return True
    if REGION.match(prose.text, mention.end):
        return True
    if mention.label.isupper():
        return name_key(sense.node.label) != name_key(mention.label)
    surname = any(each.node.kind == "person" for each in graph.senses(mention.label))
    placed = PLACE_CUE.search(before) or prose.tag_at(mention.start)
    return bool(placed) or not (surname or (sense.prior < VILLAGE and " " not in mention.label))
