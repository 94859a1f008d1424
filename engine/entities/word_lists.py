"""The linker's lists of words, by their names in `word_lists.toml`."""

import tomllib
from pathlib import Path

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
WORD_LISTS = {name: frozenset(words.split()) for name, words in _LISTS.items()}
