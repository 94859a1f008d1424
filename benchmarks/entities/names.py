"""How many of the names in 100 `snopes` posts are linked, and how many wrongly.

python -m benchmarks.entities.names DATA

`names.txt` is model-labelled. A line is a post's id, then its names of people, places, organisations and
events, each once: the words as written, and after "=" the ids of its nodes, if the graph holds any,
parted by ";". Handles are not counted.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from engine.cases import Post
from engine.entities.linker import find_entities
from engine.entities.records import Entity
from engine.graph.graph import Graph, open_graph
from engine.graph.records import COMMON

POSTS = 100


def sample(data: Path) -> dict[str, str]:
    """Posts that had no part in mending the linker, as most of the `dev` and `test` posts had."""
    rows = map(json.loads, (data / "snopes/posts.jsonl").read_text(encoding="utf-8").splitlines())
    trains = [row for row in rows if row["split"] == "train"]
    return {row["id"]: row["text"] for row in trains[1::10][:POSTS]}


def judge(graph: Graph, text: str, names: dict[str, set[str]], entities: tuple[Entity, ...]) -> Counter[str]:
    """`names` has the right nodes for each name. A link to any other proper name is wrong too."""
    counts: Counter[str] = Counter()
    linked = [entity for entity in entities if entity.node and not entity.label.startswith("@")]
    strays = {entity for entity in linked if graph.node(entity.node or "").kind not in COMMON}
    for name, nodes in names.items():
        start = text.index(name)
        on_it = {each for each in linked if each.start < start + len(name) and start < each.end}
        right = {entity for entity in entities if entity.node in nodes}
        strays -= on_it | right
        counts.update(names=1, held=bool(nodes), right=bool(right), wrong=bool(on_it - right))
    counts.update(strays=len(strays))
    return counts


def main(data: Path) -> None:
    texts, full = sample(data), open_graph()
    labels = {}
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        id, *names = line.split(" | ")
        labels[id] = {
            name: set(nodes.split(";")) - {""} for name, _, nodes in (each.partition("=") for each in names)
        }
    for title, graph in {"The core graph": full.core, "With the well-known names": full}.items():
        counts: Counter[str] = Counter()
        for (id, text), found in zip(
            texts.items(), find_entities(graph, list(map(Post, texts.values()))), strict=True
        ):
            held = {name: {node for node in nodes if node in graph} for name, nodes in labels[id].items()}
            counts.update(judge(graph, text, held, found.entities))
        names, held_names, right, wrong = (counts[each] for each in ("names", "held", "right", "wrong"))
        print(
            f"{title}: holds {held_names} of {names} names ({held_names / names:.0%}), links {right} rightly "
            f"({right / held_names:.0%} of those) and {wrong} wrongly ({wrong / names:.1%} of all). "
            f"{counts['strays']} other words are linked as names."
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
