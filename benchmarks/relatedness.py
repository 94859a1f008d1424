"""How well the graph's distance follows people's ratings: `python -m benchmarks.relatedness DATA_DIR`.

Each word takes its likeliest sense, as in `factloupe graph path`. The costs were chosen on the odd rows.
"""

import sys
from pathlib import Path

from scipy.stats import spearmanr

from engine.graph.graph import open_graph
from engine.graph.relevance import euclidean_distance, pair_vector


def rated_pairs(data: Path) -> list[tuple[str, str, float]]:
    lines = (data / "wordsim353.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return [(first, second, float(rating)) for first, second, rating in rows]


def main(data: Path) -> None:
    graph, pairs = open_graph(), rated_pairs(data)
    for half, rows in {"odd": pairs[::2], "even": pairs[1::2]}.items():
        measured = []
        for first, second, rating in rows:
            if (one := graph.likeliest(first)) and (other := graph.likeliest(second)):
                path = graph.path(one.id, other.id)
                equation = euclidean_distance(pair_vector(graph, path)[0])
                measured.append((rating, path.distance, equation, len(path.steps)))
        ratings, *distances = zip(*measured, strict=True)
        print(f"{half} rows: {len(measured)} of {len(rows)} have both words in the graph")
        for name, values in zip(("distance in use", "Eq. 13", "hops"), distances, strict=True):
            print(f"  {name}: Spearman {-spearmanr(ratings, values).statistic:.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
