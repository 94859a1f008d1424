"""All pairs of a post, against one SciPy Dijkstra per entity: `python -m benchmarks.path_speed DATA_DIR`.

Nothing is kept from one post to the next. Times are CPU time, and ours includes making the records.
"""

import json
import random
import sys
import time
from pathlib import Path

from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from engine.cases import Post
from engine.entities.linker import find_entities
from engine.graph.graph import open_graph

POSTS = 60


def main(data: Path) -> None:
    graph = open_graph()
    rows = map(json.loads, (data / "pheme/posts.jsonl").read_text(encoding="utf-8").splitlines())
    posts = [Post(row["text"], data / "pheme" / row["image"]) for row in rows if row.get("image")]
    found = find_entities(graph, random.Random(0).sample(posts, POSTS))
    sets = [
        nodes for one in found if len(nodes := [entity.node for entity in one.entities if entity.node]) > 1
    ]
    edges = graph.adjacency
    matrix = csr_array((edges.costs.astype(float), edges.targets.copy(), edges.starts.astype("int32")))
    graph.paths(sets[0])  # Loads the compiled search.
    ours = theirs = 0.0
    for nodes in sets:
        graph.forget()
        start = time.process_time()
        graph.paths(nodes)
        middle = time.process_time()
        for node in set(nodes):
            dijkstra(matrix, indices=graph.row(node), return_predecessors=True)
        ours, theirs = ours + middle - start, theirs + time.process_time() - middle
    print(f"{len(sets)} posts, {sum(map(len, sets)) / len(sets):.1f} linked entities each")
    print(
        f"per post: {1000 * ours / len(sets):.1f} ms "
        f"against {1000 * theirs / len(sets):.0f} ms, {theirs / ours:.0f}x"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
