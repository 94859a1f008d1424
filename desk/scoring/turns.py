"""Model calls take turns, the screen's first. Two threads on Apple's MPS would kill the process."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from more_itertools import constrained_batches

from desk.scoring.predicting import Unscored, predict
from desk.workspace import Workspace
from engine.cases import Case
from engine.predictions import Prediction

SHARE_SECONDS = 1.0
"""How long work may keep the turn from other work that is no more urgent."""
TEXTS_A_TURN = 16
"""About a second's work for one processor, as is one picture or one pair."""


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._tickets = count()
        self._line: list[tuple[bool, int]] = []
        self._holder: int | None = None
        self._background, self._since = False, 0.0

    @contextmanager
    def taken(self, *, background: bool = True) -> Iterator[None]:
        with self._changed:
            self._wait(background)
        try:
            yield
        finally:
            with self._changed:
                self._release()

    def give_way(self) -> None:
        """A checkpoint, at which the thread that has the turn lets those that wait go first."""
        with self._changed:
            if self._holder != threading.get_ident() or not self._line:
                return
            if min(self._line)[0] < self._background or time.monotonic() > self._since + SHARE_SECONDS:
                self._release()
                self._wait(self._background)

    def _wait(self, background: bool) -> None:
        self._line.append(place := (background, next(self._tickets)))
        self._changed.wait_for(lambda: self._holder is None and min(self._line) == place)
        self._line.remove(place)
        self._holder, self._background, self._since = threading.get_ident(), background, time.monotonic()

    def _release(self) -> None:
        self._holder = None
        self._changed.notify_all()


TURNS = Turns()


def predict_in_turns(workspace: Workspace, cases: Sequence[Case]) -> list[Prediction | Unscored]:
    """As `predict`, in batches so short that nobody waits long for the turn."""
    from engine.backbones.device import batch_size

    def cost(at: int) -> int:
        return TEXTS_A_TURN if cases[at].task == "pair" or cases[at].picture else 1

    results: dict[int, Prediction | Unscored] = {}
    texts_first = sorted(range(len(cases)), key=cost)  # Or each picture would cut a batch of texts short.
    for batch in constrained_batches(texts_first, batch_size(TEXTS_A_TURN), get_len=cost):
        found = predict(workspace, [cases[at] for at in batch], progress=lambda step, done: TURNS.give_way())
        results |= zip(batch, found, strict=True)
        TURNS.give_way()
    return [results[at] for at in range(len(cases))]
