"""The graph in use: the two built-in layers and whatever a workspace has added."""

import hashlib
import shutil
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from filelock import FileLock
from platformdirs import user_cache_path

from engine.errors import FactloupeError
from engine.graph import costs
from engine.graph.index import FORMAT, Index, read_index, write_index
from engine.graph.layers import digest_of
from engine.graph.records import COMMON, GraphPath, Node, Step
from engine.graph.search import Route, cheapest_routes
from engine.graph.vectors import unit, unpack
from engine.graph.words import BUILT_IN, lexicon, name_key

MAX_ENDS = 64
CLEAR_LEAD = 0.5
"""By so much, on the priors' scale, a sense must lead its namesakes to go without saying."""
WELL_KNOWN = BUILT_IN / "well-known"
_BUILT_IN_LAYERS = {"wordnet-geonames": BUILT_IN, "wikidata": WELL_KNOWN}


class GraphError(FactloupeError):
    """A graph cannot be read or added, or lacks what was asked for."""


class Sense(NamedTuple):
    """One thing that a name can mean."""

    node: Node
    prior: float


class Graph:
    def __init__(
        self, index: Index, base: str, version: str, open_core: Callable[[], "Graph"] | None = None
    ) -> None:
        self.base = base
        """The built-in layers' names and digests. A trained model needs those that it was trained on."""
        self.version = version
        self._open_core = open_core
        self.adjacency = index.adjacency
        self._relations = index.relations
        self._nodes = {name: index.nodes[name].chunk(0) for name in Node.model_fields}
        self._names = {name: index.names[name].chunk(0) for name in index.names.column_names}
        self._embeddings, self._meanings = unpack(index.nodes["embedding"]), unpack(index.nodes["meaning"])
        self._node_at = lru_cache(2**14)(self._read_node)
        self.row = lru_cache(2**14)(self._find_row)

    def __len__(self) -> int:
        return len(self._embeddings)

    def __contains__(self, node: str) -> bool:
        ids = self._nodes["id"]
        row = _position(ids, node)
        return row < len(ids) and ids[row].as_py() == node

    @cached_property
    def core(self) -> "Graph":
        """The same without the layer of well-known names, for the models that were trained without it."""
        return self._open_core() if self._open_core else self

    def known_to(self, base: str) -> "Graph":
        """The graph as a model reads it that was trained on the built-in layers named `base`."""
        return self.core if base == self.core.base else self

    @property
    def edge_count(self) -> int:
        return len(self.adjacency.targets) // 2

    def forget(self) -> None:
        """Empties the caches of recently used nodes."""
        self.row.cache_clear()
        self._node_at.cache_clear()

    def node(self, node: str) -> Node:
        return self._node_at(self.row(node))

    def embeddings(self, nodes: Sequence[str]) -> np.ndarray:
        """TransE vectors, (len(nodes), 50), of unit length."""
        return unit(self._embeddings[[self.row(node) for node in nodes]])

    def meaning(self, node: str) -> np.ndarray:
        return unit(self._meanings[self.row(node)])

    def senses(self, name: str) -> list[Sense]:
        """All that has exactly this name, likeliest first. Without a capital, common nouns lead."""
        key = name_key(name)
        found = [self._sense_at(row) for row in self._name_rows(key, whole=True)]
        return sorted(found, key=lambda sense: sense.node.kind not in COMMON) if name.islower() else found

    def likeliest(self, name: str) -> Node | None:
        """The node with this id, or else the first sense of the name or of its singular."""
        if name in self:
            return self.node(name)
        if not (senses := self.senses(name)):
            word = lexicon().get(name_key(name))
            senses = self.senses(word.singular if word else name.removesuffix("s"))
        return senses[0].node if senses else None

    def evident(self, name: str) -> Node | None:
        """The likeliest sense, unless it is a proper name with a close rival, as Saint Louis is."""
        priors = [sense.prior for sense in self.senses(name)]
        node = self.likeliest(name)
        contested = len(priors) > 1 and priors[0] - priors[1] < CLEAR_LEAD
        return None if node and contested and node.kind not in COMMON else node

    def begins_a_name(self, key: str) -> bool:
        return next(self._name_rows(key + " ", whole=False), None) is not None

    def search(self, query: str, limit: int = 20) -> list[Node]:
        """Nodes with this name, then those with a name that starts so."""
        key = name_key(query)
        if not key:
            return []
        rows = sorted(
            islice(self._name_rows(key, whole=False), 2000),
            key=lambda row: -self._names["prior"][row].as_py(),
        )
        senses = [*self.senses(query), *map(self._sense_at, rows[: 2 * limit])]
        return list(dict.fromkeys(filter(None, [self.likeliest(query), *(sense.node for sense in senses)])))[
            :limit
        ]

    def paths(self, nodes: Sequence[str]) -> dict[tuple[int, int], GraphPath]:
        """The cheapest path for every i < j."""
        if len(set(nodes)) > MAX_ENDS:
            raise GraphError(f"Paths are found between at most {MAX_ENDS} entities at a time.")
        if len(nodes) < 2:
            return {}
        rows = [self.row(node) for node in nodes]
        meanings = unit(self._meanings[rows])
        cosines = (meanings @ meanings.T).tolist()
        routes = cheapest_routes(self.adjacency, rows)
        return {(i, j): self._path(route, cosines[i][j]) for (i, j), route in routes.items()}

    def path(self, first: str, second: str) -> GraphPath:
        return self.paths([first, second])[0, 1]

    def neighbours(self, node: str, limit: int = 20) -> list[GraphPath]:
        """Its cheapest edges, each as a path of one step."""
        row, edges = self.row(node), self.adjacency
        found = []
        for edge in range(edges.starts[row], edges.starts[row + 1])[:limit]:
            route = Route(
                float(edges.costs[edge]), [row, int(edges.targets[edge])], [int(edges.relations[edge])]
            )
            found.append(self._path(route, float(unit(self._meanings[route.nodes]).prod(axis=0).sum())))
        return found

    def has_edge(self, head: str, relation: str, tail: str) -> bool:
        """Whatever the case and punctuation of the relation."""
        edges, row = self.adjacency, self.row(head)
        own = slice(edges.starts[row], edges.starts[row + 1])
        codes = edges.relations[own][edges.targets[own] == self.row(tail)].tolist()
        return any(
            code % 2 == 0 and name_key(self._relations[code // 2]) == name_key(relation) for code in codes
        )

    def degree(self, node: str) -> int:
        row = self.row(node)
        return int(self.adjacency.starts[row + 1] - self.adjacency.starts[row])

    def _path(self, route: Route, cosine: float) -> GraphPath:
        return GraphPath(
            nodes=tuple(map(self._node_at, route.nodes)),
            steps=tuple(_step(self._relations[code // 2], code % 2 == 0) for code in route.relations),
            distance=round(costs.distance(route.cost, cosine), 4) if route.cost else 0.0,
            close=route.cost <= costs.CLOSE or len(route.relations) == 1,
        )

    def _find_row(self, node: str) -> int:
        if node not in self:
            raise GraphError(f"The graph has no entity with the id {node}.")
        return _position(self._nodes["id"], node)

    def _read_node(self, row: int) -> Node:
        return Node(**{name: column[row].as_py() for name, column in self._nodes.items()})

    def _sense_at(self, row: int) -> Sense:
        return Sense(self._node_at(self._names["node"][row].as_py()), self._names["prior"][row].as_py())

    def _name_rows(self, key: str, whole: bool) -> Iterator[int]:
        keys = self._names["key"]
        for row in range(_position(keys, key), len(keys)):
            found = keys[row].as_py()
            if not (found == key if whole else found.startswith(key)):
                return
            yield row


def open_graph(added: Path | None = None) -> Graph:
    """The built-in graph with the layers in `added`, as they are now."""
    with _opening():
        layers = tuple(added_layers(added))
        home = added / ".index" if added and layers else user_cache_path("factloupe") / "graph"
        return _open(home, tuple(_BUILT_IN_LAYERS), layers, tuple(map(digest_of, layers)))


def open_core() -> Graph:
    """WordNet and GeoNames alone, over which the layer of well-known names is compiled."""
    return _open(user_cache_path("factloupe") / "graph", tuple(_BUILT_IN_LAYERS)[:1], (), ())


def drop_stale_indexes(added: Path) -> None:
    """Indexes the layers as they now are, and frees the room that earlier versions took."""
    graph = open_graph(added)
    current = {f"{each.version}.{FORMAT}" for each in (graph, graph.core)}
    for folder in (added / ".index").glob("*@*"):
        if folder.name not in current:
            shutil.rmtree(folder, ignore_errors=True)  # Windows keeps one that is open, until next time.


def added_layers(added: Path | None) -> list[Path]:
    """The folders of a desk's layers, in the order in which they were added."""
    return sorted(added.glob("[0-9]" * 6)) if added else []


@lru_cache(8)
def _open(home: Path, built_in: tuple[str, ...], added: tuple[Path, ...], digests: tuple[str, ...]) -> Graph:
    with _opening():
        base = version = "+".join(f"{name}@{digest_of(_BUILT_IN_LAYERS[name])}" for name in built_in)
        if digests:
            version += "+" + hashlib.sha256(" ".join(digests).encode()).hexdigest()[:8]
        folder = home / f"{version}.{FORMAT}"
        if not folder.exists():
            home.mkdir(parents=True, exist_ok=True)
            with FileLock(home / ".lock"):
                if not folder.exists():
                    write_index(folder, [*(_BUILT_IN_LAYERS[name] for name in built_in), *added])
        core = partial(_open, home, built_in[:1], added, digests) if built_in[1:] else None
        return Graph(read_index(folder), base, version, core)


@contextmanager
def _opening() -> Iterator[None]:
    try:
        yield
    except (OSError, pa.ArrowException, ValueError, EOFError) as error:
        raise GraphError(f"The graph cannot be opened: {error}") from error


@cache
def _step(relation: str, forward: bool) -> Step:
    return Step(relation=relation, forward=forward)


def _position(column: pa.Array, value: str) -> int:
    return bisect_left(column, value, key=lambda scalar: scalar.as_py())
