"""Compiles the layer of well-known people, organisations and events from Wikidata's facts.

python -m benchmarks.entities.well_known DATA/graphs/wikidata assets/graph/well-known
"""

import math
import re
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa

from engine.graph.graph import Graph, open_core
from engine.graph.layers import Layer, write_layer
from engine.graph.merging import find_twins, kind_of, usable_entities
from engine.graph.records import CHOSEN, COMMON, FAMOUS, NodeKind
from engine.graph.relations import TOLL
from engine.graph.transe import first_guess, fit_transe
from engine.graph.tsv import GraphSource, read_source
from engine.graph.vectors import pack
from engine.graph.words import has_slur, lexicon, name_key

LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
SORTS = {word: sort for sort, words in reversed(LISTS["sorts"].items()) for word in words.split()}
KINDS: dict[str, NodeKind] = {"person": "person", "organisation": "organisation", "event": "name"}
CROWDED = frozenset({"player", "footballer", "club", "team", "actor", "actress", "university", "station"})
"""The source holds thousands of each of these, most of them little known."""
EARLY_ID = 500_000
"""Wikidata numbered the subjects of many Wikipedias first."""
COMMON_SURNAME, COMMON_WORD = 4.3, 3.8
EPOCHS = 30


@dataclass(frozen=True)
class Item:
    id: str
    label: str
    aliases: tuple[str, ...]
    description: str
    facts: int

    @property
    def head(self) -> str | None:
        """The word of its description that says what it is. In "film director" that is the second."""
        text = re.sub(
            r"\b(?!President|Pope|Speaker|Prime|Minister|Chancellor|King|Queen)[A-Z]\S+", "", self.description
        )
        words = [*re.findall(r"[a-z]+", text.lower()), ""]
        heads = (word for word, after in pairwise(words) if word in SORTS and after not in SORTS)
        return next(heads, None)

    @property
    def sort(self) -> str:
        return SORTS[self.head] if self.head and not self.label[0].islower() else "other"

    @property
    def fame(self) -> float:
        """About 0 for the obscure and 3 for a household name."""
        early = int(self.id[1:]) < EARLY_ID
        return math.log10(1 + self.facts) + 0.5 * early + 0.3 * bool(self.aliases)

    @property
    def well_known(self) -> bool:
        if self.id in LISTS["chosen"].values():
            return True
        words = name_key(self.label).split()
        # Somebody else is likelier to be meant than a little-known Michael Brown or Democratic Party.
        if self.sort == "person":
            namesakes = 0.6 * (lexicon().zipf(words[-1]) > COMMON_SURNAME)
        elif len(words) < 3 and all(lexicon().zipf(word) > COMMON_WORD for word in words):
            namesakes = 1.1 if self.head in ("party", "movement") else 0.6 * all(map(_ordinary, words))
        else:
            namesakes = 0
        least = 0.3 + 1.0 * (self.head in CROWDED) + namesakes
        return self.sort != "other" and "+" not in self.label and self.fame >= least


def compile_layer(graph: Graph, source: GraphSource) -> Layer:
    triples = list(zip(*source.triples.to_pydict().values(), strict=True))
    facts = Counter(end for head, _, tail in triples for end in (head, tail))
    items = [
        Item(
            id, _plain(label), tuple(filter(None, _plain(aliases).split("|"))), _plain(description), facts[id]
        )
        for id, label, aliases, description in zip(
            *usable_entities(source.entities).to_pydict().values(), strict=True
        )
    ]
    known = [item for item in items if item.well_known]
    twins = _twins(graph, items)
    new = [item for item in known if item.id not in twins]
    ids = twins | {item.id: f"wikidata:{item.id}" for item in new}
    subjects = {item.id for item in known}
    edges = {
        (ids[head], LISTS["relations"][relation], ids[tail])
        for head, relation, tail in triples
        if relation in LISTS["relations"] and head in subjects and tail in ids and ids[head] != ids[tail]
    }
    edges |= {
        (ids[item.id], "is a", sort.id)
        for item in new
        if item.head and (sort := graph.likeliest(item.head)) and sort.kind in COMMON
    }
    meanings = lexicon().meanings([item.label for item in new], [item.description for item in new])
    nodes = {
        "id": [ids[item.id] for item in new],
        "label": [item.label for item in new],
        "note": [_note(item.description) for item in new],
        "kind": [KINDS.get(item.sort, "name") for item in new],
        "obscurity": np.clip([1 - item.fame / 2.5 for item in new], 0, 1),
        "meaning": pack(meanings),
    }
    nodes["embedding"] = pack(_embeddings(graph, nodes["id"], meanings, sorted(edges)))
    names = [(key, ids[item.id], prior) for item in known for key, prior in _names(item)]
    names += [(name_key(name), ids[id], CHOSEN) for name, id in LISTS["chosen"].items()]
    return Layer(
        pa.table(nodes),
        pa.table(list(zip(*sorted(set(names)), strict=True)), ["key", "node", "prior"]),
        pa.table(
            [*zip(*sorted(edges), strict=True), [TOLL] * len(edges)], ["head", "relation", "tail", "toll"]
        ),
    )


