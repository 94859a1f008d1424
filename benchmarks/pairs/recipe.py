"""Trains the shipped FACTIFY model: python -m benchmarks.pairs.recipe DATA_DIR NEW_FOLDER"""

import sys
from dataclasses import replace
from pathlib import Path

from benchmarks.pairs.data import SHIPPED
from benchmarks.pairs.photos import picture_recipe
from benchmarks.pairs.readers import trained_half
from engine.contract import Context
from engine.factify.model import untrained
from engine.folders import CARD

if __name__ == "__main__":
    data, folder = map(Path, sys.argv[1:])
    model = untrained("factify").fit(picture_recipe(data), Context())
    text, settings = trained_half(data)
    manifest = model.manifest.model_copy(update={"settings": settings.model_dump()})
    replace(model, manifest=manifest, text=text).save(folder, (SHIPPED / CARD).read_text(encoding="utf-8"))
