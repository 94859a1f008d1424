"""Files that ship with Factloupe: trained weights, the built-in graph and the examples."""

from pathlib import Path

ASSETS = Path(__file__).parent
