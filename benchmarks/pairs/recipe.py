"""Trains the shipped FACTIFY model: python -m benchmarks.pairs.recipe DATA_DIR NEW_FOLDER"""

import sys
from pathlib import Path

from benchmarks.pairs.data import SHIPPED, text_recipe
from benchmarks.pairs.photos import picture_recipe
from engine.contract import Context
from engine.factify.model import untrained
from engine.folders import CARD

if __name__ == "__main__":
    data, folder = map(Path, sys.argv[1:])
    model = untrained("factify").fit(text_recipe(data) + picture_recipe(data), Context())
    model.save(folder, (SHIPPED / CARD).read_text(encoding="utf-8"))