def _ordinary(key: str) -> bool:
    word = lexicon().get(key)
    return word is not None and word.ordinary


def _plain(text: str) -> str:
    """Part of the source spells letters as escapes."""
    return re.sub(r"\\u([0-9A-Fa-f]{4})", lambda code: chr(int(code[1], 16)), text).replace("\\", "")


def _note(description: str) -> str:
    return " ".join(re.sub(r"\(.*?\)", "", description).split(", ")[0].split()[:9]).rstrip(".;")


def _twins(graph: Graph, items: list[Item]) -> dict[str, str]:
    """The node that each item already has. A long name of the same sort needs no more to be the same."""
    kinds = [KINDS.get(item.sort) or kind_of(item.label, item.description) for item in items]
    labels, descriptions = [item.label for item in items], [item.description for item in items]
    alike = find_twins(graph, labels, descriptions, kinds, np.array([item.fame for item in items]))
    twins = {items[row].id: node for row, node in alike.items()}
    for item in sorted(items, key=lambda item: -item.fame):
        if item.sort in ("person", "organisation") and item.fame >= 1.5 and " " in item.label:
            same = [sense.node.id for sense in graph.senses(item.label) if sense.node.kind == item.sort]
            if len(same) == 1 and item.id not in twins and same[0] not in twins.values():
                twins[item.id] = same[0]
    return twins


def _embeddings(
    graph: Graph, new: list[str], meanings: np.ndarray, edges: list[tuple[str, str, str]]
) -> np.ndarray:
    """Those of the new nodes, fitted while the others stay put."""
    old = sorted({end for head, _, tail in edges for end in (head, tail)} - set(new))
    rows = {node: row for row, node in enumerate(new + old)}
    relations = sorted({relation for _, relation, _ in edges})
    triples = np.array(
        [(rows[head], relations.index(relation), rows[tail]) for head, relation, tail in edges]
    )
    start = np.concatenate([first_guess(meanings), graph.embeddings(old)])
    return fit_transe(start, triples, np.arange(len(rows)) < len(new), EPOCHS)[: len(new)]


def _names(item: Item) -> Iterator[tuple[str, float]]:
    """Its keys with their priors. One word names a person only if it is known as theirs."""
    prior, key = 4.2 + item.fame, name_key(item.label)
    person = item.sort == "person"
    if " " in key or not person or not lexicon().get(key):
        yield key, prior
    if key.startswith("the ") and key.count(" ") > 1:
        yield key.removeprefix("the "), prior - 0.2
    if short := re.fullmatch(r"(.+) (inc|corporation|company|ltd|plc)", key):
        yield short[1], prior - 0.2
    first, surname = key.split()[0], key.split()[-1]
    if person and first in LISTS["short"] and item.fame >= 1.5 and lexicon().zipf(surname) < COMMON_SURNAME:
        yield f"{LISTS['short'][first]} {surname}", prior - 0.4
    rare = lexicon().zipf(surname) < COMMON_SURNAME and not _ordinary(surname)
    if person and rare and item.fame >= 1.5 and lexicon().is_known_by(surname, item.description):
        yield surname, FAMOUS + item.fame / 10
    yield from (
        (name_key(alias), prior - 0.2) for alias in item.aliases if is_fair_alias(alias, item.label, person)
    )


def is_fair_alias(alias: str, label: str, person: bool) -> bool:
    """Whether it is a form of the name. Nicknames, codes and vandals' additions are not."""
    key, own = name_key(alias), name_key(label).split()
    words = key.split()
    if len(key) < 3 or has_slur(key) or alias.islower() or re.search(r"[,，(]", alias):
        return False
    if len(words) == 1:
        initials = "".join(word[0] for word in own if word not in ("of", "the", "and", "for"))
        return not person and key == initials and not _ordinary(key)
    return own[-1] in words if person else bool({word for word in own if len(word) > 3} & set(words))


if __name__ == "__main__":
    layer = compile_layer(open_core(), read_source(Path(sys.argv[1])))
    write_layer(Path(sys.argv[2]), layer)
    print(Counter(layer.nodes["kind"].to_pylist()), len(layer.names), "names,", len(layer.edges), "edges")
