"""Nodes and paths as the rest of the product sees them."""

from collections.abc import Callable
from itertools import pairwise
from typing import Literal, TypeAlias

from engine.records import Record

NodeKind: TypeAlias = Literal["thing", "notion", "person", "place", "organisation", "name"]
"""Things and notions are common nouns; a notion (a time, an amount, a quality) is too vague to suggest.
The others are proper names, `name` being one of no known sort."""

COMMON: tuple[NodeKind, ...] = ("thing", "notion")
FAMOUS = 5.6
"""The prior from which a surname alone is taken to mean a person."""
CHOSEN = 8.5
"""The prior of a name whose meaning somebody chose, in the built-in graph's lists or at a desk."""


class Node(Record):
    id: str
    label: str
    note: str = ""
    """What tells it from its namesakes, such as "city in Missouri"."""
    kind: NodeKind = "name"

    @property
    def title(self) -> str:
        return f"{self.label} ({self.note})" if self.note else self.label

    @property
    def sense(self) -> str:
        """The first part of its note, which says what it is."""
        return self.note.partition(";")[0]


class Step(Record):
    relation: str
    forward: bool
    """Whether the edge points along the path, so that it reads "previous relation next"."""


class GraphPath(Record):
    """Eq. 10. With no path at all, `nodes` holds the two ends and `steps` is empty."""

    nodes: tuple[Node, ...]
    steps: tuple[Step, ...]
    distance: float
    """From 0, the same node, to 1, unrelated."""
    close: bool
    """Whether the path is strong enough to be shown as a reason."""

    @property
    def sentences(self) -> tuple[str, ...]:
        """Each step, read in the direction of its edge."""
        return self._sentences(lambda node: node.label)

    @property
    def sentences_with_senses(self) -> tuple[str, ...]:
        """The same, saying once which of its namesakes each name is: "Tennessee (river)"."""
        met: set[str] = set()

        def name(node: Node) -> str:
            new = node.id not in met and node.kind not in COMMON and node.sense
            met.add(node.id)
            return f"{node.label} ({node.sense})" if new else node.label

        return self._sentences(name)

    def _sentences(self, name: Callable[[Node], str]) -> tuple[str, ...]:
        sentences = []
        for ends, step in zip(pairwise(self.nodes), self.steps, strict=False):
            head, tail = ends if step.forward else ends[::-1]
            article = "n" * (step.relation == "is a" and tail.label[0] in "aeio")
            sentences.append(f"{name(head)} {step.relation}{article} {name(tail)}")
        return tuple(sentences)
