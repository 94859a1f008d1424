"""Turns `sights.toml` into the further words that pictures are searched for.

python -m benchmarks.entities.sights assets/graph/further-sights.parquet
"""

import sys
import tomllib
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import torch

from engine.backbones.pinned import SIGLIP
from engine.entities.objects import Sought, vocabulary
from engine.graph.graph import Graph, open_core
from engine.graph.words import BUILT_IN
from engine.mismatch.captions import as_caption, encode_captions


def sought(graph: Graph, group: int, entry: str) -> tuple[Sought, str]:
    """The word, and what SigLIP is asked for."""
    entry, _, hint = entry.partition("@")
    label, _, prompt = entry.partition("=")
    hinted = (node for node, _ in graph.senses(label) if hint in node.note)
    node = next(hinted, None) or graph.likeliest(hint or label)
    assert node, entry
    whole = any(word.whole for word in vocabulary()[0] if word.group == group)
    article = "an" if label[0] in "aeiou" else "a"
    return Sought(label, node.id, group, whole, False), f"a photo of {prompt or f'{article} {label}'}"


if __name__ == "__main__":
    groups = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    core = open_core()
    found = [
        sought(core, int(group), entry) for group, words in groups.items() for entry in words.split(", ")
    ]
    captions = encode_captions([as_caption(prompt) for _, prompt in found], SIGLIP)
    vectors = torch.stack([caption.pooled for caption in captions]).half().numpy()
    rows = [
        word._asdict() | {"prompt": prompt, "vector": vector}
        for (word, prompt), vector in zip(found, vectors, strict=True)
    ]
    pq.write_table(pa.Table.from_pylist(rows, pq.read_schema(BUILT_IN / "sights.parquet")), sys.argv[1])
