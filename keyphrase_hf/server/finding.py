"""Runs `find_keyphrases` off the event loop, for every route.

Requests take turns, a batch at a time, so a small one never waits for the whole of a large one.
Those that wait with the same options share a batch, which costs far less than one each.
"""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from starlette.exceptions import HTTPException

from keyphrase_hf.schema.document import Source
from keyphrase_hf.schema.sources import weight

from .limits import MAX_REQUESTS, MAX_WAITING
from .worker import Results, Worker, WorkerDied, find_here

BATCH = 40_000  # characters: some 30 abstracts, and a tenth of a second
_WARM_UP: list[Source] = ["The first text takes longer than the others."]

Find = Callable[[list[Source], dict[str, Any]], Results]


@dataclass(eq=False)
class _Job:
    documents: list[Source]
    options: dict[str, Any]
    future: Future[Results] = field(default_factory=Future)
    taken: int = 0
    found: dict[int, Any] = field(default_factory=dict)  # by position


Batch = list[tuple[_Job, range]]


class Finder:
    """`app.state.finder`. Options may name files, so a route never passes on a request's own.

    Too much waiting work raises a 429, and input that `find_keyphrases` refuses a 400.

    Args:
        processes: The most workers; one more starts when all are busy. With 0, a thread works.
    """

    def __init__(self, model: str | None, processes: int = 0) -> None:
        self.model = model
        self._workers = [Worker() for _ in range(processes)]
        self._unused: list[Find] = [worker.find for worker in self._workers] or [find_here]
        self._changed = threading.Condition()
        self._queue: deque[_Job] = deque()
        self._open: dict[_Job, int] = {}  # with their weights
        self._started = self._idle = 0
        self._is_closed = False

    async def find(self, documents: Sequence[Source], **options: Any) -> Results:
        return await asyncio.wrap_future(self.submit(documents, **options))

    def submit(self, documents: Sequence[Source], **options: Any) -> Future[Results]:
        """For a thread, which can wait for `.result()`."""
        job, size = _Job(list(documents), {**options, "model": self.model}), _weight(documents)
        with self._changed:
            if self._is_closed:
                raise _stopping()
            waiting = sum(self._open.values())
            if len(self._open) >= MAX_REQUESTS or (waiting and waiting + size > MAX_WAITING):
                raise HTTPException(429, "Too much work is waiting.", {"Retry-After": "1"})
            self._open[job] = size
            job.future.add_done_callback(lambda _: self._forget(job))
            self._queue.append(job)
            self._call(job)
        return job.future

    def check(self, **options: Any) -> None:
        """At the start: raise what `find_keyphrases` would for this model and these options."""
        try:
            self.submit([], **options).result()
        except HTTPException as refusal:
            raise ValueError(refusal.detail) from None

    def warm_up(self, **options: Any) -> None:
        self.submit(_WARM_UP, **options)

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            for job in list(self._open):
                _fail(job, _stopping())
            self._changed.notify_all()
        for worker in self._workers:
            worker.close()

    def _call(self, job: _Job) -> None:
        """Wake a worker for it, or start one."""
        if self._idle:
            self._changed.notify()
        elif self._unused:
            first = None if not self._started else job.options
            self._started += 1
            threading.Thread(
                target=self._work, args=(self._unused.pop(), first), daemon=True
            ).start()

    def _work(self, find: Find, warm_up: dict[str, Any] | None) -> None:
        if warm_up:  # while the others go on
            with suppress(Exception):
                find(_WARM_UP, warm_up)
        while batch := self._take():
            self._run(find, batch)

    def _take(self) -> Batch:
        with self._changed:
            self._idle += 1
            self._changed.wait_for(lambda: self._queue or self._is_closed)
            self._idle -= 1
            batch: Batch = []
            room = BATCH
            for job in list(self._queue):
                if batch and job.options != batch[0][0].options:
                    continue
                start = job.taken
                while job.taken < len(job.documents):
                    size = weight(job.documents[job.taken])
                    if size > room and room < BATCH:
                        break
                    job.taken, room = job.taken + 1, room - size
                if job.taken > start or not job.documents:
                    batch.append((job, range(start, job.taken)))
                    self._queue.remove(job)
                    if job.taken < len(job.documents):
                        self._queue.append(job)
            if self._queue:
                self._call(self._queue[0])
            return batch

    def _run(self, find: Find, batch: Batch) -> None:
        documents = [job.documents[i] for job, part in batch for i in part]
        try:
            found = iter(find(documents, batch[0][0].options))
        except Exception as error:
            if len(batch) == 1 or self._is_closed:
                _fail(batch[0][0], error)
            else:  # so that only the one at fault fails
                for entry in batch:
                    self._run(find, [entry])
            return
        with self._changed:
            for job, part in batch:
                job.found.update(zip(part, found, strict=False))
                if len(job.found) == len(job.documents):
                    with suppress(InvalidStateError):  # it was cancelled
                        job.future.set_result([job.found[i] for i in sorted(job.found)])

    def _forget(self, job: _Job) -> None:
        with self._changed:
            del self._open[job]
            if job in self._queue:
                self._queue.remove(job)


def _fail(job: _Job, error: Exception) -> None:
    if isinstance(error, ValueError | WorkerDied):
        error = HTTPException(400 if isinstance(error, ValueError) else 503, str(error))
    with suppress(InvalidStateError):
        job.future.set_exception(error)


def _weight(documents: Sequence[Source]) -> int:
    return sum(map(weight, documents))


def _stopping() -> HTTPException:
    return HTTPException(503, "The server is stopping.")
