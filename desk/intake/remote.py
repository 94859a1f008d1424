"""Gives rows the pictures that they name by URL. Only called when the user asks."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from more_itertools import chunked

from desk.intake.fetch import FetchError, fetch
from desk.rows import Rejected, Row
from engine.cases import Pair, Post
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
        elif isinstance(row.case, Post) and row.case.image:
            row = replace(row, more_images=(*row.more_images, result))
        else:
            side: dict[str, Any] = {field if isinstance(row.case, Pair) else "image": result}
            row = replace(row, case=replace(row.case, **side))
    return replace(row, image_urls=())
