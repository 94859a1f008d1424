"""Nodes and paths as the rest of the product sees them."""

from engine.records import Record


class Node(Record):
    id: str
    label: str


class Step(Record):
    relation: str
    forward: bool
    """Whether the edge points along the path, so that it reads "previous relation next"."""


class GraphPath(Record):
    """Eq. 10. With no path at all, `nodes` holds the two ends and `steps` is empty."""

    nodes: tuple[Node, ...]
    steps: tuple[Step, ...]
    distance: float
    close: bool
