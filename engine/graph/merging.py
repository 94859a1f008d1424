"""Turns a graph from elsewhere into a layer over the graph in use.

An entity that the graph already has is merged into that node, which joins the two graphs. The others
become new nodes. Their embeddings are fitted while older ones stay put, so that trained models still hold.
"""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.graph.graph import Graph
from engine.graph.layers import Layer
from engine.graph.records import COMMON, FAMOUS, NodeKind
from engine.graph.relations import as_verb, toll_of
from engine.graph.transe import first_guess, fit_transe
from engine.graph.tsv import GraphSource
from engine.graph.vectors import pack
from engine.graph.words import has_slur, lexicon, name_key
from engine.records import Progress

MIN_LIKENESS = 0.55
"""Between the meanings of two namesakes, for them to be the same thing."""
MAX_UPDATES = 40_000_000
_OFFENSIVE = re.compile(
    r"\b(slur|pejorative|derogatory|disparaging|(offensive|racist|insulting) (term|word|name)"
    r"|profanity|vulgar|epithet for|slang (term )?for .*(people|person|man|woman))",
    re.IGNORECASE,
)
# Descriptions start with what the thing is, so the earliest of these words decides.
_KINDS = re.compile(
    r"\b(?:(?P<place>city|town|village|capital|country|state|county|region|province|district|municipality|island"
    r"|river|mountain|lake|republic|commune|borough|neighbou?rhood)"
    r"|(?P<organisation>company|organi[sz]ation|party|university|college|agency|club|team|band|group|newspaper"
    r"|magazine|channel|network|airline|manufacturer|corporation|school|label)"
    r"|(?P<person>politician|president|minister|actor|actress|singer|writer|author|player|footballer|musician"
    r"|director|journalist|composer|poet|scientist|king|queen|businessman|\w{3,}(?:ist|ian|pher)(?<!Christian))"
    r"|(?P<name>film|movie|series|album|song|novel|game|award|season))\b"
)


class Merged(NamedTuple):
    layer: Layer
    linked: int
    """Entities that were merged into nodes of the graph."""
    dropped: int
    """Triples left out, for naming an entity that is missing, has no label or is offensive."""


def merge(graph: Graph, source: GraphSource, prefix: str, progress: Progress) -> Merged:
    progress("Reading the entities", 0.1)
    entities = usable_entities(source.entities)
    own_ids, labels, aliases, descriptions = (column.to_pylist() for column in entities.columns)
    triples = source.triples
    for end in ("head", "tail"):
        triples = triples.append_column(f"{end}_row", pc.index_in(triples[end], entities["id"]))
    triples = triples.drop_null()
    heads, tails = triples["head_row"].to_numpy(), triples["tail_row"].to_numpy()
    fame = np.log10(1 + np.bincount(np.concatenate([heads, tails]), minlength=len(entities)))
    meanings = lexicon().meanings(labels, descriptions)
    kinds = list(map(kind_of, labels, descriptions))

    progress("Linking to the graph", 0.3)
    twins = find_twins(graph, labels, descriptions, kinds, fame)
    ids = pa.array([twins.get(row, f"{prefix}:{own}") for row, own in enumerate(own_ids)], pa.large_string())
    new = np.ones(len(entities), dtype=bool)
    new[list(twins)] = False

    progress("Fitting the embeddings", 0.6)
    start = first_guess(meanings)
    start[~new] = graph.embeddings([twins[row] for row in sorted(twins)])
    relation_ids = pc.unique(triples["relation"])
    relations = pc.index_in(triples["relation"], relation_ids).to_numpy()
    named = dict(zip(*source.relations.to_pydict().values(), strict=True))
    relation_names = [named.get(relation) or relation for relation in relation_ids.to_pylist()]
    epochs = min(30, math.ceil(MAX_UPDATES / max(len(triples), 1)))
    embeddings = fit_transe(start, np.column_stack([heads, relations, tails]), new, epochs)

    nodes = {
        "id": ids,
        "label": labels,
        "note": [description[:80] for description in descriptions],
        "kind": pa.array(kinds, pa.string()),
        "obscurity": np.clip(1 - fame / 2, 0, 1),
        "embedding": pack(embeddings),
        "meaning": pack(meanings),
    }
    edges = {
        "head": ids.take(heads),
        "relation": pa.array(map(as_verb, relation_names), pa.large_string()).take(relations),
        "tail": ids.take(tails),
        "toll": np.array([toll_of(name) for name in relation_names], dtype=np.float32)[relations],
    }
    lines = zip(ids.to_pylist(), labels, aliases, descriptions, kinds, fame.tolist(), strict=True)
    names = pa.Table.from_pylist(
        [{"key": key, "node": node, "prior": prior} for node, *line in lines for key, prior in _names(*line)]
    )
    layer = Layer(pa.table(nodes).filter(new), names, pa.table(edges).filter(heads != tails))
    return Merged(layer, len(twins), len(source.triples) - len(triples))


