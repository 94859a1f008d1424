"""Progress on stderr."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from engine.records import Progress


@contextmanager
def progress_bar(if_stopped: str = "Stopped. Nothing was changed.") -> Iterator[Progress]:
    from tqdm import tqdm

    with tqdm(total=100, leave=False, disable=None, bar_format="{l_bar}{bar}| {elapsed}") as bar:

        def show(step: str, done: float) -> None:
            bar.set_description_str(step, refresh=False)
            bar.update(round(100 * done) - bar.n)

        try:
            yield show
        except KeyboardInterrupt:
            sys.exit(if_stopped)
