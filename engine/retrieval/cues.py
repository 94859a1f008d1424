"""Patterns for the words of falsehood, truth, negation and doubt, in many languages."""

import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Literal

import regex

from engine.retrieval.terms import UNSPACED

_ACCENTS = regex.compile(r"[\u0300-\u036f\u064b-\u0652]")


def folded(text: str) -> str:
    """The text as the patterns expect it: in lower case, without accents."""
    return _unaccented(text.replace("’", "'")).lower()


@cache
def cue(name: Literal["false", "true", "negations", "hedges"]) -> regex.Pattern[str]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))[name]
    whole = (each if UNSPACED.search(each) else rf"\b{each}\b" for each in entries)
    return regex.compile(f"(?:{'|'.join(map(_unaccented, whole))})")


def _unaccented(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
