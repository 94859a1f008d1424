"""BM25 over texts that have keys, by Tantivy."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import tantivy

from engine.retrieval.terms import new_analyzer, normalised

FORMAT = 2
"""Raise it when the terms of a text change, and indexes on disk are made again."""
WRITER_BYTES = 64_000_000

_SCHEMA = (
    tantivy.SchemaBuilder()
    .add_integer_field("key", indexed=True, fast=True)
    .add_boolean_field("added", indexed=True)
    .add_text_field("words", tokenizer_name="terms", index_option="freq")
    .build()
)


@contextmanager
def _panics_as_errors() -> Iterator[None]:
    """Tantivy panics on a file that was cut short. PyO3's exception for that cannot be imported."""
    try:
        yield
    except BaseException as error:
        if type(error).__name__ == "PanicException":
            raise ValueError(error) from error
        raise


class WordIndex:
    """In a folder, which one process at a time may change, or else in memory. It stores no text.

    Files that cannot be read or written raise `ValueError`.
    """

    @_panics_as_errors()
    def __init__(self, folder: Path | None = None) -> None:
        self._index = tantivy.Index(_SCHEMA, path=str(folder) if folder else None)
        self._index.register_tokenizer("terms", new_analyzer())
        self._index.config_reader("manual")
        self._searcher = self._index.searcher()

    def __len__(self) -> int:
        return self._searcher.num_docs

    def keys(self) -> list[int]:
        return list(self._scores(tantivy.Query.all_query(), len(self)))

    def change(self, added: Iterable[tuple[int, str]], removed: Collection[int] = ()) -> None:
        """Removes and then adds, all or nothing."""
        writer = self._index.writer(WRITER_BYTES, 1)
        try:
            if removed:
                writer.delete_documents_by_query(tantivy.Query.term_set_query(_SCHEMA, "key", list(removed)))
            for key, text in added:
                document = tantivy.Document()
                document.add_integer("key", key)
                document.add_boolean("added", True)
                document.add_text("words", normalised(text))
                writer.add_document(document)
            writer.commit()
        finally:
            writer.wait_merging_threads()  # This also releases the folder's lock.
        self._index.reload()
        self._searcher = self._index.searcher()

    def search(self, terms: Iterable[str], limit: int) -> dict[int, float]:
        """The highest BM25 scores by their texts' keys, best first. Terms are never read as syntax."""
        each = (tantivy.Query.term_query(_SCHEMA, "words", term, "freq") for term in terms)
        return self._scores(tantivy.Query.boolean_query([(tantivy.Occur.Should, one) for one in each]), limit)

    def frequency(self, term: str) -> int:
        """How many texts have the term, the `lingering` ones included."""
        return self._searcher.doc_freq("words", term)

    def lingering(self) -> int:
        """How many removed texts Tantivy still counts, since others of their segment remain."""
        return self._searcher.doc_freq("added", True) - len(self)

    def _scores(self, query: tantivy.Query, limit: int) -> dict[int, float]:
        hits = self._searcher.search(query, max(limit, 1), count=False).hits
        keys = self._searcher.fast_field_values("key", [address for _, address in hits])
        return {int(key or 0): score for key, (score, _) in zip(keys, hits, strict=True)}