def usable_entities(entities: pa.Table) -> pa.Table:
    """The first line of each id, if it has a label and gives no offence."""
    first = pc.index_in(entities["id"], entities["id"]).to_numpy()
    firsts = np.unique(first, return_index=True)[1]
    entities = entities.take(np.sort(firsts))
    keys = map(name_key, entities["label"].to_pylist())
    pairs = zip(keys, entities["description"].to_pylist(), strict=True)
    kept = [
        bool(key) and not has_slur(key) and not _OFFENSIVE.search(description) for key, description in pairs
    ]
    return entities.filter(pa.array(kept, pa.bool_()))


def kind_of(label: str, description: str) -> NodeKind:
    if label[0].islower():
        return "thing"
    match = _KINDS.search(re.sub(r"\b[A-Z]\w+an\b", "", description).lower())
    return match.lastgroup if match else "name"  # type: ignore[return-value]


def find_twins(
    graph: Graph, labels: list[str], descriptions: list[str], kinds: list[NodeKind], fame: np.ndarray
) -> dict[int, str]:
    """For each node, the one entity of the same name and sort that is most like it, if any is like enough."""
    claims: dict[str, tuple[float, int]] = {}
    for row, (label, description, kind) in enumerate(zip(labels, descriptions, kinds, strict=True)):
        senses = [
            sense
            for sense in graph.senses(label)
            if (sense.node.kind in COMMON) == (kind in COMMON)
            or (kind == "name" and not _is_work(description))
            if kind == sense.node.kind or kind in COMMON or "name" in (kind, sense.node.kind)
        ]
        if not senses:
            continue
        own, described = lexicon().meanings([label], [description])[0], lexicon().meaning(description)
        likeness = {node.id: float(graph.meaning(node.id) @ own) for node, _ in senses}
        node, _ = max(senses, key=lambda sense: likeness[sense.node.id] + 0.05 * sense.prior)
        # A shared name alone makes two meanings alike, so the description has to agree as well.
        agrees = not described.any() or float(graph.meaning(node.id) @ described) >= (
            0.25 if node.kind == kind else 0.35
        )
        if (
            likeness[node.id] >= MIN_LIKENESS
            and agrees
            and not (node.kind != "name" and _is_work(description))
        ):
            claim = (likeness[node.id] + 0.1 * fame[row], row)
            claims[node.id] = max(claim, claims.get(node.id, claim))
    return {row: node for node, (_, row) in claims.items()}


def _is_work(description: str) -> bool:
    match = _KINDS.search(description.lower())
    return match is not None and match.lastgroup == "name"


def _names(
    label: str, aliases: str, description: str, kind: NodeKind, fame: float
) -> Iterator[tuple[str, float]]:
    # Common nouns stay behind the built-in senses, whose order comes from counted text.
    prior, key = 3.0 + fame / 2 if kind in COMMON else 4.0 + 1.2 * fame, name_key(label)
    yield key, prior
    if kind == "person" and fame > 1 and lexicon().is_known_by(key.split()[-1], description):
        yield key.split()[-1], FAMOUS
    for key in map(name_key, aliases.split("|")):
        word = lexicon().get(key)
        plain = word and ((word.ordinary and kind != "person") or word.zipf > 5.5)
        if len(key) > 2 and not plain and not has_slur(key):
            yield key, prior - 0.2
