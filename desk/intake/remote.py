"""Gives rows the pictures and documents that they name by URL. Only called when the user asks."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TypeAlias, cast

from more_itertools import chunked

from desk.intake.documents import Extracted, extract_text
from desk.intake.fetch import fetch
from desk.rows import Rejected, Row
from engine.cases import Case, Pair
from engine.errors import FactloupeError
from engine.pictures import open_picture

WORKERS = 8

Fetched: TypeAlias = bytes | Extracted | str
"""A picture, a document, or why there is neither."""


def with_fetched_pictures(rows: Iterable[Row | Rejected], *, allow_private: bool) -> Iterator[Row | Rejected]:
    def download(wanted: tuple[str, str]) -> Fetched:
        field, url = wanted
        try:
            fetched = fetch(url, allow_private=allow_private)
            if field == "document_file":
                return extract_text(fetched.name, fetched.content)
            open_picture(fetched.content)
        except FactloupeError as error:
            what = "document" if field == "document_file" else "picture"
            return f"The {what} {url[:200]!r} was not fetched. {error}"
        return fetched.content

    pool = ThreadPoolExecutor(WORKERS)
    try:
        for chunk in chunked(rows, 2 * WORKERS):
            urls = list({each for row in chunk if isinstance(row, Row) for each in row.image_urls})
            results = dict(zip(urls, pool.map(download, urls), strict=True))
            yield from (_filled(row, results) if isinstance(row, Row) else row for row in chunk)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _filled(row: Row, results: dict[tuple[str, str], Fetched]) -> Row:
    for field, url in row.image_urls:
        result = results[field, url]
        if isinstance(result, str):
            row = replace(row, warnings=(*row.warnings, result))
        elif isinstance(result, Extracted):
            notes = {"document_notes": " ".join(result.notes)} if result.notes else {}
            case = replace(cast(Pair, row.case), document=result.text)
            row = replace(row, case=case, columns=row.columns | notes, warnings=row.warnings + result.notes)
        else:
            row = replace(row, case=_with_picture(row.case, field, result))
    return replace(row, image_urls=())


def _with_picture(case: Case, field: str, picture: bytes) -> Case:
    if isinstance(case, Pair):
        return (
            replace(case, claim_image=picture)
            if field == "claim_image"
            else replace(case, document_image=picture)
        )
    first, *more = filter(None, (case.image, *case.more_images, picture))
    return replace(case, image=first, more_images=tuple(more), missing_images=case.missing_images - 1)
