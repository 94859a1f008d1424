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
EVERYDAY = 4.1
"""The Zipf frequency from which words meet by chance, and make no name without their capitals."""
_DATE = re.compile(r"(january|march|april|may|june|july|august|(sept|nov|dec)ember) \d", re.IGNORECASE)
_STORM = re.compile(r"\b(hurricane|typhoon|cyclone|storm) $", re.IGNORECASE)
_TITLE = re.compile(r"(pres|president|king|sen|senator|gov|governor|speaker|mr|mrs|dr)\.? ", re.IGNORECASE)
_AMERICAN = re.compile(r"\b(county|governor|senat(e|or)|president-elect|republican|democrat)", re.IGNORECASE)
_JOINT = re.compile(r"/|-(?=[a-z]{4})|(?<=\w\w\w)\. | And | State$")
_SIGNATURE = re.compile(r"— [^—]{0,55}\( - \)")
"""An embedded tweet's author, before the gap that the handle leaves in prose."""


def vetted(graph: Graph, prose: Prose, names: Sequence[Name], mentions: Sequence[Mention]) -> list[Mention]:
    found: list[Mention] = []
    for mention in mentions:
        if not mention.senses:
            found += _parts(graph, prose, mention)
        elif _proper(mention):
            found.append(_name(graph, prose, mention, mentions))
        elif not _no_noun(prose, mention):
            found.append(_noun(graph, prose, names, mention))
    for missed in chain(_missed(graph, prose), _doubted(graph, prose, names)):
        covered = [each for each in found if each.start < missed.end and missed.start < each.end]
        if all(
            missed.start <= each.start and each.end <= missed.end and not _proper(each) for each in covered
        ):
            found = [*(each for each in found if each not in covered), missed]
    return [_in_context(graph, prose, mention, found) for mention in found]


def _proper(mention: Mention) -> bool:
    return bool(mention.senses) and mention.senses[0].node.kind not in COMMON


def _no_noun(prose: Prose, mention: Mention) -> bool:
    """The March of "March 5" is no walk, and the jay who signs a tweet is no bird."""
    signed = any(each.start() < mention.start < each.end() for each in _SIGNATURE.finditer(prose.text))
    return signed or bool(_DATE.match(prose.text, mention.start))


def _name(graph: Graph, prose: Prose, mention: Mention, mentions: Sequence[Mention]) -> Mention:
    likely = [sense for sense in mention.senses if _likely(graph, prose, mention, sense)]
    fuller = _fuller_name(mention, mentions)
    return mention._replace(senses=fuller.senses if fuller else likely)


def _noun(graph: Graph, prose: Prose, names: Sequence[Name], mention: Mention) -> Mention:
    """It stays one unless the tagger took it for a name, or for part of one: "the Senate", "Proud Boys"."""
    name = next((each for each in names if each.start <= mention.start and mention.end <= each.end), None)
    written = prose.text[name.start : name.end] if name and name.confidence >= SURELY_A_NAME else ""
    bodies = [sense for sense in graph.senses(written) if sense.node.kind == "organisation"]
    if name and written.istitle() and (bodies or (" " in written and not prose.tag_at(name.start))):
        return Mention(name.start, name.end, written, bodies)
    return mention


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
        yield _leading(graph, mention) or mention._replace(start=mention.end - len(bare), label=bare)
        return
    if joint and joint[0] == " State":
        senses = [sense for sense in senses if "state" in sense.node.sense]
    yield Mention(mention.start + start, mention.start + start + len(part), part, senses)
    if joint and (rest := label[joint.end() :])[:1].isupper():
        places = [
            sense for sense in graph.senses(rest) if sense.node.kind == "place" and sense.prior >= FAMOUS
        ]
        yield Mention(mention.start + joint.end(), mention.end, rest, places)


def _leading(graph: Graph, mention: Mention) -> Mention | None:
    """A well-known name that the tagger ran into the plain words after it: "Trump Train", "FBI Database"."""
    words = mention.label.split(" ")
    for size in range(len(words) - 1, 0, -1):
        name, after = " ".join(words[:size]), lexicon().get(name_key(words[size]))
        senses = graph.senses(name)[:1]
        if senses and after and after.ordinary:
            node, prior = senses[0]
            distinct = size > 1 or name.isupper() or prior >= CHOSEN
            if distinct and (node.kind == "organisation" or (node.kind == "person" and prior >= CHOSEN)):
                return Mention(mention.start, mention.start + len(name), name, senses)
    return None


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
    """Names of one word that the tagger gave the wrong sort, as it does "Hitler" in a quotation."""
    for name in names:
        written = prose.text[name.start : name.end]
        word, senses = lexicon().get(name_key(written)), graph.senses(written)[:1]
        rare = written.istitle() and " " not in written and not (word and word.ordinary)
        if rare and name.sort != "PER" and senses and graph.evident(written):
            node, prior = senses[0]
            if prior >= KNOWN and node.kind not in (*COMMON, "place"):
                yield Mention(name.start, name.end, written, senses)


def _in_context(graph: Graph, prose: Prose, mention: Mention, mentions: Sequence[Mention]) -> Mention:
    """After a town and a comma comes a region, and in American news Georgia is the state."""
    regions = [
        sense for sense in graph.senses(mention.label) if sense.node.sense.endswith(("state", "province"))
    ]
    if not (regions and _proper(mention)):
        return mention
    before = [each.label for each in mentions if prose.text[each.end : mention.start] == ", "]
    after_town = any(_is_town(sense) for label in before for sense in graph.senses(label)[:1])
    notes = [each.senses[0].node.note for each in mentions if each != mention and _proper(each)]
    american = _AMERICAN.search(prose.text) or any(note.startswith("American") for note in notes)
    meant = after_town or (american and "country" in mention.senses[0].node.note)
    return mention._replace(senses=regions) if meant else mention


def _is_town(sense: Sense) -> bool:
    return sense.node.note.startswith(("town", "city"))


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
    if sense.prior >= SMALL_TOWN or not _is_town(sense):
        return True
    if REGION.match(prose.text, mention.end):
        return True
    if mention.label.isupper():
        return name_key(sense.node.label) != name_key(mention.label)
    surname = any(each.node.kind == "person" for each in graph.senses(mention.label))
    placed = PLACE_CUE.search(before) or prose.tag_at(mention.start)
    return bool(placed) or not (surname or (sense.prior < VILLAGE and " " not in mention.label))
