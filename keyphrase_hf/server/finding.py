"""Runs `find_keyphrases` off the event loop, for every route."""

import asyncio
import math
import threading
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import cached_property
from typing import Any

from starlette.exceptions import HTTPException

from keyphrase_hf.schema.document import Source
from keyphrase_hf.schema.sources import weight
from keyphrase_hf.schema.vocabulary import IndexedDocuments

from .batches import Batch, Find, Job, run_batch, send_back, take_batch
from .limits import MAX_REQUESTS, MAX_WAITING
from .worker import Results, Worker

_LINGER = 0.025  # seconds at most, in which clients that were answered together may ask again
_WARM_UP: list[Source] = ["2020 - 2024"]  # in no language, so no vocabulary warns of it


class Finder:
    """`app.state.finder`. Options may name files, so a route never passes on a request's own.

    Too much waiting work raises a 429, and input that `find_keyphrases` refuses a 400.

    Args:
        processes: The most workers; one more starts when all are busy. With 0, a thread works.
        train: For the calls that give none.
    """

    def __init__(
        self, model: str | None, processes: int = 0, train: IndexedDocuments | None = None
    ) -> None:
        self.model, self.train = model, train
        self._workers = [Worker() for _ in range(processes)]
        if processes:
            self._workers[0].start()  # which takes as long as the rest of the server's start
        self._unused: list[Find] = [worker.find for worker in self._workers] or [find_here]
        self._changed = threading.Condition()
        self._queue: list[Job] = []
        self._open: dict[Job, int] = {}  # with their weights
        self._idle: list[Find] = []  # the last one's caches are warmest, so it goes first
        self._crowds = deque([1], maxlen=32)  # how many were open as the latest requests came
        self._started = 0
        self._is_closed = False

    async def find(self, documents: Sequence[Source], **options: Any) -> Results:
        return await asyncio.wrap_future(self.submit(documents, **options))

    def submit(self, documents: Sequence[Source], **options: Any) -> Future[Results]:
        """For a thread, which can wait for `.result()`."""
        job = Job(list(documents), {"train": self.train, **options, "model": self.model})
        size = sum(map(weight, documents))
        with self._changed:
            if self._is_closed:
                raise _stopping()
            waiting = sum(self._open.values())
            if len(self._open) >= MAX_REQUESTS or (waiting and waiting + size > MAX_WAITING):
                raise HTTPException(429, "Too much work is waiting.", {"Retry-After": "1"})
            self._open[job] = size
            job.future.add_done_callback(lambda _: self._forget(job))
            self._crowds.append(len(self._open))
            self._queue.append(job)
            self._call()
        return job.future

    def check(self, **options: Any) -> None:
        """At the start: raise what `find_keyphrases` would for this model and these options."""
        try:
            self.submit([], **options).result()
        except HTTPException as refusal:
            raise ValueError(refusal.detail) from None

    @cached_property
    def can_learn(self) -> bool:
        """Whether the model takes `train` without a vocabulary."""
        from keyphrase_hf.hub.checkpoint import Checkpoint

        return "ranker" in Checkpoint(self.model).table_parts

    def warm_up(self, **options: Any) -> None:
        self.submit(_WARM_UP, **options)

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            for job in list(self._open):
                job.settle(range(0), _stopping())
            self._changed.notify_all()
        for worker in self._workers:
            worker.close()

    def _call(self) -> None:
        """Wake a worker, or start one."""
        if self._idle:
            self._changed.notify_all()
        elif self._unused:
            find, warm_up = self._unused.pop(0), self._queue[0].options if self._started else None
            self._started += 1
            threading.Thread(target=self._work, args=(find, warm_up), daemon=True).start()

    def _work(self, find: Find, warm_up: dict[str, Any] | None) -> None:
        if warm_up:  # while the others go on
            with suppress(Exception):
                find(_WARM_UP, warm_up)
        with self._changed:
            batch = self._next(find, 0)
        while batch:
            start = time.monotonic()
            outcomes = run_batch(find, batch)
            linger = min((time.monotonic() - start) / 2, _LINGER) if len(batch) > 1 else 0
            with self._changed:  # idle before any client is back, or it would start another worker
                for (job, part), outcome in zip(batch, outcomes, strict=True):
                    job.settle(part, outcome)
                    send_back(self._queue, job)  # behind those that came during its turn
                batch = self._next(find, linger)

    def _share(self) -> int:
        """A worker's share of the clients."""
        return math.ceil(max(self._crowds) / self._started)

    def _next(self, find: Find, linger: float) -> Batch:
        """Empty once closed. Without lingering, the first client back would be a batch alone."""
        self._idle.append(find)
        self._changed.wait_for(
            lambda: sum(len(job.documents) - job.taken for job in self._queue) >= self._share(),
            linger,
        )
        self._changed.wait_for(lambda: self._is_closed or (self._queue and self._idle[-1] is find))
        self._idle.remove(find)
        batch = take_batch(self._queue, self._share())
        if self._queue:
            self._call()
        return batch

    def _forget(self, job: Job) -> None:
        with self._changed:
            del self._open[job]
            if job in self._queue:
                self._queue.remove(job)


def find_here(documents: list[Source], options: dict[str, Any]) -> Results:
    from keyphrase_hf.api.finding import find_keyphrases

    return find_keyphrases(documents, **options)


def _stopping() -> HTTPException:
    return HTTPException(503, "The server is stopping.")
