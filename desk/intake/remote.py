"""Gives rows the pictures that they name by URL. Only called when the user asks."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from more_itertools import chunked

from desk.intake.fetch import FetchError, fetch
from desk.rows import Rejected, Row
from engine.cases import Case, Pair
from engine.errors import PictureError
from engine.pictures import open_picture

WORKERS = 8


def with_fetched_pictures(rows: Iterable[Row | Rejected], *, allow_private: bool) -> Iterator[Row | Rejected]:
    def download(url: str) -> bytes | str:
        try:
            content = fetch(url, allow_private=allow_private).content
            open_picture(content)
        except (FetchError, PictureError) as error:
            return f"The picture {url[:200]!r} was not fetched. {error}"
        return content

    pool = ThreadPoolExecutor(WORKERS)
    try:
        for chunk in chunked(rows, 2 * WORKERS):
            urls = list({url for row in chunk if isinstance(row, Row) for _, url in row.image_urls})
            results = dict(zip(urls, pool.map(download, urls), strict=True))
            yield from (_filled(row, results) if isinstance(row, Row) else row for row in chunk)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _filled(row: Row, results: dict[str, bytes | str]) -> Row:
    for field, url in row.image_urls:
        result = results[url]
        if isinstance(result, str):
            row = replace(row, warnings=(*row.warnings, result))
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
