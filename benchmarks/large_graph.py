"""Opens and searches a generated scale-free graph: `python -m benchmarks.large_graph SCRATCH_DIR`.

The first run writes 5 million nodes and 20 million edges there (4 GB of disk, 8 GB of memory) and
indexes them. Each later run measures, in a fresh process. Edges join nodes with a chance proportional to
1 / sqrt(rank), which gives degrees a power law of exponent 3, and every node has at least one.
"""

import os
import resource
import sys
import time
from pathlib import Path

NODES, EDGES, QUERIES = 5_000_000, 20_000_000, 300


def generate(added: Path) -> None:
    import numpy as np
    import pyarrow as pa

    from engine.graph.graph import open_graph
    from engine.graph.layers import EMBEDDING, MEANING, Layer, write_layer

    random = np.random.default_rng(0)
    ids = pa.array(np.arange(NODES)).cast(pa.large_string())
    heads, tails = (random.random((2, EDGES)) ** 2 * NODES).astype(np.int32)
    heads[:NODES] = np.arange(NODES)

    def vectors(width: int) -> pa.Array:
        values = random.integers(-7, 8, NODES * width, dtype=np.int8)
        return pa.Array.from_buffers(pa.binary(width), NODES, [None, pa.py_buffer(values)])

    nodes = {"id": ids, "label": ids, "note": pa.repeat("", NODES), "kind": pa.repeat("name", NODES)}
    nodes |= {"obscurity": random.random(NODES), "embedding": vectors(EMBEDDING), "meaning": vectors(MEANING)}
    edges = {"head": ids.take(heads), "relation": pa.repeat("is by", EDGES), "tail": ids.take(tails)}
    names = pa.table({"key": ids, "node": ids, "prior": np.ones(NODES)})
    write_layer(
        added / "000001", Layer(pa.table(nodes), names, pa.table({**edges, "toll": np.full(EDGES, 0.45)}))
    )
    del nodes, edges, names
    open_graph(added)
    print("Generated and indexed. Run it again to measure.")


def measure(added: Path) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    import numpy as np

    from engine.graph.graph import open_graph

    graph = open_graph(added)
    print(f"{len(graph):,} nodes, {graph.edge_count:,} edges, load average {os.getloadavg()[0]:.1f}")
    print(
        f"imports and opening: {time.perf_counter() - wall:.2f} s "
        f"({time.process_time() - cpu:.2f} s of CPU), {_peak()}"
    )
    times = []
    for first, second in np.random.default_rng(1).integers(NODES, size=(QUERIES + 1, 2)):
        wall, cpu = time.perf_counter(), time.process_time()
        graph.path(str(first), str(second))
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    print(f"first path, which loads the compiled search: {times[0][0]:.2f} s ({times[0][1]:.2f} s of CPU)")
    for share in (50, 95):
        wall, cpu = 1000 * np.percentile(times[1:], share, axis=0)
        print(f"path, {share}th percentile: {wall:.1f} ms ({cpu:.1f} ms of CPU)")
    print(f"after {QUERIES} paths, mapped files included: {_peak()}")


def _peak() -> str:
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB"


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    (measure if (folder / ".index").exists() else generate)(folder)
