"""What was read from a document, and what was not."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.errors import FactloupeError
from engine.retrieval.records import FactCheck

MAX_CHARACTERS = 1_000_000


class DocumentError(FactloupeError):
    """A document cannot be read, or holds no text."""


class Extracted(NamedTuple):
    text: str
    """A paragraph on each line."""
    notes: tuple[str, ...] = ()
    """How it was read and what was left out, in sentences."""
    left_out: str = ""
    """The words that were left out on purpose, under a heading for each kind."""
    title: str = ""
    url: str = ""
    checks: tuple[FactCheck, ...] = ()
    """Those that a web page declares."""


@dataclass
class Findings:
    """Collects an `Extracted` while a document is read."""

    ocr: bool
    encoding: str | None
    """The one that the user chose."""
    notes: list[str] = field(default_factory=list)
    title: str = ""
    url: str = ""
    checks: list[FactCheck] = field(default_factory=list)
    _paragraphs: list[str] = field(default_factory=list)
    _left_out: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    _length: int = 0

    def add(self, paragraph: str) -> None:
        self._length += len(paragraph) + 1
        check_length(self._length)
        self._paragraphs.append(paragraph)

    def leave_out(self, kind: str, words: str) -> None:
        if words.strip():
            self._left_out[kind].append(words.strip())

    @property
    def has_text(self) -> bool:
        return any(map(str.strip, self._paragraphs))

    def extracted(self) -> Extracted:
        kinds = [f"Left out: {'; '.join(self._left_out)}."] if self._left_out else []
        parts = (
            "\n".join([f"{kind[0].upper()}{kind[1:]}:", *words]) for kind, words in self._left_out.items()
        )
        return Extracted(
            _clean("\n".join(self._paragraphs)),
            tuple(dict.fromkeys([*self.notes, *kinds])),
            _clean("\n\n".join(parts)[:MAX_CHARACTERS]),
            _clean(self.title),
            _clean(self.url),
            tuple(self.checks),
        )


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise DocumentError(f"has more than {MAX_CHARACTERS:,} characters. Paste the part that matters.")


_PLAIN = str.maketrans(
    {
        "\0": "",
        "\xad": "",
        "\ufeff": "",
        "ﬀ": "ff",
        "ﬁ": "fi",
        "ﬂ": "fl",
        "ﬃ": "ffi",
        "ﬄ": "ffl",
        "ﬅ": "st",
        "ﬆ": "st",
    }
)


def _clean(text: str) -> str:
    return text.translate(_PLAIN).encode(errors="replace").decode().strip()
